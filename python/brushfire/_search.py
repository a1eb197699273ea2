"""Breadth-first search, shortest paths, and their result."""

import math
import numbers
import warnings
from collections.abc import Hashable
from decimal import Decimal
from typing import Any, Final

import numpy as np
import numpy.typing as npt

from . import _native
from ._arrays import NUMPY, Array, library_of, to_numpy
from ._columns import weight_column
from ._contexts import Tenant
from ._edges import Edges
from ._errors import InputError
from ._graph import Graph, require_graph
from ._labels import Vertices
from ._locks import Guarded

#: The distance of an unreached vertex under `exact=True`: the lowest int64.
UNREACHED: Final = -(2**63)

_LARGEST_EXACT_FLOAT = 2**53


def distance_type(graph: Graph, hops: bool, exact: bool) -> type[np.generic]:
    if exact and graph._real and not hops:
        raise InputError("exact=True needs integer weights, and this graph's are reals")
    return np.int64 if exact else np.float64


def distance_limit(value: float | None) -> int | float | None:
    if value is None:
        return None
    if getattr(value, "ndim", None) == 0:  # such as an item of a CuPy or PyTorch result
        value = value.item()  # type: ignore[attr-defined]
    if not isinstance(value, numbers.Real | Decimal):
        raise TypeError(f"max_distance must be a number, not {value!r}")
    return int(value) if isinstance(value, numbers.Integral) and abs(int(value)) < 2**63 else float(value)


def may_round(graph: Graph) -> bool:
    """Whether a distance could be an integer that no float64 holds."""
    return not graph._real and graph._heaviest * graph.vertices > _LARGEST_EXACT_FLOAT


def warn_if_rounded(distances: Array | float, advice: str = "exact=True keeps them") -> None:
    rounded: Array = (abs(distances) >= _LARGEST_EXACT_FLOAT) & (distances != math.inf)
    if rounded if isinstance(distances, float) else rounded.any():
        warnings.warn(f"distances past 2**53 are rounded; {advice}", RuntimeWarning, stacklevel=3)


