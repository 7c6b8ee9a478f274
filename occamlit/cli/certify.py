"""The ``certify`` subcommand, which imports the ``data`` extra only when run."""

import argparse
import io
import shlex
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from occamlit._validation import check_fraction

#: For each flag: the argument of ``tables.prepare`` that it sets, and its argparse settings. A
#: flag with ``const`` takes no value.
TABLE_FLAGS: dict[str, tuple[str, dict[str, Any]]] = {
    "--numeric-target": ("target_is_number", {"const": True, "help": "the target is a quantity"}),
    "--class-target": ("target_is_number", {"const": False, "help": "the target holds classes"}),
    "--leave-out": (
        "leave_out",
        {"action": "append", "metavar": "COLUMN", "help": "omit a column"},
    ),
    "--category": (
        "categories",
        {"action": "append", "metavar": "COLUMN", "help": "read a column as unordered categories"},
    ),
    "--groups": ("groups", {"metavar": "COLUMN", "help": "the column that says whose row it is"}),
    "--missing": (
        "na_values",
        {"action": "append", "metavar": "[COLUMN=]VALUE", "help": "read a value as missing"},
    ),
    "--keep-value": (
        "keep_values",
        {"action": "append", "type": float, "metavar": "NUMBER", "help": "a code-like real value"},
    ),
    "--drop-missing-target": (
        "drop_missing_target",
        {"const": True, "help": "drop the rows that have no target"},
    ),
    "--drop-duplicates": ("drop_duplicates", {"const": True, "help": "keep one copy of each row"}),
    "--merge-spellings": (
        "merge_spellings",
        {"const": True, "help": "merge classes like yes, Yes"},
    ),
    "--shuffle": ("shuffle", {"const": True, "help": "the rows were sorted by a measurement"}),
    "--assume-independent": (
        "assume_independent",
        {"const": True, "help": "skip the checks for copies and for dependent rows"},
    ),
}
FILE_FLAGS: dict[str, tuple[str, dict[str, Any]]] = {
    "--sheet": ("sheet_name", {"metavar": "NAME", "help": "the sheet of a workbook"}),
    "--encoding": ("encoding", {"metavar": "NAME", "help": "the text encoding (default: utf-8)"}),
    "--separator": ("sep", {"metavar": "CHARACTER", "help": "the character between columns"}),
    "--decimal": ("decimal", {"choices": ".,", "metavar": "MARK", "help": "the decimal separator"}),
    "--thousands": (
        "thousands",
        {"choices": ".,", "metavar": "MARK", "help": "the thousands separator"},
    ),
    "--header": ("header", {"const": 0, "help": "the first row holds the column names"}),
    "--no-header": ("header", {"const": None, "help": "name the columns 0, 1, 2, ..."}),
    "--skip-rows": ("skiprows", {"type": int, "metavar": "N", "help": "lines above the header"}),
    "--rows": ("nrows", {"type": int, "metavar": "N", "help": "read only this many rows"}),
    "--pad-rows": ("pad_rows", {"const": True, "help": "fill short rows with missing cells"}),
    "--day-first": ("dayfirst", {"const": True, "help": "read 1/2/2020 as 1 February"}),
    "--month-first": ("dayfirst", {"const": False, "help": "read 1/2/2020 as January 2"}),
    "--keep-na-text": ("keep_default_na", {"const": False, "help": "read NA and None as text"}),
}
FLAGS = TABLE_FLAGS | FILE_FLAGS


