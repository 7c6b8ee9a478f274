"""How often the checks on a table reject a clean one, and how often they miss a faulty one.

Each design is a distribution of tables. A clean table has i.i.d. rows, which may then be sorted,
and goes through ``tables.prepare``. In a faulty table the class is a fair coin toss for each person
or period, so every model has an expected risk of one half, and a bound below that is false.
"""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from occamlit import certificates, tables

type Design = Callable[[np.random.Generator, int], pd.DataFrame]

CLEAN_SIZES = (30, 60, 150, 400, 1_500, 6_000)
FAULTY_SIZES = (160, 400, 1_600)
CLEAN_TRIALS = 60
FAULTY_TRIALS = 10
TRUE_RISK = 0.5


def draw_correlated(rng: np.random.Generator, n: int, count: int) -> np.ndarray:
    """Draw standard normal columns with one common factor of random strength."""
    correlation = rng.uniform(0, 0.97)
    common, own = rng.normal(size=(n, 1)), rng.normal(size=(n, count))
    return np.sqrt(correlation) * common + np.sqrt(1 - correlation) * own


def draw_rounded(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """Draw one to four measurements, rounded coarsely or finely."""
    scale = rng.choice([2, 10, 50, 1_000])
    return pd.DataFrame(np.round(scale * (5 + draw_correlated(rng, n, rng.integers(1, 5)))))


def draw_derived(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """Draw one rounded measurement, with functions of it."""
    x = np.round(rng.uniform(1, 40, n), rng.integers(2))
    return pd.DataFrame({"x": x, "scaled": 1.8 * x + 32, "log": np.log(x), "square": (x - 20) ** 2})


def draw_combined(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """Draw two or three rounded measurements, with their sum, a ratio and its band."""
    parts = (100 + rng.choice([2, 10]) * draw_correlated(rng, n, rng.integers(2, 4))).round()
    ratio = parts[:, 0] / parts[:, 1] ** 2
    return pd.DataFrame(parts).assign(total=parts.sum(axis=1), ratio=ratio, band=ratio // 0.001)


def draw_heaped(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """Draw one or two measurements, which most people round and some give exactly."""
    values = 170 + 10 * draw_correlated(rng, n, rng.integers(1, 3))
    is_rounded = rng.random((n, 1)) < rng.uniform(0.5, 0.95)
    return pd.DataFrame(np.where(is_rounded, values.round(), values.round(3)))


def draw_zero_inflated(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """Draw amounts that are all zero, or all missing, in a part of the rows."""
    amounts = np.exp(draw_correlated(rng, n, rng.integers(1, 8))).round(2)
    amounts[rng.random(n) < rng.uniform(0.1, 0.8)] = rng.choice([0, np.nan])
    return pd.DataFrame(amounts)


def draw_latent_classes(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """Draw noisy copies of a few binary prototypes."""
    prototypes = rng.random((rng.integers(2, 9), rng.integers(5, 25))) < 0.5
    flips = rng.random((n, prototypes.shape[1])) < rng.uniform(0.02, 0.2)
    return pd.DataFrame(prototypes[rng.integers(len(prototypes), size=n)] ^ flips)


def draw_categories(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """Draw one to six categorical columns with uneven frequencies."""
    sizes = rng.choice([2, 3, 5, 12, 30], rng.integers(1, 7))
    sizes = sizes.clip(max=n // 2)  # the documented limit of compare
    codes = [rng.choice(size, n, p=rng.dirichlet(np.ones(size))) for size in sizes]
    return pd.DataFrame(np.transpose(codes)).map("level {}".format)


def draw_people(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """Draw a survey's columns: an age, a heaped income, a date and a sex."""
    income = rng.lognormal(10, 0.7, n)
    return pd.DataFrame(
        {
            "age": rng.integers(18, 90, n),
            "income": np.where(rng.random(n) < 0.6, income.round(-4), income.round()),
            "date": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=n), "D"),
            "sex": rng.choice(["f", "m"], n),
        }
    ).iloc[:, : rng.integers(1, 5)]


CLEAN_DESIGNS: dict[str, Design] = {
    "continuous": lambda rng, n: pd.DataFrame(draw_correlated(rng, n, rng.integers(1, 12))),
    "rounded": draw_rounded,
    "derived columns": draw_derived,
    "sum and ratio": draw_combined,
    "heaped": draw_heaped,
    "zero-inflated": draw_zero_inflated,
    "ratings": lambda rng, n: pd.DataFrame(
        (3 + draw_correlated(rng, n, rng.integers(2, 15))).round().clip(1, 5)
    ),
    "counts": lambda rng, n: pd.DataFrame(
        rng.poisson(np.exp(rng.uniform(-2, 3) + draw_correlated(rng, n, rng.integers(1, 9))))
    ),
    "rare flags": lambda rng, n: pd.DataFrame(draw_correlated(rng, n, rng.integers(3, 30)) > 1.5),
    "latent classes": draw_latent_classes,
    "categories": draw_categories,
    "one-hot": lambda rng, n: pd.get_dummies(draw_categories(rng, n), dtype=int),
    "survey": draw_people,
}


def draw_clean_table(design: Design, rng: np.random.Generator, n: int) -> pd.DataFrame:
    """Add a target that depends on the first column, and perhaps sort the rows."""
    table = design(rng, n).rename(columns="x{}".format)
    first = table.iloc[:, 0]
    score = first.rank(pct=True).fillna(0) + rng.choice([0, 0.1, 0.3, 3]) * rng.normal(size=n)
    table["target"] = score > score.median() if rng.random() < 0.75 else score
    if table["target"].nunique() < 2:
        return draw_clean_table(design, rng, n)
    key = [None, None, "target", first.name, ["target", first.name], list(table)][rng.integers(6)]
    return table if key is None else table.sort_values(key, kind="stable")


def draw_persons(rng: np.random.Generator, n: int, row_count: int) -> pd.DataFrame:
    """Draw ``row_count`` consecutive copies of each person's measurements and class."""
    measurements = rng.normal(170, 10, size=(n // row_count, rng.integers(2, 6))).round(1)
    persons = pd.DataFrame(measurements).assign(target=rng.integers(2, size=len(measurements)))
    return persons.loc[persons.index.repeat(row_count)]


def draw_visits(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """Draw shuffled visits, at which each measurement has a small error."""
    table = draw_persons(rng, n, rng.choice([3, 5, 8]))
    table.iloc[:, :-1] += rng.normal(scale=0.1, size=table.iloc[:, :-1].shape)
    return table.sample(frac=1, random_state=rng)


def draw_named_visits(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """Draw shuffled visits with the person's name, and a measurement that changes each time."""
    table = draw_persons(rng, n, 8)[["target"]]
    table = table.assign(patient=table.index.map("P{}".format), pulse=rng.normal(size=len(table)))
    return table.sample(frac=1, random_state=rng)


def draw_series(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """Draw random walks, with a class that is tossed again every 20 rows."""
    walks = pd.DataFrame(rng.normal(size=(n, 3)).cumsum(axis=0))
    return walks.assign(target=rng.integers(2, size=n)[np.arange(n) // 20])


def draw_numbered(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """Sort by class, and then number or date the rows with gaps and a few repeats."""
    steps = rng.integers(1, rng.choice([2, 5, 500]), size=n) * (rng.random(n) > 0.03)
    serial = steps.cumsum() * rng.choice([1, 100])
    if rng.random() < 0.5:
        serial = pd.Timestamp("2000-01-01") + pd.to_timedelta(serial, "min")
    return pd.DataFrame({"x": serial, "target": np.sort(rng.integers(2, size=n))})


FAULTY_DESIGNS: dict[str, Design] = {
    "copies": lambda rng, n: draw_persons(rng, n, rng.choice([2, 4, 8])).sample(
        frac=1, random_state=rng
    ),
    "bootstrap": lambda rng, n: draw_persons(rng, n // 4, 1).sample(
        n, replace=True, random_state=rng
    ),
    "visits": draw_visits,
    "named visits": draw_named_visits,
    "time series": draw_series,
    "numbered after sorting": draw_numbered,
}


def is_rejected(table: pd.DataFrame) -> bool:
    """Return whether ``tables.prepare`` rejects the table."""
    try:
        tables.prepare(table, "target")
    except ValueError:
        return True
    return False


def has_false_bound(table: pd.DataFrame) -> bool:
    """Return whether a faulty table gets a bound below the true risk from either certificate."""
    X, y = table.drop(columns="target"), table["target"]
    procedures = (certificates.certify, certificates.certify_estimator)
    return not is_rejected(table) and any(f(X, y).bound < TRUE_RISK for f in procedures)


def run_benchmarks() -> Iterator[tuple[str, str, str, str]]:
    """Report each design's rate, and the rate over all the clean designs."""
    rng = np.random.default_rng(0)
    total_count = 0
    sizes = CLEAN_SIZES * CLEAN_TRIALS
    for name, design in CLEAN_DESIGNS.items():
        count = sum(is_rejected(draw_clean_table(design, rng, n)) for n in sizes)
        total_count += count
        yield f"Clean tables rejected, {name}", f"{count} of {len(sizes)}", "", ""
    table_count = len(sizes) * len(CLEAN_DESIGNS)
    yield "Clean tables rejected", f"{total_count} of {table_count:,}", "", "goal: under 1 in 100"

    sizes = FAULTY_SIZES * FAULTY_TRIALS
    for name, design in FAULTY_DESIGNS.items():
        count = sum(has_false_bound(design(rng, n)) for n in sizes)
        yield f"False certificates, {name}", f"{count} of {len(sizes)}", "", "goal: none"
