"""A prefix code for decision trees: no tree's codeword is a prefix of another's."""

from collections.abc import Iterator
from dataclasses import dataclass

from occamlit.certificates.trees import Leaf, Split, Tree

__all__ = ["TreeCode", "decode_index", "encode_index"]


def encode_index(index: int, count: int) -> str:
    """Encode one of ``count`` alternatives in truncated binary.

    Parameters
    ----------
    index : int
        The alternative, from 0 to ``count - 1``.
    count : int
        The number of alternatives.

    Returns
    -------
    str
        A codeword of log₂(count) bits, rounded down or up. It is empty if ``count`` is 1.

    Raises
    ------
    ValueError
        If ``index`` is out of range.

    Notes
    -----
    The ``count`` codewords form a prefix code that meets Kraft's inequality with equality.

    Examples
    --------
    >>> from occamlit.certificates.coding import encode_index
    >>> [encode_index(index, 3) for index in range(3)]
    ['0', '10', '11']
    """
    if not 0 <= index < count:
        raise ValueError(f"index must be from 0 to {count - 1}; got {index}")
    short_length, short_count = _describe_short_codewords(count)
    if index >= short_count:
        return f"{index + short_count:0{short_length + 1}b}"
    return f"{index:0{short_length}b}" if short_length else ""


def decode_index(bits: Iterator[int], count: int) -> int:
    """Consume one codeword of :func:`encode_index` from a stream of bits.

    Parameters
    ----------
    bits : collections.abc.Iterator of int
        A stream of 0s and 1s. No bit after the codeword is consumed.
    count : int
        The number of alternatives.

    Returns
    -------
    int
        The index, from 0 to ``count - 1``.

    Raises
    ------
    StopIteration
        If the stream ends inside the codeword.

    Examples
    --------
    >>> from occamlit.certificates.coding import decode_index
    >>> bits = iter([1, 1, 0])
    >>> decode_index(bits, 3), decode_index(bits, 3)
    (2, 0)
    """
    short_length, short_count = _describe_short_codewords(count)
    value = 0
    for _ in range(short_length):
        value = 2 * value + next(bits)
    if value < short_count:
        return value
    return 2 * value + next(bits) - short_count


def _describe_short_codewords(count: int) -> tuple[int, int]:
    """Return the length of the shorter codewords for ``count`` alternatives, and their number."""
    short_length = count.bit_length() - 1
    return short_length, 2 ** (short_length + 1) - count


@dataclass(frozen=True)
class TreeCode:
    """A prefix code for the trees over given columns and classes.

    Attributes
    ----------
    cut_counts : tuple of int
        The number of possible cuts in each column.
    class_count : int
        The number of classes.

    Notes
    -----
    A bound may charge a tree the length of its codeword only if the code, and the meaning of
    each cut and class, are independent of the rows on which the tree is scored.

    Examples
    --------
    >>> from occamlit.certificates.coding import TreeCode
    >>> from occamlit.certificates.trees import Leaf, Split
    >>> code = TreeCode(cut_counts=(16,) * 64, class_count=2)
    >>> len(code.encode(Split(36, 0, yes=Leaf(1), no=Leaf(0))))
    15
    """

    cut_counts: tuple[int, ...]
    class_count: int

    def encode(self, tree: Tree) -> str:
        """Encode a tree: its root, then the root's two subtrees.

        Parameters
        ----------
        tree : Leaf or Split
            A tree whose columns, cuts and labels are within the code's ranges.

        Returns
        -------
        str
            The codeword, a string of 0s and 1s.

        Raises
        ------
        ValueError
            If a column, cut or label is out of range.

        Examples
        --------
        >>> from occamlit.certificates.coding import TreeCode
        >>> from occamlit.certificates.trees import Leaf, Split
        >>> TreeCode((4, 4), 2).encode(Split(1, 2, yes=Leaf(1), no=Leaf(0)))
        '11100100'
        """
        if isinstance(tree, Leaf):
            return self.encode_leaf(tree.label)
        root = self.encode_split(tree.column, tree.cut)
        return root + self.encode(tree.yes) + self.encode(tree.no)

    def encode_leaf(self, label: int) -> str:
        """Encode a leaf: 0, then its class.

        Parameters
        ----------
        label : int
            The index of the class.

        Returns
        -------
        str
            The leaf's bits.

        Examples
        --------
        >>> from occamlit.certificates.coding import TreeCode
        >>> TreeCode((4, 4), 2).encode_leaf(1)
        '01'
        """
        return "0" + encode_index(label, self.class_count)

    def encode_split(self, column: int, cut: int) -> str:
        """Encode a split: 1, then its column, then its cut.

        Parameters
        ----------
        column : int
            The index of the column.
        cut : int
            The index of the cut within that column.

        Returns
        -------
        str
            The split's bits, without those of its subtrees.

        Examples
        --------
        >>> from occamlit.certificates.coding import TreeCode
        >>> TreeCode((4, 4), 2).encode_split(1, 2)
        '1110'
        """
        column_bits = encode_index(column, len(self.cut_counts))
        cut_bits = encode_index(cut, self.cut_counts[column])
        return "1" + column_bits + cut_bits

    def decode(self, message: str) -> Tree:
        """Rebuild a tree from its codeword.

        Parameters
        ----------
        message : str
            Exactly one codeword, as a string of 0s and 1s.

        Returns
        -------
        Leaf or Split
            The tree that :meth:`encode` maps to ``message``.

        Raises
        ------
        ValueError
            If ``message`` is not a codeword.

        Examples
        --------
        >>> from occamlit.certificates.coding import TreeCode
        >>> TreeCode((4, 4), 2).decode("11100100")
        Split(column=1, cut=2, yes=Leaf(label=1), no=Leaf(label=0))
        """
        bits = (int(bit, 2) for bit in message)
        try:
            tree = self._decode_subtree(bits)
        except StopIteration:
            raise ValueError("message is truncated: it ends before the tree is complete") from None
        if next(bits, None) is not None:
            raise ValueError("message has trailing bits after a complete tree")
        return tree

    def _decode_subtree(self, bits: Iterator[int]) -> Tree:
        """Consume one tree from the stream ``bits``."""
        if next(bits) == 0:
            return Leaf(decode_index(bits, self.class_count))
        if not self.cut_counts:
            raise ValueError("message contains a split, but the code has no columns")
        column = decode_index(bits, len(self.cut_counts))
        cut = decode_index(bits, self.cut_counts[column])
        yes = self._decode_subtree(bits)
        no = self._decode_subtree(bits)
        return Split(column, cut, yes, no)
