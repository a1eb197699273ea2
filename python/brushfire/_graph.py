"""A graph, ready for traversals on its backend."""

import os
import re
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from types import EllipsisType
from typing import Any, Literal, NoReturn, TypeAlias, get_args

import numpy as np
import numpy.typing as npt

from . import _convert, _frames, _matrices, _native, _networks, _raster, _save
from ._arrays import NUMPY, Array, is_instance, library_named, library_of
from ._columns import weight_column
from ._contexts import Contexts, Result
from ._edges import Edges, Order
from ._errors import CycleError, InputError, NegativeCycleError
from ._labels import Labels

Backend: TypeAlias = Literal["auto", "gpu", "cpu"]
ArrayLibrary: TypeAlias = Literal["numpy", "cupy", "torch"]


def choice(name: str, value: object, choices: Sequence[object]) -> int:
    """The place of an argument's value among those allowed."""
    if value not in choices:
        raise InputError(f"{name}={value!r} is none of {', '.join(map(repr, choices))}")
    return choices.index(value)


def check_placement(backend: Backend, arrays: ArrayLibrary | None) -> None:
    """Refuses a misspelling before any time goes into the graph."""
    choice("backend", backend, get_args(Backend))
    choice("arrays", arrays, (None, *get_args(ArrayLibrary)))


def _from_object(data: Array, directed: bool | None, weight: str | None, on_host: bool) -> _convert.Converted:
    if callable(weight) or isinstance(weight, bool):
        raise TypeError(f"weight must be the name of an attribute, or None, not {weight!r}")
    if is_instance(data, "networkx", "Graph"):
        return _networks.from_networkx(data, directed, weight)
    if is_instance(data, "igraph", "Graph"):
        return _networks.from_igraph(data, directed, weight)
    if converted := _matrices.from_matrix(
        data, directed is None or bool(directed), weight is not None, on_host
    ):
        return converted
    raise TypeError(
        "a graph is made from a sparse matrix, a square array, or a graph of NetworkX or igraph, not from a "
        f"{type(data).__name__}; see also Graph.from_frame, Graph.from_edges, Graph.from_csr and "
        "brushfire.read"
    )


