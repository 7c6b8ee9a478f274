"""Assertions for assignments, which name the likely mistake and never print the correct answer.

Each function takes Python or NumPy values and raises `CheckError` with a hint for the student.
This module needs NumPy alone.
"""

import math
from collections.abc import Mapping, Sequence
from numbers import Number

import numpy as np
from numpy.typing import ArrayLike

from occamlit._typing import FloatArray

__all__ = ["CheckError", "choice", "close", "number", "that"]

HIDDEN_TESTS_NOTICE = "Further checks will be run when your work is graded."


class CheckError(AssertionError):
    """An answer failed a check.

    The message is a hint for the student. A notebook displays it without a traceback.

    Examples
    --------
    >>> from occamlit.course import check
    >>> try:
    ...     check.number(None)
    ... except check.CheckError as error:
    ...     print(error)
    The answer is None. Does your function lack a return?
    """

    def _render_traceback_(self) -> list[str]:
        """Return the lines that IPython displays instead of a traceback."""
        return [f"Not yet. {self}", HIDDEN_TESTS_NOTICE]


def that(condition: ArrayLike, hint: str) -> None:
    """Check that a condition is true.

    Parameters
    ----------
    condition : bool or array_like of bool
        An array passes if it is not empty and every element is true.
    hint : str
        The message of the error.

    Raises
    ------
    CheckError
        If `condition` is empty or has a false element.

    Examples
    --------
    >>> from occamlit.course import check
    >>> check.that([True, True], "No risk is negative.")
    >>> check.that([True, False], "No risk is negative.")
    Traceback (most recent call last):
    occamlit.course.check.CheckError: No risk is negative.
    """
    if not (np.size(condition) and np.all(condition)):
        raise CheckError(hint)


def number(
    value: object,
    low: float = -math.inf,
    high: float = math.inf,
    *,
    mistakes: Mapping[float, str] | None = None,
    rtol: float = 1e-3,
) -> float:
    """Check that an answer is one number in a range, and not a known mistake.

    Parameters
    ----------
    value : object
        The student's answer: a Python or NumPy number, or an array with one element.
    low, high : float, optional
        The inclusive limits of the range, which is unbounded by default.
    mistakes : mapping of float to str, optional
        The hint for each known incorrect answer.
    rtol : float, default 1e-3
        The relative tolerance within which `value` matches a key of `mistakes`.

    Returns
    -------
    float
        The answer.

    Raises
    ------
    CheckError
        If `value` is not one number, is NaN, matches a key of `mistakes` or is out of range.

    Notes
    -----
    The correct answer is not an argument, so the call can be visible to students.

    Examples
    --------
    >>> from occamlit.course import check
    >>> check.number(1 / 400, 0, 1, mistakes={0.05: "Use the union bound."})
    0.0025
    >>> check.number(0.05, 0, 1, mistakes={0.05: "Use the union bound."})
    Traceback (most recent call last):
    occamlit.course.check.CheckError: Use the union bound.
    """
    answer = float(_convert_to_array(value, shape=()))
    _reject_known_mistakes(answer, mistakes, rtol, atol=0.0)
    that(low <= answer <= high, f"The answer should lie between {low:g} and {high:g}.")
    return answer


