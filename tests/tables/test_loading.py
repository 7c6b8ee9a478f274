"""A file loads as the original table, or raises an error whose remedies recover that table."""

import gzip

import numpy as np
import pandas as pd
import pytest

from occamlit import tables
from occamlit.tables.problems import TableError

TABLE = pd.DataFrame(
    {
        "count": np.arange(30) * 7 % 12,
        "mass": np.arange(30) / 4 + 0.1,
        "kind": ["crème", "plain"] * 15,
    }
)
CSV = TABLE.to_csv(index=False, lineterminator="\n")
HEADER, BODY = CSV.split("\n", 1)
EUROPEAN_CSV = CSV.replace(",", ";").replace(".", ",")

EQUIVALENT_FILES = {
    "original": CSV,
    "byte-order mark": "\ufeff" + CSV,
    "CRLF": CSV.replace("\n", "\r\n"),
    "spaces": CSV.replace(",", " , "),
    "quotes": CSV.replace(",plain", ', "plain"'),
    "decomposed accent": CSV.replace("è", "e\u0300", 1),
    "empty column": CSV.replace("\n", ",\n"),
    "empty rows": CSV + ",,\n\n,, \n",
    "semicolons": CSV.replace(",", ";"),
    "tabs": CSV.replace(",", "\t"),
    "European": EUROPEAN_CSV,
    "padding commas": EUROPEAN_CSV.replace("\n", ";;,\n").replace("kind;;,", "kind,,,"),
    "decimal commas": TABLE.to_csv(index=False, decimal=","),
    "title": "My survey\n" + CSV,
    "padded title": "My survey,,\n,,\n" + CSV,
    "title with a comma": "Survey, May\n" + CSV,
    "two titles": "Survey\nMay\n" + CSV,
    "row numbers": TABLE.to_csv(),
    "row numbers without a name": TABLE.to_csv(index_label=False),
    "trailing separators": HEADER + "\n" + BODY.replace("\n", ",\n"),
}
# The file's content, and the expected message. Its first remedy must recover TABLE.
RECOVERABLE_FILES = {
    "cp1252": (CSV.encode("cp1252"), "not utf-8.*cp1252"),
    "totals": (CSV + f"165,{TABLE['mass'].sum()},all\n", "totals.*nrows=30"),
    "labelled mean": (CSV + "5.5,3.7,Average\n", "totals.*nrows=30"),
    "padded footer": (CSV + "Source: a survey,,\n", "note.*nrows=30"),
    "totals and footer": (CSV + "Total,,\nSource\n", "totals.*nrows=30"),
    "footer": (CSV + "\nSource: a survey\n", "line 33 has fewer.*nrows=30"),
}
INVALID_FILES = {
    "repeated header": (CSV + CSV, "row 31 repeats the header"),
    "duplicate name": (CSV.replace("count", "kind"), "more than one column.*'kind'"),
    "unnamed column": (CSV.replace("mass", ""), "column 2 has no name"),
    "stray quote": (CSV.replace("7,0.35", '"7,0.35').replace("1,1.85", '1",1.85'), "line 3 makes"),
    "long row": (CSV.replace("plain", "plain,sweet", 1), "line 3 has more than the 3 fields"),
    "short row": (CSV.replace(",plain", "", 1), "line 3 has fewer.*pad_rows"),
    "misspelt target": (CSV.replace("kind", "KINDS"), "closest name is 'KINDS'"),
    "misspelt class": (CSV.replace("plain", "Plain.", 1), "both 'Plain.' and 'plain'"),
    "missing class": (CSV.replace("plain", "", 1), "'kind' is missing in 1 of 30.*first in row 2"),
    "class named None": (CSV.replace("plain", "None"), "called 'None'.*keep_default_na"),
    "header only": (HEADER, "too few rows"),
    "empty": ("", "no rows"),
}
# The cells of a column, and the values that they denote.
READABLE_CELLS = {
    "dollars": (["$6.45", "-$1,200.00", "$3"], [6.45, -1200, 3]),
    "euros": (["1.234,5 €", "7,25 €", "900 €"], [1234.5, 7.25, 900]),
    "grouping spaces": (["1\u00a0480", "900", "12 000"], [1480, 900, 12000]),
    "two grouping points": (["1.480", "900", "2.000.000"], [1480, 900, 2e6]),
    "three decimals": (["1.480", "9.000", "12.345"], [1.48, 9, 12.345]),
    "leading zero": (["1.480", "900", "0.125"], [1.48, 900, 0.125]),
    "units": (["70 kg", "81.5 kg"], [70, 81.5]),
    "accounting": (["$70", "($3)", "0"], [70, -3, 0]),
    "lakhs": (["1,20,100", "900"], [120_100, 900]),
    "unit on some cells": (["1.5 M", "900"], ["1.5 M", "900"]),
    "last century": (["12/31/60", "1/15/03"], pd.to_datetime(["1960-12-31", "2003-01-15"])),
    "year first": (["23-01-15", "23-02-20"], ["23-01-15", "23-02-20"]),
    "named offset": (["2020-12-31 10:00 GMT+2"], ["2020-12-31 10:00 GMT+2"]),
    "superscripts": (["10²", "10³"], ["10²", "10³"]),
    "versions": (["1.2.10", "1.13.11"], ["1.2.10", "1.13.11"]),
    "placeholders": (["36", "\t?", "#DIV/0!"], [36, np.nan, np.nan]),
    "mixed units": (["70 kg", "150 lb", "3 kg"], ["70 kg", "150 lb", "3 kg"]),
    "placeholder among text": (["a", "?", "b"], ["a", "?", "b"]),
    "times of day": (["18.00.00", "19.00.00", "01.00.00"], ["18.00.00", "19.00.00", "01.00.00"]),
    "day first": (["10/03/2004", "25/03/2004"], pd.to_datetime(["2004-03-10", "2004-03-25"])),
    "month first": (["10/3/04", "3/25/04"], pd.to_datetime(["2004-10-03", "2004-03-25"])),
    "month names": (["3 Jan 2020", "Feb 1, 2020"], pd.to_datetime(["2020-01-03", "2020-02-01"])),
    "unknown order": (["01/02/2020", "03/04/2020"], ["01/02/2020", "03/04/2020"]),
}


