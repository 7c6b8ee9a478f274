"""The ``handouts`` and ``grade`` subcommands, which import the ``course`` extra only when run."""

import argparse
import io
import math
import sys
from pathlib import Path

from occamlit._extras import require_extra
from occamlit.course.execution.limits import DEFAULT_LIMITS, ResourceLimits

_DEFAULT_MASTERS_DIRECTORY = Path("course", "assignments")


def add_course_commands(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    """Add both subcommands. Each sets ``run_command`` to a function of the parsed arguments.

    Parameters
    ----------
    subparsers : argparse.Action
        The result of ``ArgumentParser.add_subparsers``.
    """
    handouts_parser = subparsers.add_parser(
        "handouts",
        help="write each assignment as a notebook",
        description="Write each assignment as OUT/<assignment>.ipynb.",
    )
    handouts_parser.add_argument("out", metavar="OUT", type=Path, help="output directory")
    handouts_parser.add_argument(
        "--solutions", action="store_true", help="write the solved notebooks, with hidden checks"
    )
    handouts_parser.set_defaults(run_command=_run_handouts)

    grade_parser = subparsers.add_parser(
        "grade",
        help="grade a class's notebooks",
        description="Grade SUBMISSIONS/<student>/<assignment>.ipynb. Run it again to resume, "
        "to grade late submissions, or to add the marks entered in OUT/marks.csv to the totals.",
    )
    grade_parser.add_argument(
        "submissions",
        metavar="SUBMISSIONS",
        type=Path,
        help="directory with one subdirectory for each student",
    )
    grade_parser.add_argument(
        "out", metavar="OUT", type=Path, help="output directory for grades and feedback"
    )
    grade_parser.add_argument(
        "--seconds",
        type=_parse_positive_float,
        default=DEFAULT_LIMITS.timeout,
        help="timeout for each cell (default: %(default)s)",
    )
    grade_parser.add_argument(
        "--megabytes",
        type=_parse_positive_float,
        default=DEFAULT_LIMITS.max_megabytes,
        help="memory limit for each notebook (default: %(default)s)",
    )
    grade_parser.set_defaults(run_command=_run_grade)

    for parser in (handouts_parser, grade_parser):
        parser.add_argument(
            "--masters",
            metavar="DIR",
            type=Path,
            default=_DEFAULT_MASTERS_DIRECTORY,
            help="directory of masters (default: %(default)s)",
        )


def _parse_positive_float(text: str) -> float:
    """Parse an option's value as a finite number above 0."""
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise argparse.ArgumentTypeError(f"must be a finite number above 0; got {text}")
    return value


def _run_handouts(arguments: argparse.Namespace) -> None:
    """Write the handouts, and print their paths."""
    with require_extra("course"):
        from occamlit.course.authoring.handouts import write_handouts

    paths = write_handouts(arguments.masters, arguments.out, include_solutions=arguments.solutions)
    for path in paths:
        print(path)


def _run_grade(arguments: argparse.Namespace) -> None:
    """Grade the class, and print the summary."""
    with require_extra("course"):
        from occamlit.course.grading import grade

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for names outside a Windows code page
    limits = ResourceLimits(timeout=arguments.seconds, max_megabytes=arguments.megabytes)
    try:
        print(grade(arguments.submissions, arguments.out, arguments.masters, limits))
    except KeyboardInterrupt:
        raise InterruptedError("interrupted. Run the same command again to resume") from None
