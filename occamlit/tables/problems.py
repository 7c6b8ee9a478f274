"""Problems found in a table, with remedies that each interface renders in its own syntax."""

import reprlib
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, override

#: Converts the options of a remedy to an instruction, such as ``pass header=None``.
type OptionFormatter = Callable[[Mapping[str, Any]], str]

MAX_LISTED_NAMES = 20

#: The pandas equivalent of each option that only ``prepare`` accepts.
_PANDAS_EXPRESSIONS: dict[str, Callable[[Any], str]] = {
    "categories": lambda names: f".astype({dict.fromkeys(names, 'category')})",
    "drop_duplicates": lambda _: ".drop_duplicates()",
    "drop_missing_target": lambda _: ".dropna(subset=[target])",
    "leave_out": lambda names: f".drop(columns={names})",
    "shuffle": lambda _: ".sample(frac=1)",
}
#: The function that accepts each remaining option. ``tables.load`` accepts the unlisted ones.
_FUNCTION_BY_OPTION = {
    "assume_independent": "",
    "dayfirst": "tables.load or pandas.to_datetime",
    "groups": "",
    "keep_values": "",
    "merge_spellings": "tables.prepare",
}


@dataclass(frozen=True)
class Remedy:
    """One way to resolve a problem: if ``condition`` holds, pass ``options`` to ``prepare``.

    Without options, ``condition`` is a complete sentence that describes a manual step.
    """

    condition: str
    options: Mapping[str, Any] = field(default_factory=dict)


class Problem:
    """A reason to reject a table, with its alternative remedies, the most likely first."""

    def __init__(self, description: str, *remedies: Remedy) -> None:
        self.description = description
        self.remedies = remedies

    def format_message(self, format_options: OptionFormatter) -> str:
        """Return the description, followed by one sentence for each remedy."""
        sentences = [
            f"{remedy.condition}, {format_options(remedy.options)}"
            if remedy.options
            else remedy.condition
            for remedy in self.remedies
        ]
        return ". ".join([self.description, *sentences]) + "."


def format_as_pandas(options: Mapping[str, Any]) -> str:
    """Format a remedy for a caller of ``load``, ``split``, ``compare`` or ``certify``."""
    steps = []
    for name, value in options.items():
        if name == "target_is_number":
            steps.append("use tables.compare" if value else "use certificates.certify")
        elif name in _PANDAS_EXPRESSIONS:
            steps.append(f"use table{_PANDAS_EXPRESSIONS[name](value)}")
        else:
            function = _FUNCTION_BY_OPTION.get(name, "tables.load")
            steps.append(f"pass {name}={value!r}" + (f" to {function}" if function else ""))
    return ", and ".join(steps)


def format_as_keywords(options: Mapping[str, Any]) -> str:
    """Format a remedy for a caller of ``prepare``."""
    return "pass " + ", ".join(f"{name}={value!r}" for name, value in options.items())


class TableError(ValueError):
    """All the problems that were found in one pass over a table."""

    def __init__(
        self, problems: Sequence[Problem], format_options: OptionFormatter = format_as_pandas
    ) -> None:
        super().__init__(problems, format_options)
        self.problems = list(problems)
        self.format_options = format_options

    @override
    def __str__(self) -> str:
        paragraphs = [problem.format_message(self.format_options) for problem in self.problems]
        if len(paragraphs) == 1:
            return paragraphs[0]
        items = [f"{number}. {paragraph}" for number, paragraph in enumerate(paragraphs, 1)]
        return "\n".join([f"the table has {len(items)} problems:", *items])


def raise_problems(problems: Iterable[Problem]) -> None:
    """Raise one ``TableError`` with all of ``problems``, if there are any."""
    if problem_list := list(problems):
        raise TableError(problem_list)


def format_names(names: Iterable[Hashable]) -> str:
    """Format column names as a comma-separated list, truncated if it is long."""
    return reprlib.Repr(maxlist=MAX_LISTED_NAMES, maxstring=60).repr(list(names))[1:-1]