@pytest.fixture
def write_file(tmp_path):
    def write_content(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))
        return path

    return write_content


def load_and_split(path, **options):
    """Return the table that ``load`` and ``split`` accept."""
    X, y = tables.split(tables.load(path, **options), "kind")
    return X.assign(kind=y).reset_index(drop=True)


def format_cells(cells, **other_columns):
    return pd.DataFrame({"x": cells, "kind": "a", **other_columns}).to_csv(index=False)


@pytest.mark.parametrize("case", EQUIVALENT_FILES)
def test_load_ignores_formatting_differences(write_file, case):
    pd.testing.assert_frame_equal(load_and_split(write_file(EQUIVALENT_FILES[case])), TABLE)


@pytest.mark.parametrize("case", RECOVERABLE_FILES)
def test_load_succeeds_with_first_remedy(write_file, case):
    content, message = RECOVERABLE_FILES[case]
    with pytest.raises(TableError, match=message) as caught:
        load_and_split(write_file(content))
    (problem,) = caught.value.problems
    table = load_and_split(write_file(content), **problem.remedies[0].options)
    pd.testing.assert_frame_equal(table, TABLE)


@pytest.mark.parametrize("case", INVALID_FILES)
def test_load_and_split_reject_invalid_content(write_file, case):
    content, message = INVALID_FILES[case]
    with pytest.raises(ValueError, match=message):
        load_and_split(write_file(content))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (EUROPEAN_CSV, {"sep": ";", "decimal": ","}),
        ("Survey\nMay\n" + CSV, {"skiprows": 2}),
        (TABLE.to_csv(), {"index_col": 0}),
        (HEADER + "\n" + BODY.replace("\n", ",\n"), {"index_col": False}),
        (BODY, {"names": list(TABLE)}),
        ("# note\n" + CSV, {"comment": "#"}),
        (CSV.replace(",", "  "), {"sep": r"\s+"}),
        (CSV.encode("utf-16"), {"encoding": "utf-16"}),
    ],
    ids=lambda value: ", ".join(value) if isinstance(value, dict) else "",
)
def test_load_accepts_pandas_options(write_file, content, options):
    pd.testing.assert_frame_equal(load_and_split(write_file(content), **options), TABLE)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("cell", ["he said; 'no'; left", "['a', 'b', 'c']", '5" nail', "a|b"])