class Graph:
    """An immutable graph in the memory of a GPU or the host. Any number of threads may share it.

    Args:
        data: A SciPy, CuPy or PyTorch sparse matrix, a square array, or a graph of NetworkX or igraph,
            whose nodes or names become the labels. The entry (i, j) is the arc from i to j. A stored zero of
            a sparse matrix is an arc of weight 0. In a dense one 0, inf and NaN are no arc, but in a masked
            array the mask takes the place of 0. A CuPy or PyTorch CSR is used in place, so it must not change
            while the graph lives.
        directed: False makes each arc go both ways. By default a matrix is directed.
        weight: The attribute of the edges that holds the weights; in NetworkX an edge without it weighs 1.
            None gives every arc of any graph the weight 1.
        backend: "auto" takes the GPU for data that lies on it, or for a graph of 2**24 arcs or more that
            fits. "gpu" raises ResourceError where it cannot.
        arrays: The library of the results, which "cupy" and "torch" leave on the GPU. By default they are of
            the data's library, on the data's device.
        indexes: Whether to build the transpose and the other indexes that speed traversals up. Without them
            the graph is ready sooner, in less memory.
    """

    __module__ = "brushfire"

    def __init__(
        self,
        data: object,
        *,
        directed: bool | None = None,
        weight: str | None = "weight",
        backend: Backend = "auto",
        arrays: ArrayLibrary | None = None,
        indexes: bool = True,
    ) -> None:
        check_placement(backend, arrays)
        if not isinstance(data, _convert.Converted):
            data = _from_object(data, directed, weight, on_host=backend == "cpu")
        if backend == "auto" and (arrays == "cupy" or data.library.gpu is not None):
            backend = "gpu"
        with data.library.current():
            self._prepared = data.rows.prepare(get_args(Backend).index(backend), bool(indexes))
        self._library = data.library if arrays is None else library_named(arrays, self._prepared.gpu)
        self._has_labels = data.labels is not None and not isinstance(data.labels, _raster.Cells)
        self._labels = data.labels or Labels(range(self._prepared.vertices))
        self._directed = data.directed
        self._real = data.rows.real
        self._order = data.order
        self._contexts = Contexts(self._prepared)

    @classmethod
    def from_edges(
        cls,
        sources: Array,
        targets: Array,
        weights: Array | None = None,
        *,
        vertices: int | None = None,
        directed: bool = True,
        backend: Backend = "auto",
        arrays: ArrayLibrary | None = None,
        indexes: bool = True,
    ) -> "Graph":
        """The graph of the edges from `sources[i]` to `targets[i]`. Of parallel edges the lightest counts.

        The columns are lists, or arrays of any library. Those on a GPU never leave it. Ends that are texts
        become labels. `vertices` is by default one more than the largest end, so large ids with gaps need
        `from_frame`. The rest is as for `Graph`.
        """
        check_placement(backend, arrays)
        converted = _convert.from_edges(
            sources, targets, weights, vertices=vertices, directed=bool(directed), on_host=backend == "cpu"
        )
        return cls(converted, backend=backend, arrays=arrays, indexes=indexes)

    @classmethod
    def from_frame(
        cls,
        frame: object,
        source: Hashable | None = None,
        target: Hashable | None = None,
        weight: Hashable | EllipsisType | None = ...,
        *,
        directed: bool | None = None,
        backend: Backend = "auto",
        arrays: ArrayLibrary | None = None,
        indexes: bool = True,
    ) -> "Graph":
        """The graph with an edge for each row of a table. Its ids, in ascending order, become the labels.

        Columns that are not given are chosen by their names, or else are the first three. Of parallel edges
        the lightest counts. `backend`, `arrays` and `indexes` are as for `Graph`.

        Args:
            frame: A pandas, Polars or Arrow table, which may be lazy. The named levels of a pandas index
                count as columns.
            source: The name of the column of the edges' first ends: integers of any size, texts, or any
                other values that can be hashed.
            target: Likewise, of their second ends.
            weight: The name of the column of weights. None gives every edge the weight 1.
            directed: False makes each edge go both ways. By default they are directed, unless a column
                `Type` says `Undirected` in every row.

        Raises:
            InputError: A cell is empty, or several columns could be the weight.
        """
        check_placement(backend, arrays)
        converted = _frames.from_frame(frame, source, target, weight, directed)
        return cls(converted, backend=backend, arrays=arrays, indexes=indexes)

    @classmethod
    def from_csr(
        cls,
        offsets: Array,
        targets: Array,
        weights: Array | None = None,
        *,
        symmetric: bool = False,
        backend: Backend = "auto",
        arrays: ArrayLibrary | None = None,
        indexes: bool = True,
    ) -> "Graph":
        """A view of compressed sparse rows, in host or GPU memory. They must not change while it lives.

        Contiguous arrays are not copied if the offsets have 32 or 64 bits, the targets 32, and the weights
        are int32, int64, float32 or float64. `symmetric` promises that each arc has a mirror of the same
        weight, which saves a transpose. The rest is as for `Graph`.
        """
        check_placement(backend, arrays)
        converted = _convert.from_csr(
            offsets, targets, weights, symmetric=bool(symmetric), on_host=backend == "cpu"
        )
        return cls(converted, backend=backend, arrays=arrays, indexes=indexes)

    @classmethod
    def from_raster(
        cls,
        costs: Array,
        diagonals: bool = True,
        spacing: float | Sequence[float] | None = None,
        *,
        backend: Backend = "auto",
        arrays: ArrayLibrary | None = None,
    ) -> "Graph":
        """The graph of an array's cells, where a step costs the mean of its two cells times its length.

        A cell is a tuple of indices, or its number in C order. Results with an entry for each cell have the
        raster's shape. No arcs are stored, so `bfs`, `sssp`, `distances`, `within` and `nearest` work on it,
        and other calls raise InputError. `backend` and `arrays` are as for `Graph`.

        Args:
            costs: An array of any library, with 2 or 3 dimensions. A cell that is NaN, infinite, negative or
                masked is a wall. Contiguous float32 or float64 is used in place, so it must not change while
                the graph lives.
            diagonals: A cell has 8 or 26 neighbours, and not 4 or 6.
            spacing: The length of a step along each axis, or along all. By default it is 1.
        """
        check_placement(backend, arrays)
        converted = _raster.from_raster(costs, bool(diagonals), spacing, on_host=backend == "cpu")
        return cls(converted, backend=backend, arrays=arrays)

    @property
    def vertices(self) -> int:
        """The number of vertices."""
        return self._prepared.vertices

    @property
    def arcs(self) -> int:
        """The number of arcs. An undirected edge is two, unless it is a loop."""
        return self._prepared.arcs

    @property
    def directed(self) -> bool:
        """False if the graph was given as undirected or symmetric."""
        return self._directed

    @property
    def backend(self) -> Literal["gpu", "cpu"]:
        """Where the traversals run."""
        return "cpu" if self._prepared.gpu is None else "gpu"

    @property
    def backend_reason(self) -> str | None:
        """Why `backend="auto"` took the CPU. None if it did not, or if a backend was named."""
        return self._prepared.backend_reason or None

    @property
    def device(self) -> str:
        """The card's name, or the CPU's thread count."""
        return self._prepared.device

    @property
    def labels(self) -> Sequence[Any] | npt.NDArray[Any] | None:
        """The label of each vertex, in the order of the results' arrays. None if vertices go by number."""
        return self._labels.values if self._has_labels else None

    def index(self, vertex: Hashable) -> int:
        """The place of a vertex in the results' arrays."""
        return self._labels.number(vertex)

    def edges(self) -> tuple[Array, Array, Array]:
        """The source's index, the target's index and the weight of each edge, as new arrays.

        An edge is a position in what the graph was made from: a row of `from_edges` or of a frame, an index
        into the data of a CSR or COO matrix, or a place among the edges of NetworkX or igraph. For any other
        data it is a place in these arrays. Both arcs of an undirected edge are one entry.
        """
        sources, targets, weights = self._edges.columns()
        if weights is None:
            weights = np.ones(len(sources), np.int32)
        weights = weights.astype(np.float64 if self._real and weights.dtype.kind != "f" else weights.dtype)
        adopt = self._library.adopt
        return (
            adopt(sources.astype(self._vertex_type)),
            adopt(targets.astype(self._vertex_type)),
            adopt(weights),
        )

    def reverse(self) -> "Graph":
        """The graph with every arc turned round, and the same edges. It shares this one's memory."""
        if not self._directed:
            return self
        return self._derived(self._as_given.reverse(), self._order, self._real)

    def with_weights(self, weights: Array) -> "Graph":
        """The graph with other weights, which are copied. It shares the rest, and this one stays as it is.

        Args:
            weights: One for each of `edges()`, in a list or an array of any library. `inf` closes an edge to
                the calls that use weights.
        """
        column, order, real = self._lent_weights(weights)
        return self._derived(self._as_given.with_weights(column), order, real)

    def save(self, path: str | os.PathLike[str], *, format: str | None = None) -> None:
        """Writes a file that `read` and the command take. It appears whole or not at all.

        Whatever the format cannot hold draws a warning. A .bfg file and an edge list keep the labels.

        Args:
            path: Its extension tells the format: .bfg, .mtx, .sg or .wsg; any other, such as .csv, is an edge
                list.
            format: "bfg", "mtx", "sg", "wsg" or "edges", whatever the extension.
        """
        labels = self._labels if self._has_labels else None
        _save.save(self._prepared, labels, path, format, directed=self._directed, real=self._real)

    def __repr__(self) -> str:
        if isinstance(self._labels, _raster.Cells):
            return f"<brushfire.Graph: a raster of the shape {self._labels.shape}, on {self.device}>"
        kind = "directed" if self.directed else "undirected"
        return f"<brushfire.Graph: {kind}, {self.vertices} vertices, {self.arcs} arcs, on {self.device}>"

    def __copy__(self) -> "Graph":
        return self

    def __deepcopy__(self, memo: object) -> "Graph":
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a brushfire.Graph cannot be pickled; send its data, and make the graph there")

    @property
    def _vertex_type(self) -> type[np.integer[Any]]:
        """Signed wherever it can be, so that the engine's `kNoVertex` reads as -1."""
        return np.int32 if self.vertices <= 2**31 else np.uint32

    @property
    def _heaviest(self) -> float:
        """The largest magnitude of a weight."""
        return max(self._prepared.max_weight, -self._prepared.min_weight)

    def _lent_weights(self, weights: Array) -> tuple[Array, Order, bool]:
        """A caller's weights as the engine takes them, their order, and whether they are real."""
        library = library_of(weights)
        if library.gpu is None or library.gpu != self._prepared.gpu:
            library = NUMPY
        if (column := weight_column(library, weights)) is None:
            raise TypeError("with_weights needs a weight for each edge, not None")
        column, order = self._order.reweighted(library, column)
        return library.lend(column), order, library.dtype(column).kind == "f"

    @cached_property
    def _edges(self) -> Edges:
        return Edges(_native.EdgeTable(self._prepared, self._directed), self._order)

    @cached_property
    def _edge_positions(self) -> Array | None:
        """The caller's edge for each of the engine's, in the results' library. None if they agree."""
        positions = self._order.callers_positions()
        return None if positions is None else self._library.adopt(positions)

    @cached_property
    def _as_given(self) -> _native.Prepared:
        """A directed graph that happens to be symmetric runs as undirected, which new weights would spoil."""
        return (
            self._prepared.as_directed() if self._directed and not self._prepared.directed else self._prepared
        )

    @property
    def _with_given_edges(self) -> "Graph":
        """The same graph, in which the engine has an edge for each that was given."""
        return self if self._as_given is self._prepared else self._directed_twin

    @cached_property
    def _directed_twin(self) -> "Graph":
        return self._derived(self._as_given, self._order, self._real)

    def _derived(self, prepared: _native.Prepared, order: Order, real: bool) -> "Graph":
        graph = object.__new__(type(self))
        graph._library, graph._directed = self._library, self._directed
        graph._labels, graph._has_labels = self._labels, self._has_labels
        graph._prepared, graph._order, graph._real = prepared, order, real
        graph._contexts = Contexts(prepared)
        return graph

    def _run(self, job: Callable[[_native.Context], Result]) -> Result:
        try:
            return self._contexts.run(job)
        except CycleError as error:
            cycle = self._labels.spell(error.cycle)  # type: ignore[arg-type]
            shown = " -> ".join(map(repr, cycle[:10])) + (" -> ..." if len(cycle) > 10 else "")
            shown += f" -> {cycle[0]!r}"
            if not isinstance(error, NegativeCycleError):
                before, _, after = re.split(r"((?:\d+(?: more)? -> )+\d+)", str(error), maxsplit=1)
                raise CycleError(f"{before}{shown}{after}", cycle) from None
            advice = "".join(str(error).partition("; ")[1:])
            raise NegativeCycleError(f"a cycle has negative weight: {shown}{advice}", cycle) from None


def require_graph(graph: object) -> None:
    if not isinstance(graph, Graph):
        advice = getattr(graph, "_in_place_of_graph", "call Graph(...) on it once")
        raise TypeError(f"expected a brushfire.Graph, not a {type(graph).__name__}; {advice}")