class Paths(Tenant, Guarded):
    """What `bfs` or `sssp` found; only they make one. It can be copied and pickled.

    The arrays are copied from the engine when they are first read. They are yours to change, but `distance`
    may then answer from the changed `distances`, and `path` from the changed `parents`.
    """

    __module__ = "brushfire"

    def __init__(
        self,
        graph: Graph,
        context: _native.Context,
        dtype: type[np.generic],
        hops: bool,
        parents: bool,
        limited: bool,
        far_starts: bool = False,
    ) -> None:
        # It keeps no graph, so that a result that has been read holds none of the engine's indexes.
        self._library, self._labels, self._vertex_type = graph._library, graph._labels, graph._vertex_type
        self._vertices = graph.vertices
        self._edges: Edges | None = graph._edges if parents else None
        self._context = context
        self._dtype = dtype
        self._has_parents = parents
        self._may_round = dtype is np.float64 and not hops and (far_starts or may_round(graph))
        self._rounding_checked = False
        # Under negative weights a vertex beyond max_distance keeps its parent, but has no path.
        self._needs_unreached = limited and parents and not hops and graph._prepared.min_weight < 0
        self._make_lock()
        self._distances: Array | None = None
        self._unreached: Array | None = None
        self._parents: Array | None = None
        self._origins: Array | None = None
        self._host_parents: npt.NDArray[Any] | None = None

    @property
    def distances(self) -> Array:
        """The distance of each vertex as float64, `inf` if unreached. Under `exact=True` they are int64."""
        distances = self._copied_distances()
        if self._may_round and not self._rounding_checked:
            warn_if_rounded(distances)
            self._rounding_checked = True
        return self._labels.shaped(distances)

    @property
    def parents(self) -> Array:
        """The index of the vertex before each on its path: a source's own, and -1 if unreached."""
        return self._labels.shaped(self._copied_parents())

    def distance(self, vertex: Hashable) -> float:
        """The distance of one vertex, `inf` if unreached. Under `exact=True` any other is an `int`."""
        number = self._labels.number(vertex)
        with self._lock:
            context = self._context
            value = self._copied_distances()[number].item() if context is None else context.distance(number)
        if value is None or (self._dtype is np.int64 and value == UNREACHED):
            return math.inf
        if self._may_round:
            warn_if_rounded(float(value))
        return int(value) if self._dtype is np.int64 else float(value)

    def path(self, vertex: Hashable) -> list[Any]:
        """The vertices of a shortest path, from its source to this one. It is empty if there is none."""
        return self._labels.spell(self._route(vertex))

    def edges(self, vertex: Hashable) -> list[int]:
        """The edges of `path(vertex)`, as places in `graph.edges()`. Of parallel ones it is the lightest."""
        route = self._route(vertex)
        if self._edges is None:
            raise InputError("a result that was pickled has no graph, so ask for its edges before that")
        return self._edges.along(route)

    def reached(self) -> Array:
        """The indices of the reached vertices, ascending. After a small search it costs what that touched."""
        with self._lock:
            if self._context is not None:
                return self._library.adopt(self._context.reached().astype(self._vertex_type))
        library = library_of(distances := self._copied_distances())
        with library.current():
            return library.cast(library.module.where(distances != self._far)[0], self._vertex_type)

    @property
    def origins(self) -> Array:
        """The index of each vertex's nearest source, at which its path starts, and -1 if it is unreached."""
        library = library_of(parents := self._copied_parents())
        with self._lock, library.current():
            if self._origins is None:
                self._origins = library.cast(self._climb_to_sources(parents), self._vertex_type)
            return self._labels.shaped(self._origins)

    def __getstate__(self) -> dict[str, Any]:
        """A copy must not share the context, which knows of only one tenant."""
        self._move_out()
        return {**vars(self), "_lock": None, "_library": None, "_host_parents": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"_edges": None, "_origins": None, **state})  # older pickles lack these
        self._make_lock()

    def __repr__(self) -> str:
        return f"<brushfire.Paths over {self._vertices} vertices>"

    @property
    def _far(self) -> float:
        return UNREACHED if self._dtype is np.int64 else math.inf

    def _route(self, vertex: Hashable) -> list[int]:
        self._require_parents()
        number = self._labels.number(vertex)
        with self._lock:
            return self._follow_parents(number) if self._context is None else self._context.route(number)

    def _climb_to_sources(self, parents: Array) -> Array:
        """Each pass looks at least twice as far up the tree. It goes in pieces, to take little memory."""
        library = library_of(parents)
        where = library.module.where
        if self._vertex_type is not np.int32:
            parents = library.cast(parents, np.int64)
        above = where((parents < 0) | (parents > self._vertices - 1), -1, parents)
        size = max(self._vertices // 16, 2**16 if library.gpu is None else 2**22)
        pieces = [above[first : first + size] for first in range(0, self._vertices, size)]
        for _ in range(self._vertices.bit_length()):
            climbing = []
            for piece in pieces:
                higher = where(piece < 0, piece, above[library.cast(piece, np.int64)])
                if (higher != piece).any():
                    piece[:] = higher
                    climbing.append(piece)
            pieces = climbing
        if self._needs_unreached:
            self._copied_distances()
            above = where(self._unreached, -1, above)
        return above

    def _require_parents(self) -> None:
        if not self._has_parents:
            raise InputError("this search ran with parents=False")

    def _copied_distances(self) -> Array:
        with self._lock:
            if self._distances is None:
                assert self._context is not None
                distances = self._library.empty((self._vertices,), self._dtype)
                self._context.copy_distances(self._library.lend(distances))
                if self._needs_unreached:
                    self._unreached = distances == self._far
                self._distances = distances
                self._leave_if_copied()
            return self._distances

    def _copied_parents(self) -> Array:
        self._require_parents()
        with self._lock:
            if self._parents is None:
                assert self._context is not None
                parents = self._library.empty((self._vertices,), self._vertex_type)
                self._context.copy_parents(self._library.lend(parents))
                self._parents = parents
                self._leave_if_copied()
            return self._parents

    def _follow_parents(self, number: int) -> list[int]:
        if self._host_parents is None:
            self._host_parents = to_numpy(self._copied_parents()).view(np.uint32)
        parents = self._host_parents
        if parents[number] >= len(parents) or (self._unreached is not None and self._unreached[number]):
            return []
        route = [number]
        while (parent := int(parents[route[-1]])) != route[-1]:
            if parent >= len(parents) or len(route) == len(parents):
                raise InputError("the array of parents was changed, and now leads to no source")
            route.append(parent)
        return route[::-1]

    def _leave_if_copied(self) -> None:
        if self._distances is not None and (self._parents is not None or not self._has_parents):
            self._context = None

    def _move_out(self) -> None:
        with self._lock:
            _ = self._copied_distances(), self._has_parents and self.parents
            self._context = None


def _start_column(starts: Array, sources: int, exact: bool) -> npt.NDArray[Any]:
    column = weight_column(NUMPY, np.atleast_1d(to_numpy(starts)), "the starts")
    assert column is not None
    if len(column) != sources:
        raise InputError(f"there are {sources} sources but {len(column)} starts")
    if exact and column.dtype.kind == "f":
        raise InputError("exact=True needs integer starts, and these are reals")
    return np.asarray(column, np.float64 if column.dtype.kind == "f" else np.int64)


def _search(
    graph: Graph,
    source: Vertices,
    hops: bool,
    target: Vertices | None,
    max_distance: float | None,
    parents: bool,
    deterministic: bool,
    exact: bool,
    starts: Array | None = None,
) -> Paths:
    require_graph(graph)
    dtype = distance_type(graph, hops, exact)
    sources = graph._labels.numbers(source)
    targets = None if target is None else graph._labels.numbers(target)
    limit = distance_limit(max_distance)

    far_starts = False
    if starts is not None:
        starts = _start_column(starts, len(sources), exact)
        far_starts = starts.dtype.kind == "i" and not graph._real and bool((abs(starts) > 2**52).any())

    def job(context: _native.Context) -> Paths:
        context.search(sources, hops, targets, limit, bool(parents), bool(deterministic), starts)
        return Paths(graph, context, dtype, hops, bool(parents), limit is not None, far_starts)

    return graph._run(job)


def bfs(
    graph: Graph,
    source: Vertices,
    *,
    target: Vertices | None = None,
    max_distance: float | None = None,
    parents: bool = True,
    deterministic: bool = False,
    exact: bool = False,
) -> Paths:
    """Breadth-first search: the fewest arcs from the nearest source to each vertex.

    Weights are ignored. The arguments are those of `sssp`.
    """
    return _search(graph, source, True, target, max_distance, parents, deterministic, exact)


def sssp(
    graph: Graph,
    source: Vertices,
    *,
    starts: Array | None = None,
    target: Vertices | None = None,
    max_distance: float | None = None,
    parents: bool = True,
    deterministic: bool = False,
    exact: bool = False,
) -> Paths:
    """Shortest paths: the least total weight from the nearest source to each vertex.

    Args:
        graph: Its weights may be negative.
        source: A vertex, or several.
        starts: The distance at which each source starts, in place of 0. A source may then be nearer to
            another one, and have a parent.
        target: A vertex, or several. Whatever is farther than all of them is left unreached, unless a
            weight is negative or the list is empty.
        max_distance: Whatever is farther is left unreached.
        parents: False saves the time of building the tree, but then there are only distances.
        deterministic: Break ties between parents the same way on every run and backend.
        exact: Give int64 distances, with `UNREACHED` in place of `inf`. The weights must be integers.

    Raises:
        NegativeCycleError: A source reaches a cycle of negative weight.
        InputError: The graph has no such vertex, or a weight is NaN.
    """
    return _search(graph, source, False, target, max_distance, parents, deterministic, exact, starts)
