"""An array of costs as a graph, and its cells as vertices."""

import math
import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _native
from ._arrays import NUMPY, Array, Library, is_instance, library_of, to_numpy
from ._convert import Converted
from ._errors import InputError
from ._labels import Labels, Vertices, as_integer


class Cells(Labels):
    """A cell goes by its number in C order, or by a tuple of its indices."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__(range(math.prod(shape)))
        self.shape = shape

    def find(self, label: Any) -> int | None:  # noqa: ANN401
        if not isinstance(label, tuple) or not label or as_integer(label[0]) is None:
            return super().find(label)
        if len(label) != len(self.shape):
            raise InputError(f"a cell of this raster has {len(self.shape)} indices, and {label} has not")
        number = 0
        for given, extent in zip(label, self.shape, strict=True):
            if (index := as_integer(given)) is None:
                raise TypeError(f"a cell's indices are integers, and {given!r} is none")
            if not 0 <= index < extent:
                raise self._outside(label)
            number = number * extent + index
        return number

    def number(self, label: object) -> int:
        if (number := self.find(label)) is not None:
            return number
        if as_integer(label) is not None:
            raise self._outside(label)
        raise TypeError(f"a cell is an integer or a tuple of integers, and {label!r} is neither")

    def numbers(self, vertices: Vertices) -> npt.NDArray[Any]:
        """Also takes a mask of the raster's shape, and a table with a row of indices for each cell."""
        if isinstance(vertices, tuple) and any(getattr(item, "ndim", 0) > 0 for item in vertices):
            raise TypeError("a tuple of arrays could be read in two ways; pass a mask, or its argwhere()")
        if isinstance(vertices, list) and vertices and isinstance(vertices[0], list | np.ndarray):
            vertices = np.array(vertices)
        if getattr(vertices, "ndim", 0) < 2:
            return super().numbers(vertices)
        array = to_numpy(vertices)
        if array.dtype == bool and array.shape == self.shape:
            return np.flatnonzero(np.ma.filled(array, False)).astype(np.uint32)
        if array.dtype.kind not in "iu" or array.shape[1:] != (len(self.shape),):
            raise InputError(
                f"an array of cells is a mask of the shape {self.shape}, or has a row of {len(self.shape)} "
                f"integers for each; this one is {array.dtype} of the shape {array.shape}"
            )
        if (outside := ((array < 0) | (array >= self.shape)).any(axis=1)).any():
            raise self._outside(tuple(array[outside][0]))
        return np.asarray(np.ravel_multi_index(tuple(array.astype(np.int64).T), self.shape), np.uint32)

    def spell(self, numbers: Sequence[int]) -> list[Any]:
        indices = np.unravel_index(np.array(numbers, np.int64), self.shape)
        return list(zip(*(axis.tolist() for axis in indices), strict=True))

    def shaped(self, array: Array) -> Array:
        return array.reshape(*array.shape[:-1], *self.shape)

    def _outside(self, cell: Any) -> InputError:  # noqa: ANN401
        shown = tuple(map(int, cell)) if isinstance(cell, tuple) else int(cell)
        return InputError(f"the cell {shown} lies outside the raster, whose shape is {self.shape}")


def _cost_array(library: Library, costs: Array) -> Array:
    """Contiguous floats that hold the costs exactly, where any do. A masked cell becomes a wall."""
    array = library.adopt(costs)
    shape, dtype = tuple(array.shape), library.dtype(array)
    # These come before any copy is made.
    if len(shape) not in (2, 3):
        raise InputError(f"a raster has 2 or 3 dimensions, but the shape {shape} has {len(shape)}")
    if math.prod(shape) > _native.MAX_VERTICES:
        raise InputError(f"the shape {shape} has too many cells: the limit is {_native.MAX_VERTICES}")
    if dtype.kind not in "biuf":
        raise TypeError(f"the costs must be integers or reals, not {dtype}")
    floats = library.cast(array, np.float32 if np.can_cast(dtype, np.float32) else np.float64)
    if is_instance(costs, "numpy.ma", "MaskedArray") and np.ma.is_masked(costs):
        return library.cast(np.where(costs.mask, floats.dtype.type(np.nan), floats), floats.dtype)
    return floats


def _lengths(spacing: float | Sequence[float] | None, axes: int) -> list[float]:
    lengths = to_numpy(1 if spacing is None else spacing)
    if lengths.ndim > 1 or not all(isinstance(length, numbers.Real) for length in lengths.flat):
        raise TypeError(f"spacing must be a number, or one for each axis, not {spacing!r}")
    if lengths.ndim == 1 and len(lengths) != axes:
        raise InputError(f"the spacing needs a length for each of the {axes} axes, but has {len(lengths)}")
    return [float(length) for length in np.broadcast_to(lengths, axes)]


def from_raster(
    costs: Array, diagonals: bool, spacing: float | Sequence[float] | None, on_host: bool
) -> Converted:
    owner = library_of(costs)
    library = NUMPY if on_host or owner.gpu is None else owner
    array = _cost_array(library, costs)
    lengths = _lengths(spacing, array.ndim)
    raster = _native.Raster(library.lend(array), diagonals, lengths, library.gpu is not None)
    return Converted(raster, owner if owner.gpu == library.gpu else NUMPY, Cells(tuple(array.shape)), False)
