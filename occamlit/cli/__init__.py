"""The ``occamlit`` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from occamlit._extras import require_extra
from occamlit.cli.certify import add_certify_command
from occamlit.course.commands import add_course_commands


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand.

    Parameters
    ----------
    argv : sequence of str, optional
        The arguments after the program name. The default is ``sys.argv[1:]``.

    Returns
    -------
    int
        The exit status: 0, or 1 after an error has been printed to standard error.

    Raises
    ------
    SystemExit
        If `argv` is invalid or asks for help.

    Examples
    --------
    >>> main(["handouts", "handouts", "--masters", "no-such-directory"])
    1
    """
    arguments = _create_parser().parse_args(argv)
    try:
        arguments.run_command(arguments)
    except (ValueError, OSError, ModuleNotFoundError) as error:
        print(f"occamlit: {error}", file=sys.stderr)
        return 1
    return 0


def _create_parser() -> argparse.ArgumentParser:
    """Create the parser. Each subcommand sets ``run_command`` to a function of its arguments."""
    parser = argparse.ArgumentParser(prog="occamlit", description="Tools of the occamlit book.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    notebooks_parser = subparsers.add_parser("notebooks", help="write every chapter as a notebook")
    notebooks_parser.add_argument("out", type=Path, metavar="OUT", help="output directory")
    notebooks_parser.add_argument(
        "--book",
        type=Path,
        default=Path(),
        metavar="DIR",
        help="root of a clone (default: the current directory)",
    )
    notebooks_parser.set_defaults(run_command=_run_notebooks)
    add_certify_command(subparsers)
    add_course_commands(subparsers)
    return parser


def _run_notebooks(arguments: argparse.Namespace) -> None:
    """Export the chapters, and list the edited notebooks that were not overwritten."""
    with require_extra("book"):
        from occamlit.publish.book import Book
        from occamlit.publish.notebooks import export_notebooks

    book = Book(arguments.book)
    edited_paths = export_notebooks(book, arguments.out)
    for path in edited_paths:
        print(f"Kept {path}, which has been edited. Move it to get a new copy.")
    print(f"{len(book.pages) - len(edited_paths)} notebooks are up to date in {arguments.out}")
