"""Convert a column of text to numbers or dates, where the text has only one reading."""

import re
import unicodedata
from collections.abc import Iterable

import pandas as pd

#: Text that denotes a missing cell in a column that otherwise holds numbers or dates.
MISSING_MARKERS = {"", "?", "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "nan", "null", "none"}
SPREADSHEET_ERROR_PATTERN = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)")

#: A signed number with any separators, and an optional currency symbol or unit.
NUMBER_PATTERN = re.compile(
    r"(?P<parenthesis>\()?(?P<sign>[-+−]?)(?P<currency>[$€£¥]?) ?(?P<inner_sign>-?)"
    r"(?P<digits>[.,]?\d[\d.,'’ ]*?)(?P<exponent>[eE][-+]?\d+)?"
    r"(?P<unit> ?[%$€£¥]| [a-zA-Z°μ]{1,3})?(?(parenthesis)\))"
)
#: The digits of a number, for each decimal separator.
DIGITS_PATTERNS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,'’ ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.'’ ]\d{3})+)(,\d*)?"),
}

_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_MONTH_NAME = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
DATE_PATTERN = re.compile(
    rf"(?:(?P<iso>\d{{4}}(?P<a>[-/.]){_DAY}(?P=a){_DAY})"
    rf"|(?P<first>{_DAY})(?P<b>[-/.])(?P<second>{_DAY})(?P=b)(?P<year>\d\d(?:\d\d)?)"
    rf"|(?:{_DAY}[- ]{_MONTH_NAME}|{_MONTH_NAME} {_DAY},?)[- ](?P<named_year>\d\d(?:\d\d)?))"
    r"(?:[ T]\d\d?:.*)?",
    re.IGNORECASE,
)
MONTH_COUNT = 12
CURRENCY_SYMBOLS = "$€£¥"
#: Two-digit years that all lie in one century are read as 20xx if none is later than this.
MAX_SHORT_YEAR = 40
MIN_CENTURY_GAP = 15
MAX_DAY = 31


def is_missing_marker(text: str) -> bool:
    """Return whether ``text`` is a placeholder, such as ``?``, or a spreadsheet error value."""
    return text.lower() in MISSING_MARKERS or bool(SPREADSHEET_ERROR_PATTERN.fullmatch(text))


def _match_number(text: str) -> re.Match[str] | None:
    """Match ``NUMBER_PATTERN``, with full-width digits and no-break spaces normalised."""
    if not text.isascii() and any(unicodedata.category(char) == "No" for char in text):
        return None  # 10² would become 102
    return NUMBER_PATTERN.fullmatch(unicodedata.normalize("NFKC", text))


def _convert_match(match: re.Match[str], decimal: str) -> float | None:
    """Return the matched number, or None if its separators contradict ``decimal``."""
    if not DIGITS_PATTERNS[decimal].fullmatch(match["digits"]):
        return None
    digits = re.sub(rf"[^\d{decimal}]", "", match["digits"]).replace(",", ".")
    is_negative = match["parenthesis"] or match["inner_sign"] or match["sign"] in ("-", "−")
    return (-1 if is_negative else 1) * float(digits + (match["exponent"] or ""))


def parse_number(text: str) -> float | None:
    """Return the number that ``text`` denotes under either decimal separator, or None."""
    if match := _match_number(text):
        for decimal in DIGITS_PATTERNS:
            if (number := _convert_match(match, decimal)) is not None:
                return number
    return None


def list_readings(texts: Iterable[str]) -> dict[str, list[float]]:
    """Map each decimal separator under which all of ``texts`` are numbers to those numbers.

    The result is empty if the texts differ in their unit or currency.
    """
    matches = []
    for text in texts:
        if not (match := _match_number(text)):
            return {}
        matches.append(match)
    affixes = {(match["currency"] + (match["unit"] or "")).strip() for match in matches}
    # 900 beside $3 is in dollars, but 900 beside 2 M or 50% is on another scale.
    is_currency = all(affix in CURRENCY_SYMBOLS for affix in affixes)
    if len(affixes - {""} if is_currency else affixes) > 1:
        return {}
    readings = {}
    for decimal in DIGITS_PATTERNS:
        numbers = [_convert_match(match, decimal) for match in matches]
        if None not in numbers:
            readings[decimal] = [number for number in numbers if number is not None]
    return readings


def parse_dates(texts: list[str], dayfirst: bool | None) -> pd.DatetimeIndex | None:
    """Return the dates, or None if a text is not a date or the order of day and month is unknown.

    ``dayfirst`` is used only where the texts do not determine that order.
    """
    orders = set()
    is_ambiguous = False
    matches = []
    for text in texts:
        if not (match := DATE_PATTERN.fullmatch(text)):
            return None
        if match["b"] == "." and len(match["year"]) == 2 and dayfirst is None:
            return None  # 1.2.10 may be a version number
        if re.search(r"[A-Z]{3}[-+]", text):
            return None  # pandas reverses the sign of GMT+2
        matches.append(match)
        if match["first"]:
            first, second = int(match["first"]), int(match["second"])
            is_ambiguous |= first != second
            if max(first, second) > MONTH_COUNT:
                orders.add(first > MONTH_COUNT)
    if len(orders) > 1 or (is_ambiguous and not orders and dayfirst is None):
        return None
    if not _has_certain_years(matches):
        return None
    is_day_first = orders.pop() if orders else is_ambiguous and bool(dayfirst)
    is_iso = [bool(re.match(r"\d{4}", text)) for text in texts]
    if is_day_first and any(is_iso):  # pandas would read 2020-01-02 as 1 February
        return None
    try:
        dates = pd.to_datetime(
            _expand_years(matches), format="mixed", dayfirst=is_day_first, utc=True
        )
    except ValueError:  # such as 30 February
        return None
    return dates.tz_localize(None)


def _compute_year_gaps(matches: list[re.Match[str]]) -> dict[int, int]:
    """Map each two-digit year to its distance from the next, which may be in the next century."""
    texts = {match["year"] or match["named_year"] or "" for match in matches}
    years = sorted(int(text) for text in texts if len(text) == 2)
    later_years = years[1:] + [year + 100 for year in years[:1]]
    return {year: later - year for year, later in zip(years, later_years, strict=True)}


def _has_certain_years(matches: list[re.Match[str]]) -> bool:
    """Return whether two-digit years, if any, are clearly years, and have a clear century."""
    gaps = _compute_year_gaps(matches)
    first_fields = {match["first"] for match in matches if match["first"]}
    may_be_days = max(gaps, default=0) <= MAX_DAY and 0 < len(first_fields) < len(gaps)
    return not gaps or (max(gaps.values()) >= MIN_CENTURY_GAP and not may_be_days)


def _expand_years(matches: list[re.Match[str]]) -> list[str]:
    """Give each two-digit year the century that makes the span of the years shortest."""
    groups = ["year" if match["year"] else "named_year" for match in matches]
    short_years = [match[group] for match, group in zip(matches, groups, strict=True)]
    gaps = _compute_year_gaps(matches)
    last_year = max(gaps, key=gaps.__getitem__, default=0)
    last_full_year = last_year + (2000 if last_year <= MAX_SHORT_YEAR else 1900)
    texts = []
    for match, group, year in zip(matches, groups, short_years, strict=True):
        text = match.string
        if year and len(year) == 2:
            full_year = last_full_year - (last_year - int(year)) % 100
            text = f"{text[: match.start(group)]}{full_year}{text[match.end(group) :]}"
        texts.append(text)
    return texts
