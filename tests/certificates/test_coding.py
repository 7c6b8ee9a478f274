"""The code for trees is a prefix code."""

import itertools
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from occamlit.certificates.coding import TreeCode, decode_index, encode_index
from occamlit.certificates.trees import Leaf, Split

CODE = TreeCode(cut_counts=(1, 5, 16), class_count=3)


@st.composite
def draw_split(draw, subtrees):
    column = draw(st.integers(0, len(CODE.cut_counts) - 1))
    cut = draw(st.integers(0, CODE.cut_counts[column] - 1))
    return Split(column, cut, draw(subtrees), draw(subtrees))


TREES = st.recursive(st.builds(Leaf, st.integers(0, CODE.class_count - 1)), draw_split)


def enumerate_trees(code, split_count):
    if split_count == 0:
        return [Leaf(label) for label in range(code.class_count)]
    return [
        Split(column, cut, yes, no)
        for column, cut_count in enumerate(code.cut_counts)
        for cut in range(cut_count)
        for yes_split_count in range(split_count)
        for yes in enumerate_trees(code, yes_split_count)
        for no in enumerate_trees(code, split_count - 1 - yes_split_count)
    ]


def compute_kraft_sum(codewords):
    return sum(Fraction(1, 2 ** len(codeword)) for codeword in codewords)


@pytest.mark.parametrize("count", [1, 2, 3, 5, 8, 17, 100])
def test_encode_index_round_trips_with_kraft_sum_one(count):
    codewords = [encode_index(index, count) for index in range(count)]
    assert compute_kraft_sum(codewords) == 1
    bits = map(int, "".join(codewords))
    assert [decode_index(bits, count) for _ in codewords] == list(range(count))


def test_encode_matches_worked_example():
    tree = Split(36, 0, yes=Leaf(1), no=Leaf(0))
    assert TreeCode((16,) * 64, 2).encode(tree) == "1" + "100100" + "0000" + "01" + "00"


@settings(derandomize=True, deadline=None)
@given(TREES)
def test_encode_round_trips_and_is_prefix_free(tree):
    codeword = CODE.encode(tree)
    assert CODE.decode(codeword) == tree
    for length in range(len(codeword)):
        with pytest.raises(ValueError, match="truncated"):
            CODE.decode(codeword[:length])
    with pytest.raises(ValueError, match="trailing bits"):
        CODE.decode(codeword + "0")


@pytest.mark.parametrize(("split_count", "catalan_number"), [(0, 1), (1, 1), (2, 2), (3, 5)])
def test_encode_kraft_sum_by_tree_size(split_count, catalan_number):
    """The weights Catalan(k) / 2^(2k + 1) sum to 1 over all k."""
    code = TreeCode(cut_counts=(1, 3), class_count=3)
    codewords = map(code.encode, enumerate_trees(code, split_count))
    assert compute_kraft_sum(codewords) == Fraction(catalan_number, 2 ** (2 * split_count + 1))


def test_decode_accepts_only_codewords():
    decoded_count = 0
    for length in range(13):
        for message in map("".join, itertools.product("01", repeat=length)):
            try:
                tree = CODE.decode(message)
            except ValueError:
                continue
            decoded_count += 1
            assert CODE.encode(tree) == message
    assert decoded_count > 20


def test_encode_rejects_label_out_of_range():
    with pytest.raises(ValueError, match="from 0 to 2; got 3"):
        CODE.encode(Leaf(3))


def test_decode_rejects_split_without_columns():
    with pytest.raises(ValueError, match="no columns"):
        TreeCode((), 2).decode("10000")
