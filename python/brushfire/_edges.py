"""Between the caller's edges and the engine's.

An edge is a position in what a graph was made from. The engine keeps that for `from_edges` on the host and
for a CSR. Other data is sorted or summed before the engine sees it, and an `Order` remembers how.
"""

import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from . import _native
from ._arrays import Array, Library, to_numpy
from ._errors import InputError

#: The sources, the targets, and the weights or None.
Columns: TypeAlias = tuple[npt.NDArray[Any], npt.NDArray[Any], npt.NDArray[Any] | None]


def _check_count(weights: Array, edges: int) -> None:
    if len(weights) != edges:
        raise InputError(f"{len(weights)} weights do not match {edges} edges")


class Order:
    """The engine's edges are the caller's."""

    def callers_columns(self, columns: Columns) -> Columns:
        return columns

    def callers_edges(self, edges: list[int]) -> list[int]:
        return edges

    def callers_positions(self) -> Array | None:
        """`callers_edges` of all the engine's edges, or None if it changes none."""
        return None

    def callers_values(self, values: npt.NDArray[Any]) -> npt.NDArray[Any]:
        """From a value for each of the engine's edges."""
        return values

    def reweighted(self, library: Library, weights: Array) -> tuple[Array, "Order"]:
        """The engine's weights, in the same library, and the order of the graph that has them."""
        return weights, self


class Sorted(Order):
    """The engine's edges are the caller's, sorted on a GPU. It lists an undirected one from its lower end."""

    def __init__(self, positions: Array, descending: Array | None) -> None:
        self._positions = positions  # the caller's, of each of the engine's edges
        self._descending = descending  # whether the caller gave it from its higher end

    def callers_columns(self, columns: Columns) -> Columns:
        sources, targets, weights = columns
        if self._descending is not None:
            turned = to_numpy(self._descending)
            sources, targets = np.where(turned, targets, sources), np.where(turned, sources, targets)
        places = np.empty(len(sources), np.int64)
        places[to_numpy(self._positions)] = np.arange(len(sources))
        return sources[places], targets[places], None if weights is None else weights[places]

    def callers_edges(self, edges: list[int]) -> list[int]:
        return list(self._positions[edges].tolist()) if edges else []

    def callers_positions(self) -> Array | None:
        return self._positions

    def callers_values(self, values: npt.NDArray[Any]) -> npt.NDArray[Any]:
        placed = np.empty_like(values)
        placed[to_numpy(self._positions)] = values
        return placed

    def reweighted(self, library: Library, weights: Array) -> tuple[Array, Order]:
        _check_count(weights, len(self._positions))
        with library.current():
            return weights[library.adopt(self._positions)], self


class _Places:
    """Where the stored entries of a sparse matrix go once they are sorted and summed."""

    def __init__(self, rows: Array, columns: Array) -> None:
        self._rows, self._columns = rows, columns

    @cached_property
    def found(self) -> tuple[npt.NDArray[Any], npt.NDArray[Any]]:
        """The first entry of each edge, and the edge of each entry."""
        rows, columns = (to_numpy(ends).astype(np.uint64) for ends in (self._rows, self._columns))
        return np.unique(rows << np.uint64(32) | columns, return_index=True, return_inverse=True)[1:]


class Summed(Order):
    """The caller's edges are a sparse matrix's stored entries, which were brought to a CSR.

    The arrays must be copies. `values` is needed only if entries are repeated.
    """

    def __init__(self, rows: Array, columns: Array, values: Array | None, then: Order) -> None:
        self._places, self._values = _Places(rows, columns), values
        self._then = then  # from the CSR's edges to the engine's

    def callers_columns(self, columns: Columns) -> Columns:
        sources, targets, weights = self._then.callers_columns(columns)
        edges = self._places.found[1]
        if weights is not None:
            weights = weights[edges] if self._values is None else to_numpy(self._values)
        return sources[edges], targets[edges], weights

    def callers_edges(self, edges: list[int]) -> list[int]:
        return list(self._places.found[0][self._then.callers_edges(edges)].tolist())

    def callers_positions(self) -> Array | None:
        firsts, then = self._places.found[0], self._then.callers_positions()
        return firsts if then is None else firsts[to_numpy(then)]

    def callers_values(self, values: npt.NDArray[Any]) -> npt.NDArray[Any]:
        """Repeated entries are parts of one arc's weight, so what passes the arc passes each."""
        placed: npt.NDArray[Any] = self._then.callers_values(values)[self._places.found[1]]
        return placed

    def reweighted(self, library: Library, weights: Array) -> tuple[Array, Order]:
        summed, order = self._summed(library, weights)
        return self._then.reweighted(library, summed)[0], order

    def _summed(self, library: Library, weights: Array) -> tuple[Array, Order]:
        firsts, edges = self._places.found
        _check_count(weights, len(edges))
        if len(firsts) == len(edges):
            with library.current():
                return weights[library.adopt(firsts)], self
        order = copy.copy(self)
        order._values = values = np.array(to_numpy(weights))
        sums = np.bincount(edges, values, len(firsts))
        if values.dtype.kind == "f":
            return library.adopt(sums), order
        if np.abs(sums).max() >= 2**63:
            raise InputError("repeated entries sum past 63 bits; scale them down, or store them as reals")
        exact = np.zeros(len(firsts), np.int64)
        np.add.at(exact, edges, values)
        return library.adopt(exact), order


@dataclass(frozen=True)
class Edges:
    """What a graph and its results know of its edges. A pickle of it is None, since it holds the rows."""

    table: _native.EdgeTable
    order: Order

    def columns(self) -> Columns:
        return self.order.callers_columns(self.table.columns())

    def along(self, route: list[int]) -> list[int]:
        return self.order.callers_edges(self.table.along(route))

    def __deepcopy__(self, memo: object) -> "Edges":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return {}.get, (None,)