def add_certify_command(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    """Add the subcommand, which sets ``run_command`` to a function of the parsed arguments."""
    parser = subparsers.add_parser(
        "certify",
        help="bound the error of predicting one column of a table",
        usage="%(prog)s FILE --target COLUMN [options]",
        description="For classes, give a readable tree and a tested model, each with a bound on "
        "its error. For a numeric target, compare polynomial degrees. If the table is ambiguous, "
        "one message lists its problems with the options that resolve them.",
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="a CSV or TSV file, or a workbook")
    parser.add_argument("--target", required=True, metavar="COLUMN", help="the column to predict")
    parser.add_argument(
        "--delta", type=float, default=0.05, help="the failure probability (default: %(default)s)"
    )
    parser.add_argument(
        "--report", type=Path, default=None, metavar="OUT.html", help="also write a page"
    )
    for title, flags in [("the table", TABLE_FLAGS), ("reading the file", FILE_FLAGS)]:
        group = parser.add_argument_group(title)
        for flag, (name, settings) in flags.items():
            action: dict[str, Any] = {"action": "store_const"} if "const" in settings else {}
            group.add_argument(flag, dest=name, **settings | action)
    parser.set_defaults(run_command=_run_certify)


def format_as_flags(options: Mapping[str, Any]) -> str:
    """Format the options of a remedy as flags that can be pasted into a shell."""
    return "add " + " ".join(flag for item in options.items() for flag in _generate_flags(*item))


def _generate_flags(name: str, value: Any) -> Iterator[str]:
    """Yield the flags that set the argument ``name`` of ``tables.prepare`` to ``value``."""
    flag, settings = next(
        (flag, settings)
        for flag, (flag_name, settings) in FLAGS.items()
        if flag_name == name and settings.get("const", value) == value
    )
    if "const" in settings:
        yield flag
        return
    if isinstance(value, Mapping):
        value = [f"{column}={code}" for column, codes in value.items() for code in codes]
    for text in map(str, value if isinstance(value, list) else [value]):
        text = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
        quoted = f"'{text}'" if text in (".", ",") else shlex.quote(text)
        yield f"{flag}{'=' if text.startswith('-') else ' '}{quoted}"


def _parse_missing_values(arguments: list[str]) -> dict[str | None, list[str]]:
    """Group the values of ``--missing`` by column. The key None stands for every column."""
    values: dict[str | None, list[str]] = {}
    for argument in arguments:
        column, _, value = argument.rpartition("=")
        values.setdefault(column or None, []).append(value)
    return values


def _check_arguments(arguments: argparse.Namespace) -> None:
    """Reject, before any work, what would otherwise fail late or overwrite the wrong file."""
    check_fraction("--delta", arguments.delta)
    if not arguments.file.is_file():
        raise ValueError(f"FILE must be an existing file; got {arguments.file}")
    report = arguments.report
    if report is None:
        return
    if report.suffix.lower() not in (".html", ".htm") or report.is_dir():
        raise ValueError(f"--report must be a file name that ends in .html; got {report}")
    if not report.parent.is_dir():
        raise ValueError(f"--report is in the directory {report.parent}, which does not exist")
    if report.exists() and report.samefile(arguments.file):
        raise ValueError(f"--report would overwrite the table {arguments.file}")


def _show_step(description: str) -> None:
    """Print progress to standard error, so that standard output holds the report alone."""
    print(f"{description}...", file=sys.stderr, flush=True)


def _run_certify(arguments: argparse.Namespace) -> None:
    """Print the report for one file, and write its page if one was requested."""
    _check_arguments(arguments)
    options = {name: getattr(arguments, name) for name, _ in FLAGS.values() if name in arguments}
    if "na_values" in options:
        options["na_values"] = _parse_missing_values(options["na_values"])

    _show_step("Reading and checking the table")
    from occamlit import reports, tables
    from occamlit.tables.problems import TableError

    try:
        table = tables.prepare(arguments.file, arguments.target, **options)
        report = reports.analyze_table(table, arguments.delta, on_step=_show_step)
    except TableError as error:
        raise TableError(error.problems, format_as_flags) from None
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print(report.format_columns(), report, sep="\n\n")
    if arguments.report:
        title = f"Predicting {table.y.name} in {arguments.file.name}"
        arguments.report.write_text(report.format_html(title), encoding="utf-8")
        print(f"\nWrote {arguments.report}")