def test_load_finds_separator_with_punctuated_cell(write_file, separator, cell):
    expected = TABLE.assign(kind=[cell, *TABLE["kind"][1:]])
    path = write_file(expected.to_csv(index=False, sep=separator))
    pd.testing.assert_frame_equal(tables.load(path).reset_index(drop=True), expected)


def test_load_finds_separator_despite_short_rows(write_file):
    path = write_file(CSV.replace(",plain", "").replace(",", "\t"))
    assert tables.load(path, pad_rows=True)["kind"].isna().sum() == 15


def test_load_accepts_positions_as_keys(write_file):
    table = tables.load(write_file(CSV), dtype={0: str}, na_values={1: [0.1]})
    assert table["count"][1] == "0"
    assert table["mass"].isna().sum() == 1


def test_load_keeps_markers_without_default_na(write_file):
    path = write_file(format_cells(["None", "1", "2"]))
    assert tables.load(path, keep_default_na=False)["x"].tolist() == ["None", "1", "2"]


def test_prepare_keeps_text_of_categories(write_file):
    path = write_file(format_cells(["01", "1", "1.0", "1.10", "1.1"] * 4, kind=["a", "b"] * 10))
    assert tables.prepare(path, "kind", categories=["X"], dtype={"kind": str}).X["x"].nunique() == 5


@pytest.mark.parametrize(("name", "options"), [("t.zip", {}), ("t.csv", {"encoding": "foo"})])
def test_load_rejects_undecodable_file(write_file, name, options):
    with pytest.raises(ValueError, match="cannot be read"):
        tables.load(write_file(CSV, name), **options)


def test_load_reads_compressed_file(write_file):
    path = write_file(gzip.compress(EUROPEAN_CSV.encode()), "table.csv.gz")
    pd.testing.assert_frame_equal(load_and_split(path), TABLE)


@pytest.mark.parametrize("case", READABLE_CELLS)
def test_load_converts_cells_with_one_reading(write_file, case):
    cells, expected = READABLE_CELLS[case]
    actual = tables.load(write_file(format_cells(cells)), header=0)["x"]
    pd.testing.assert_series_equal(
        actual, pd.Series(expected), check_dtype=False, check_index=False, check_names=False
    )


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("first_cell", ["900", "1200", "1{}008"])
def test_load_rejects_ambiguous_grouping_until_declared(write_file, mark, first_cell):
    path = write_file(format_cells([first_cell.format(mark)] * 150 + ["900", f"1{mark}480"]))
    with pytest.raises(TableError, match="thousands or decimals") as caught:
        tables.load(path)
    remedies = caught.value.problems[0].remedies
    assert [tables.load(path, **remedy.options)["x"].iloc[-1] for remedy in remedies] == [
        1480,
        1.48,
    ]


def test_load_uses_decimal_comma_from_late_row(write_file):
    path = write_file("a;b\n" + "1.480;805\n2.350;3\n" * 60 + "1.480;805,5\n")
    assert tables.load(path).iloc[-1].tolist() == [1480, 805.5]


def test_load_keeps_other_decimals_when_thousands_are_declared(write_file):
    table = tables.load(write_file(format_cells(["1.480", "900"], rate=[2.5, 0.75])), thousands=".")
    assert table[["x", "rate"]].to_numpy().tolist() == [[1480, 2.5], [900, 0.75]]


