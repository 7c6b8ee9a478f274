"""The six standard worlds and their families, which meet every assumption of Theorem 3.1."""

from collections.abc import Sequence

from occamlit import risk
from occamlit.families import Steps
from occamlit.worlds.discrete import StripedWorld, regression_stripes, stripes

#: The 0/1 patterns: plateau (simple), shifted (barely complex) and zigzag (complex).
PATTERNS = {
    "plateau": (0, 1, 0),
    "shifted": tuple(int(8 <= i < 17) for i in range(25)),
    "zigzag": tuple(i % 2 for i in range(25)),
}

#: The names that :func:`standard` accepts.
STANDARD = tuple(f"{task} {name}" for task in ("regression", "classification") for name in PATTERNS)


def standard(
    name: str, noise: float = 0.25, cells: Sequence[int] = (3, 25)
) -> tuple[StripedWorld, list[Steps]]:
    """Create a standard world and the step families that the book compares in it.

    Parameters
    ----------
    name : str
        ``"regression"`` or ``"classification"``, a space, and a key of :data:`PATTERNS`.
    noise : float, default 0.25
        The noise amplitude in regression, and the flip probability in classification.
    cells : sequence of int, default (3, 25)
        The number of cells of each family.

    Returns
    -------
    world : StripedWorld
        The world.
    families : list of Steps
        One for each of ``cells``: by default the pair [S, C].

    Examples
    --------
    >>> world, pair = standard("classification shifted")
    >>> pair
    [Steps(3, zero_one), Steps(25, zero_one)]
    """
    if name not in STANDARD:
        raise ValueError(f"name must be one of {', '.join(STANDARD)}; got {name!r}")
    task, pattern = name.split()
    if task == "classification":
        return stripes(PATTERNS[pattern], noise), [Steps(k, risk.zero_one) for k in cells]
    families = [Steps(k, risk.squared, levels=(0, 1)) for k in cells]
    return regression_stripes(PATTERNS[pattern], noise), families
