"""`scipy.sparse.csgraph` with its shortest paths and components computed by Brushfire.

`dijkstra`, `bellman_ford`, `johnson`, `shortest_path` and `connected_components` take SciPy's arguments and
give SciPy's results. Every other name is SciPy's own, so one import changes a script over.

Examples:
    >>> from brushfire import csgraph
    >>> csgraph.dijkstra([[0, 2], [0, 0]], indices=0).tolist()
    [0.0, 2.0]

Each also takes `backend="auto"`, `"gpu"` or `"cpu"`. Among equally short paths the predecessors are the
same on every run and backend, and under positive weights those of SciPy 1.17's `dijkstra`.
"""

import contextlib
import math
import warnings
from typing import Any, TypeAlias, get_args

import numpy as np
import numpy.typing as npt
import scipy.sparse
import scipy.sparse.csgraph
from scipy.sparse.csgraph import NegativeCycleError

from . import _errors, _matrices, _native, _numbering
from ._arrays import NUMPY, Array
from ._columns import target_column
from ._graph import Backend, choice

_Matrix: TypeAlias = Any
#: The distances; or a tuple of those, the predecessors and, under `min_only`, the nearest sources.
_Results: TypeAlias = Any

_BACKENDS = get_args(Backend)
_NO_PREDECESSOR = -9999
#: A thread searches so many arcs in the time that a GPU takes to start.
_GPU_WORK_FOR_EACH_THREAD = 2**25
#: From this many searches on, the graph's indexes save more time than they take.
_SEARCHES_TO_REPAY_INDEXES = 5
#: With more vertices than this and under two arcs for each, SciPy finds weak components as soon or sooner.
_MOST_VERTICES_OF_A_THIN_GRAPH = 2000

__all__ = [
    "NegativeCycleError",
    "bellman_ford",
    "connected_components",
    "dijkstra",
    "johnson",
    "shortest_path",
]
__all__ += [name for name in scipy.sparse.csgraph.__all__ if name not in __all__]


def __dir__() -> list[str]:
    return __all__ + [name for name in globals() if name.startswith("__")]