def test_load_keeps_text_of_declared_column(write_file):
    table = tables.load(write_file(format_cells(["$3", "007"])), dtype={"x": str})
    assert table["x"].tolist() == ["$3", "007"]


@pytest.mark.parametrize(
    "content",
    [BODY, "a,x\nb,y\na,y\nb,x\n" * 8, "1,2,3,4,5\n1,2,3,2,1\n5,4,3,4,5\n" * 8],
    ids=["numbers", "text", "ratings"],
)
def test_load_rejects_missing_header_until_declared(write_file, content):
    path = write_file(content)
    with pytest.raises(ValueError, match="no header.*header=None.*header=0"):
        tables.load(path)
    table = tables.load(path, header=None)
    assert len(table) == content.count("\n")
    assert tables.split(table, 1)[1].name == "1"


@pytest.mark.parametrize("names", [range(5), range(1990, 1995)], ids=["default", "years"])
def test_load_accepts_serial_numbers_as_names(write_file, names):
    table = pd.DataFrame(np.random.default_rng(0).uniform(0, 3_000, (30, 5)), columns=names)
    assert tables.load(write_file(table.to_csv(index=False))).shape == (30, 5)


def test_load_accepts_sparse_counts(write_file):
    counts = [1, 1] + [0] * 27 + [2]
    assert tables.load(write_file(format_cells(counts)))["x"].tolist() == counts


def test_load_applies_na_values_after_trimming(write_file):
    table = tables.load(write_file(format_cells(["a", "\t?", "? "])), na_values="?", header=0)
    assert table["x"].isna().tolist() == [False, True, True]


def test_load_and_split_check_text_with_pyarrow_backend(write_file):
    options = {"dtype_backend": "pyarrow"}
    trimmed = load_and_split(write_file(CSV.replace("plain", "plain ", 1)), **options)
    assert set(trimmed["kind"]) == {"crème", "plain"}
    with pytest.raises(ValueError, match="both 'Plain' and 'plain'"):
        load_and_split(write_file(CSV.replace("plain", "Plain", 1)), **options)


def test_load_reports_layout_and_cell_problems_together(write_file):
    content = format_cells(["1.480", "900"] * 15, level=[-200, -200, *range(28)]) + "Source\n"
    with pytest.raises(ValueError, match=r"3 problems:\n1\. line 32.*\n2\. .*1\.480.*\n3\. -200"):
        tables.load(write_file(content))


def test_load_reads_workbook_cells_by_type(tmp_path):
    expected = TABLE.assign(
        ratio=[1.125, 900] * 15, day=pd.date_range("2020-01-01", periods=30, unit="us")
    )
    with pd.ExcelWriter(tmp_path / "table.XLSX", engine="openpyxl") as writer:
        pd.DataFrame({"note": ["See the next sheet"]}).to_excel(writer, sheet_name="Notes")
        expected.to_excel(writer, sheet_name="Data", index=False, startrow=2, startcol=1)
    table = tables.load(tmp_path / "table.XLSX").reset_index(drop=True)
    pd.testing.assert_frame_equal(table, expected, check_dtype=False)


def test_load_checks_workbook_as_it_checks_text(tmp_path):
    path = tmp_path / "table.xlsx"
    with pd.ExcelWriter(path) as writer:
        TABLE.to_excel(writer, sheet_name="Named", index=False)
        TABLE.to_excel(writer, sheet_name="Unnamed", index=False, header=False)
    with pytest.raises(ValueError, match="'Named', 'Unnamed'.*sheet_name="):
        tables.load(path)
    with pytest.raises(ValueError, match="no header"):
        tables.load(path, sheet_name="Unnamed")
    pd.testing.assert_frame_equal(load_and_split(path, sheet_name="Named"), TABLE)


def test_load_rejects_text_with_workbook_suffix(write_file):
    with pytest.raises(ValueError, match="cannot be read as a workbook"):
        tables.load(write_file(CSV, "table.xlsx"))
