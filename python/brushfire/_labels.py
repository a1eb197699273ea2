"""Between what the caller calls a vertex and its number."""

import operator
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from numbers import Number
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from ._arrays import NUMPY, Array, to_numpy
from ._columns import vertex_column
from ._errors import InputError, warn

#: One vertex, or several: labels if the graph has them, and otherwise numbers from 0.
Vertices: TypeAlias = Hashable | Iterable[Hashable] | Array

#: They equal 0 and 1, so a mask of the vertices would silently name those two.
_TRUTHS = (bool, np.bool_)


def as_integer(label: object) -> int | None:
    # PyTorch takes any tensor of one item for an integer.
    if isinstance(label, _TRUTHS) or getattr(label, "ndim", 0) != 0:
        return None
    try:
        return operator.index(label)  # type: ignore[arg-type]
    except TypeError:
        return None


def as_integers(labels: Sequence[Any]) -> npt.NDArray[Any] | None:
    """An array of the labels, if all are integers that int64 holds, or all that uint64 does."""
    if not all(isinstance(label, int | np.integer) and not isinstance(label, bool) for label in labels):
        return None
    values = list(map(int, labels))
    low, high = min(values, default=0), max(values, default=0)
    if low >= -(2**63) and high < 2**63:
        return np.array(values, np.int64)
    return np.array(values, np.uint64) if low >= 0 and high < 2**64 else None


class Labels:
    """A label for each vertex: a `range`, an ascending array of integers, or a tuple of anything."""

    def __init__(self, values: range | npt.NDArray[np.integer[Any]] | tuple[Hashable, ...]) -> None:
        self.values = values
        self.are_numbers = isinstance(values, range) and values.start == 0

    @cached_property
    def _numbers(self) -> dict[Hashable, int]:
        return {label: number for number, label in enumerate(self.values)}

    @cached_property
    def _kinds(self) -> set[type]:
        return set(map(type, self.values)) if isinstance(self.values, tuple) else set()

    def _find_object(self, label: Any) -> int | None:  # noqa: ANN401
        if hasattr(label, "__dlpack__") and getattr(label, "ndim", None) == 0:
            label = label.item()
        try:
            number = self._numbers.get(label)
        except TypeError:
            return None
        if number is None or isinstance(label, _TRUTHS) != isinstance(self.values[number], _TRUTHS):
            return None
        return number

    def find(self, label: Any) -> int | None:  # noqa: ANN401
        values = self.values
        if hasattr(label, "as_py"):  # an item of a PyArrow array
            label = label.as_py()
        if isinstance(values, tuple):
            return self._find_object(label)
        if (value := as_integer(label)) is None:
            return None
        if isinstance(values, range):
            return value - values.start if value in values else None
        if len(values) == 0 or not int(values[0]) <= value <= int(values[-1]):
            return None
        number = int(values.searchsorted(values.dtype.type(value)))
        return number if int(values[number]) == value else None

    def number(self, label: object) -> int:
        number = self.find(label)
        if number is not None:
            return number
        if isinstance(self.values, tuple):
            raise InputError(f"the graph has no vertex {label!r}")
        if as_integer(label) is None:
            raise TypeError(f"the graph's vertices are integers, and {label!r} is none")
        span = f"they run from {self.values[0]} to {self.values[-1]}" if len(self.values) else "it is empty"
        raise InputError(f"the graph has no vertex {label}; {span}")

    def numbers(self, vertices: Vertices) -> npt.NDArray[Any]:
        """Where labels are tuples, a tuple is one vertex and not several; and so for any other type."""
        number = self.find(vertices)
        if number is not None:
            return np.array([number], np.uint32)
        if isinstance(vertices, Mapping) and any(isinstance(value, Number) for value in vertices.values()):
            warn(
                "only the keys of a dict name vertices, and its values are ignored; "
                "pass list(...) of it, and to sssp its values as starts="
            )
        if hasattr(vertices, "__dlpack__"):
            array = to_numpy(vertices)
            if self.are_numbers and array.ndim > 0 and array.dtype != object:
                return to_numpy(vertex_column(NUMPY, array, "the vertices", len(self.values)))
            vertices = array.tolist()
        elif isinstance(vertices, Hashable) and any(issubclass(kind, type(vertices)) for kind in self._kinds):
            vertices = [vertices]
        if isinstance(vertices, str | bytes) or not isinstance(vertices, Iterable):
            vertices = [vertices]
        return np.array([self.number(label) for label in vertices], np.uint32)

    def spell(self, numbers: Sequence[int]) -> list[Any]:
        if isinstance(self.values, np.ndarray):
            return [int(self.values[number]) for number in numbers]
        return [self.values[number] for number in numbers]

    def shaped(self, array: Array) -> Array:
        """An array whose last axis has an entry for each vertex, as the caller is to see it."""
        return array
