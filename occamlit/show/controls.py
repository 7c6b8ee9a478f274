"""The controls of an explorer. Each selects one of a finite list of values."""

from collections.abc import Iterable, Mapping
from typing import override

from occamlit.show.text import format_value

LABEL_SIGNIFICANT_DIGITS = 6
MIN_VALUE_COUNT = 2


class Control:
    """A labelled list of values: the base class of ``Slider`` and ``Choice``."""

    def __init__(
        self,
        label: str,
        values: Iterable[object] | Mapping[str, object],
        *,
        unit: str = "",
        start: object = None,
    ) -> None:
        self.label = label
        keys = list(values)
        self.values: list[object] = list(values.values()) if isinstance(values, Mapping) else keys
        self.value_labels = [_format_label(key, unit) for key in keys]
        if len(keys) < MIN_VALUE_COUNT or len(set(self.value_labels)) < len(keys):
            raise ValueError(
                f"values of {label!r} must have at least {MIN_VALUE_COUNT} labels, all distinct; "
                f"got {self.value_labels}"
            )
        start_label = self.value_labels[0] if start is None else _format_label(start, unit)
        if start_label not in self.value_labels:
            raise ValueError(
                f"start of {label!r} must be one of {self.value_labels}; got {start!r}"
            )
        self.start_index = self.value_labels.index(start_label)

    @override
    def __repr__(self) -> str:
        start_label = self.value_labels[self.start_index]
        return f"{type(self).__name__}({self.label!r}, {self.value_labels}, start={start_label!r})"


class Slider(Control):
    """A slider that selects one of a list of ordered values.

    Parameters
    ----------
    label : str
        The name of the control, as plain text.
    values : iterable or mapping
        The values, in order. The keys of a mapping are displayed in place of its values.
    unit : str, default ""
        Text that is displayed after each value.
    start : object, optional
        The initial value, or its key if ``values`` is a mapping. The default is the first.

    Raises
    ------
    ValueError
        If there are fewer than two values, if two have the same label, or if ``start`` is not
        one of them.

    Examples
    --------
    >>> from occamlit import show
    >>> show.Slider("Sample size n", [100, 1000], unit="examples", start=1000)
    Slider('Sample size n', ['100 examples', '1,000 examples'], start='1,000 examples')
    """


class Choice(Control):
    """A drop-down menu that selects one of a list of alternatives.

    Parameters
    ----------
    label : str
        The name of the control, as plain text.
    values : iterable or mapping
        The alternatives. The keys of a mapping are displayed in place of its values.
    unit : str, default ""
        Text that is displayed after each value.
    start : object, optional
        The initial value, or its key if ``values`` is a mapping. The default is the first.

    Raises
    ------
    ValueError
        If there are fewer than two values, if two have the same label, or if ``start`` is not
        one of them.

    Examples
    --------
    >>> from occamlit import show
    >>> show.Choice("Failure probability δ", {"5%": 0.05, "1%": 0.01})
    Choice('Failure probability δ', ['5%', '1%'], start='5%')
    """


def _format_label(value: object, unit: str) -> str:
    """Return the text that a control displays for ``value``."""
    return f"{format_value(value, LABEL_SIGNIFICANT_DIGITS)} {unit}".strip()