def close(
    value: object,
    expected: ArrayLike,
    hint: str = "That is not the expected value.",
    *,
    mistakes: Mapping[ArrayLike, str] | None = None,
    rtol: float = 1e-9,
    atol: float = 1e-12,
) -> None:
    """Check that an answer has the expected shape and, within a tolerance, the expected values.

    Parameters
    ----------
    value : object
        The student's answer: a number, a boolean or an array of them. It is not broadcast.
    expected : array_like
        The correct answer, of any shape.
    hint : str, optional
        The message of the error if `value` matches neither `expected` nor a key of `mistakes`.
    mistakes : mapping of float or tuple to str, optional
        The hint for each known incorrect answer. Write an array as a tuple.
    rtol : float, default 1e-9
        The relative tolerance, as in ``numpy.allclose``.
    atol : float, default 1e-12
        The absolute tolerance, as in ``numpy.allclose``.

    Raises
    ------
    CheckError
        If `value` is not numeric, contains NaN, or differs from `expected` in shape or value.

    Notes
    -----
    Students can read `expected`. Outside hidden tests, call this on worked examples only.

    Examples
    --------
    >>> from occamlit.course import check
    >>> check.close([0.1 + 0.2, 1], [0.3, 1])
    >>> check.close([1, 0.3], [0.3, 1], mistakes={(1, 0.3): "Return the lower end first."})
    Traceback (most recent call last):
    occamlit.course.check.CheckError: Return the lower end first.
    """
    expected_array = np.asarray(expected, dtype=float)
    answer = _convert_to_array(value, expected_array.shape)
    if not np.allclose(answer, expected_array, rtol=rtol, atol=atol):
        _reject_known_mistakes(answer, mistakes, rtol, atol)
        raise CheckError(hint)


def choice(
    value: object, options: Sequence[str], *, mistakes: Mapping[str, str] | None = None
) -> str:
    """Check that an answer is one of several strings, and not a known mistake.

    Parameters
    ----------
    value : object
        The student's answer. Case and surrounding whitespace are ignored.
    options : sequence of str
        The valid answers, correct and incorrect.
    mistakes : mapping of str to str, optional
        The hint for each incorrect option, spelled as in `options`.

    Returns
    -------
    str
        The element of `options` that matches `value`.

    Raises
    ------
    CheckError
        If `value` matches no option, or matches a key of `mistakes`.

    Examples
    --------
    >>> from occamlit.course import check
    >>> check.choice(" srm", ["ERM", "SRM"])
    'SRM'
    """
    _require_answer(value)
    options_by_key = {option.casefold(): option for option in options}
    key = value.strip().casefold() if isinstance(value, str) else ""
    quoted_options = ", ".join(f'"{option}"' for option in options)
    that(key in options_by_key, f"Answer with one of {quoted_options}, quotation marks included.")
    selected_option = options_by_key[key]
    if mistakes and selected_option in mistakes:
        raise CheckError(mistakes[selected_option])
    return selected_option


def _require_answer(value: object) -> None:
    """Reject the handout's ``...`` placeholder, and None."""
    that(value is not ..., "Replace the three dots with your answer, and run that cell again.")
    that(value is not None, "The answer is None. Does your function lack a return?")


def _convert_to_array(value: object, shape: tuple[int, ...]) -> FloatArray:
    """Convert ``value`` to a float array of ``shape``, or raise ``CheckError`` with the cause."""
    _require_answer(value)
    that(not isinstance(value, str), "Write the number without quotation marks.")
    elements = np.asarray(value, dtype=object)
    that(
        all(isinstance(element, Number | np.bool_ | np.ndarray) for element in elements.flat),
        "The answer should be made of numbers, in rows of equal length if it has rows.",
    )
    if shape == ():
        that(elements.size == 1, "Give one number, with a point for decimals and no commas.")
        elements = elements.reshape(())
    that(elements.shape == shape, "The answer has the wrong number of entries, or the wrong shape.")
    answer = elements.astype(float)
    has_nan = np.isnan(answer).any()
    that(not has_nan, "The answer holds NaN. Look for 0/0, or the log of a negative.")
    return answer


def _reject_known_mistakes[Key: ArrayLike](
    answer: ArrayLike, mistakes: Mapping[Key, str] | None, rtol: float, atol: float
) -> None:
    """Raise ``CheckError`` with the hint of the first key of ``mistakes`` that matches."""
    for incorrect_answer, hint in (mistakes or {}).items():
        has_same_shape = np.shape(incorrect_answer) == np.shape(answer)
        if has_same_shape and np.allclose(answer, incorrect_answer, rtol=rtol, atol=atol):
            raise CheckError(hint)
