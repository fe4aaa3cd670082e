"""Array types.

Points are (x, y) with y down, as in pygame and Pillow, and a positive angle turns clockwise on screen.
Image arrays and grid cells are (row, column).
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Complexes: TypeAlias = NDArray[np.complexfloating[Any, Any]]
