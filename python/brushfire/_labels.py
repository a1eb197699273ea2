"""Between what the caller calls a vertex and its number."""

import operator
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from ._arrays import NUMPY, Array, to_numpy
from ._columns import vertex_column
from ._errors import InputError

#: One vertex, or several: labels if the graph has them, and otherwise numbers from 0.
Vertices: TypeAlias = Hashable | Iterable[Hashable] | Array


class Labels:
    """A label for each vertex: a `range`, an ascending array of integers, or a list of anything."""

    def __init__(self, values: range | npt.NDArray[np.integer[Any]] | list[Hashable]) -> None:
        self.values = values
        self.are_numbers = isinstance(values, range) and values.start == 0

    @cached_property
    def _numbers(self) -> dict[Hashable, int]:
        return {label: number for number, label in enumerate(self.values)}

    def find(self, label: object) -> int | None:
        values = self.values
        try:
            if isinstance(values, list):
                return self._numbers.get(label)
            if getattr(label, "ndim", 0) != 0:  # PyTorch takes any tensor of one item for an integer
                return None
            value = operator.index(label)  # type: ignore[arg-type]
        except TypeError:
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
        if isinstance(self.values, list):
            raise InputError(f"the graph has no vertex {label!r}")
        if not hasattr(label, "__index__"):
            raise TypeError(f"the graph's vertices are integers, and {label!r} is none")
        span = f"they run from {self.values[0]} to {self.values[-1]}" if len(self.values) else "it is empty"
        raise InputError(f"the graph has no vertex {label}; {span}")

    def numbers(self, vertices: Vertices) -> npt.NDArray[Any]:
        """A label wins over a sequence, so that a tuple can name a vertex."""
        number = self.find(vertices)
        if number is not None:
            return np.array([number], np.uint32)
        if hasattr(vertices, "__dlpack__"):
            array = to_numpy(vertices)
            if self.are_numbers and array.ndim > 0:
                return to_numpy(vertex_column(NUMPY, array, "the vertices", len(self.values)))
            vertices = array.tolist()
        if isinstance(vertices, str | bytes) or not isinstance(vertices, Iterable):
            vertices = [vertices]
        return np.array([self.number(label) for label in vertices], np.uint32)

    def spell(self, numbers: Sequence[int]) -> list[Any]:
        if isinstance(self.values, np.ndarray):
            return [int(self.values[number]) for number in numbers]
        return [self.values[number] for number in numbers]
