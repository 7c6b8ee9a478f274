"""Array and scalar types shared by the package."""

import numpy as np
from numpy.typing import NDArray

type FloatArray = NDArray[np.float64]
type IntArray = NDArray[np.int64]
type IndexArray = NDArray[np.intp]
type BoolArray = NDArray[np.bool_]
#: A Python float for scalar input, an array otherwise.
type Floats = float | FloatArray
#: A Python int for scalar input, an array otherwise.
type Integers = int | IntArray
#: A closed interval ``(low, high)``.
type Interval = tuple[float, float]
#: Anything that ``numpy.random.default_rng`` accepts.
type Seed = int | np.random.SeedSequence | np.random.Generator | None