def __getattr__(name: str) -> Any:  # noqa: ANN401
    if name in __all__:
        return getattr(scipy.sparse.csgraph, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


class _NegativeCycleError(_errors.NegativeCycleError, NegativeCycleError):  # type: ignore[misc]
    """Caught as Brushfire's error or as SciPy's."""


def _as_csr(csgraph: _Matrix) -> _Matrix:
    if (
        type(csgraph) in (scipy.sparse.csr_array, scipy.sparse.csr_matrix)
        and csgraph.data.dtype == np.float64
    ):
        _matrices.order_of(csgraph)
        return csgraph
    if hasattr(csgraph, "to_scipy_sparse"):  # pydata/sparse
        csgraph = csgraph.to_scipy_sparse()
    if np.ma.isMaskedArray(csgraph):
        csgraph = scipy.sparse.csgraph.csgraph_from_masked(csgraph)
    elif not scipy.sparse.issparse(csgraph):
        csgraph = scipy.sparse.csgraph.csgraph_from_dense(csgraph)
    _matrices.order_of(csgraph)
    csr = _matrices.scipy_csr(csgraph, copy=False)
    # Changing the type sums repeated entries, so SciPy's functions do too, unless they are doubles.
    return csr if csr.dtype == np.float64 or csr.has_canonical_format else csr.astype(np.float64)


def _rows_of(csr: _Matrix) -> tuple[Array, Array]:
    offsets = np.ascontiguousarray(csr.indptr)
    targets = np.ascontiguousarray(csr.indices[: offsets[-1]])
    return offsets, targets if targets.itemsize == 4 else target_column(NUMPY, targets, csr.shape[0])


def _sources_of(indices: Array | None, vertices: int) -> tuple[npt.NDArray[np.uint32], tuple[int, ...]]:
    """The sources in a row, and the shape in which they were given."""
    if type(indices) is int and 0 <= indices < vertices:
        return np.array((indices,), np.uint32), ()
    if indices is None:
        return np.arange(vertices, dtype=np.uint32), (vertices,)
    chosen = np.asarray(indices, dtype=np.int64)
    if chosen.size > 0 and (chosen.min() < -vertices or chosen.max() >= vertices):
        raise _errors.InputError("indices out of range 0...N")
    return (chosen.reshape(-1) % max(vertices, 1)).astype(np.uint32), chosen.shape


class _Solver:
    """One call's graph and sources. Most calls are small, so it prepares nothing until it must."""

    def __init__(
        self,
        csgraph: _Matrix,
        directed: bool,
        indices: Array | None,
        unweighted: bool,
        backend: Backend,
        limit: float = math.inf,
        min_only: bool = False,
    ) -> None:
        if backend not in _BACKENDS:
            choice("backend", backend, _BACKENDS)
        csr = _as_csr(csgraph)
        self.vertices = int(csr.shape[0])
        self.sources, shape = _sources_of(indices, self.vertices)
        self.shape = (self.vertices,) if min_only else (*shape, self.vertices)
        self.directed, self.hops, self.min_only = bool(directed), bool(unweighted), bool(min_only)
        self.backend, self.limit, self._radius = backend, limit, None if limit == math.inf else limit
        arcs = csr.indptr[-1]
        self.offsets, self.targets = _rows_of(csr)
        self._weigh(None if self.hops else np.ascontiguousarray(csr.data[:arcs], np.float64))

    def _weigh(self, weights: Array | None) -> None:
        self.weights = weights
        self.given = _native.HostRows(self.offsets, self.targets, weights, False)
        self.lightest = _native.lightest_weight(self.given)
        self._both_ways: _native.HostRows | None = None
        self._context: _native.Context | None = None

    @property
    def rows(self) -> _native.HostRows:
        if not self.directed and self._both_ways is None:
            self._both_ways = _native.both_ways(self.given)
        return self._both_ways or self.given

    @property
    def context(self) -> _native.Context:
        if self._context is None:
            if self.weights is not None and np.isnan(self.weights.sum()):  # to SciPy a NaN is no arc
                self._weigh(np.where(np.isnan(self.weights), math.inf, self.weights))
            searches = 1 if self.min_only else len(self.sources)
            indexes = searches >= _SEARCHES_TO_REPAY_INDEXES
            rows = self.given.tuned() if indexes or not self.directed else self.given
            if rows.directed and not self.directed:
                rows = self.rows.tuned()
            self._context = self._start(rows, self.backend, indexes, searches * len(self.targets))
        return self._context

    def _start(self, rows: _native.HostRows, backend: Backend, indexes: bool, work: int) -> _native.Context:
        if backend == "auto":
            if work >= _GPU_WORK_FOR_EACH_THREAD * _native.threads():
                with contextlib.suppress(_errors.ResourceError):
                    return self._start(rows, "gpu", indexes, work)
            backend = "cpu"
        return _native.Context(rows.prepare(_BACKENDS.index(backend), indexes, self.hops, not self.hops))

    def solve(self, predecessors: bool, by_johnson: bool = False) -> _Results:
        try:
            if by_johnson and self.lightest < 0:
                return self._solve_reweighted(predecessors)
            return self._solve(predecessors)
        except _errors.NegativeCycleError as error:
            message = f"Negative cycle detected on node {error.cycle[0]}"
            raise _NegativeCycleError(message, error.cycle) from None

    def _solve_reweighted(self, predecessors: bool) -> _Results:
        """One search from all vertices finds any negative cycle, or potentials that lift every weight."""
        assert self.weights is not None
        potentials = np.empty(self.vertices)
        self._search(np.arange(self.vertices, dtype=np.uint32), potentials)
        if len(self.sources) < 2:
            return self._solve(predecessors)
        shifts = np.repeat(potentials, np.diff(self.offsets)) - potentials[self.targets]
        self._weigh(np.maximum(self.weights + shifts, 0))
        results = self._solve(predecessors)
        table = (results[0] if predecessors else results).reshape(-1, self.vertices)
        table += potentials
        table -= potentials[self.sources, None]
        return results

    def _solve(self, predecessors: bool) -> _Results:
        distances = np.empty(self.shape)
        if not predecessors:
            self._fill(distances)
            return distances
        trees = np.empty(self.shape, np.int32)
        if self.lightest < 0:
            self._fill_with_engines_trees(distances, trees)
        else:
            self._fill(distances)
            _native.find_predecessors(self.rows, self.sources, self.min_only, distances, trees)
        if not self.min_only:
            return distances, trees
        origins = np.empty_like(trees)
        _native.find_origins(distances, trees, origins)
        return distances, trees, origins

    def _fill(self, distances: Array) -> None:
        plain = self.lightest >= 0 and self.backend != "gpu"
        if plain and _native.search_unprepared(self.rows, self.sources, self.min_only, self.limit, distances):
            return
        if self.min_only:
            self._search(self.sources, distances)
        else:
            self.context.table(self.sources, None, distances, self.hops, self._radius)

    def _search(self, sources: Array, distances: Array, parents: Array | None = None) -> None:
        self.context.search(sources, self.hops, None, self._radius, parents is not None, True, None)
        self.context.copy_distances(distances)
        if parents is not None:
            self.context.copy_parents(parents)

    def _fill_with_engines_trees(self, distances: Array, trees: Array) -> None:
        groups = self.sources[None] if self.min_only else self.sources[:, None]
        rows = distances.reshape(-1, self.vertices), trees.reshape(-1, self.vertices)
        for sources, row, tree in zip(groups, *rows, strict=True):
            self._search(sources, row, tree)
            tree[sources[tree[sources] == sources]] = _NO_PREDECESSOR
            np.putmask(tree, row == math.inf, _NO_PREDECESSOR)


def dijkstra(
    csgraph: _Matrix,
    directed: bool = True,
    indices: npt.ArrayLike | None = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
    limit: float = math.inf,
    min_only: bool = False,
    *,
    backend: Backend = "auto",
) -> _Results:
    """Shortest paths from `indices`, as `scipy.sparse.csgraph.dijkstra` gives them.

    Negative weights draw a warning, as in SciPy, but are then handled as by `bellman_ford`.
    """
    if not (limit := float(limit)) >= 0:
        raise _errors.InputError("limit must be >= 0")
    solver = _Solver(csgraph, directed, indices, unweighted, backend, limit, min_only)
    if solver.lightest < 0:
        warnings.warn("Graph has negative weights: dijkstra works as bellman_ford does.", stacklevel=2)
    return solver.solve(return_predecessors)


def bellman_ford(
    csgraph: _Matrix,
    directed: bool = True,
    indices: npt.ArrayLike | None = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
    *,
    backend: Backend = "auto",
) -> _Results:
    """Shortest paths under weights of any sign, as `scipy.sparse.csgraph.bellman_ford` gives them.

    Raises NegativeCycleError if one of `indices` reaches a cycle of negative weight.
    """
    return _Solver(csgraph, directed, indices, unweighted, backend).solve(return_predecessors)


def johnson(
    csgraph: _Matrix,
    directed: bool = True,
    indices: npt.ArrayLike | None = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
    *,
    backend: Backend = "auto",
) -> _Results:
    """Shortest paths under weights of any sign, as `scipy.sparse.csgraph.johnson` gives them.

    Raises NegativeCycleError if the graph has a cycle of negative weight anywhere.
    """
    solver = _Solver(csgraph, directed, indices, unweighted, backend)
    return solver.solve(return_predecessors, by_johnson=True)


def shortest_path(
    csgraph: _Matrix,
    method: str = "auto",
    directed: bool = True,
    return_predecessors: bool = False,
    unweighted: bool = False,
    overwrite: bool = False,
    indices: npt.ArrayLike | None = None,
    *,
    backend: Backend = "auto",
) -> _Results:
    """Shortest paths, as `scipy.sparse.csgraph.shortest_path` gives them.

    One engine serves every `method`, which so decides only what is refused. The input is never overwritten.
    """
    solvers = {"auto": johnson, "FW": johnson, "J": johnson, "D": dijkstra, "BF": bellman_ford}
    if method not in solvers:
        raise _errors.InputError(f"unrecognized method '{method}'")
    if method == "FW" and indices is not None:
        raise _errors.InputError("Cannot specify indices with method == 'FW'.")
    solver: Any = solvers[method]
    return solver(csgraph, directed, indices, return_predecessors, unweighted, backend=backend)


def connected_components(
    csgraph: _Matrix,
    directed: bool = True,
    connection: str = "weak",
    return_labels: bool = True,
    *,
    backend: Backend = "auto",
) -> _Results:
    """The number of components and each vertex's, as `scipy.sparse.csgraph.connected_components` gives them.

    Under "auto" SciPy's own code finds strong components, as its one pass ends before a graph is prepared.
    On a named backend they are numbered so that no arc leads to a higher number, but maybe not as by SciPy.
    """
    if (kind := connection.lower()) not in ("weak", "strong"):
        raise _errors.InputError("connection must be 'weak' or 'strong'")
    strong = kind == "strong" and bool(directed)
    if strong and backend == "auto":
        return scipy.sparse.csgraph.connected_components(csgraph, True, kind, return_labels)
    place = choice("backend", "cpu" if backend == "auto" else backend, _BACKENDS)
    csr = _as_csr(csgraph)
    vertices, arcs = csr.shape[0], csr.indptr[-1]
    if backend == "auto" and vertices > max(_MOST_VERTICES_OF_A_THIN_GRAPH, arcs // 2):
        return scipy.sparse.csgraph.connected_components(csr, False, kind, return_labels)
    offsets, targets = _rows_of(csr)
    prepared = _native.HostRows(offsets, targets, None, False).prepare(place, False, True, False)
    labels = np.empty(vertices, np.int32)
    count, _ = _native.Context(prepared).components(labels, strong)
    if not return_labels:
        return count
    if count > 1 and strong:
        return count, _numbering.sinks_first(labels, offsets, targets)
    return count, _numbering.in_order_of_vertices(labels) if count > 1 else labels
