"""A graph, ready for traversals on its backend."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Literal, NoReturn, TypeAlias, get_args

import numpy as np
import numpy.typing as npt

from . import _convert, _native
from ._arrays import Array, library_named
from ._contexts import Contexts, Result
from ._errors import InputError, NegativeCycleError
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


class Graph:
    """An immutable graph in the memory of a GPU or the host. Any number of threads may share it.

    Args:
        data: A SciPy, CuPy or PyTorch sparse matrix, a square array, or a NetworkX graph, whose nodes
            become the labels. The entry (i, j) is the arc from i to j. A stored zero of a sparse matrix is an
            arc of weight 0, and 0 or inf in a dense one is no arc. A CuPy or PyTorch CSR is used in place, so
            it must not change while the graph lives.
        directed: False makes each arc go both ways. By default a matrix is directed.
        weight: The NetworkX attribute that holds the weights; an edge without it weighs 1. None gives every
            arc of any graph the weight 1.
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
            data = _convert.from_object(data, directed=directed, weight=weight, on_host=backend == "cpu")
        if backend == "auto" and (arrays == "cupy" or data.library.gpu is not None):
            backend = "gpu"
        with data.library.current():
            self._prepared = data.rows.prepare(get_args(Backend).index(backend), bool(indexes))
        self._library = data.library if arrays is None else library_named(arrays, self._prepared.gpu)
        self._has_labels = data.labels is not None
        self._labels = data.labels or Labels(range(self._prepared.vertices))
        self._directed = data.directed
        self._real = data.rows.real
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
        become labels. `vertices` is by default one more than the largest end. The rest is as for `Graph`.
        """
        check_placement(backend, arrays)
        converted = _convert.from_edges(
            sources, targets, weights, vertices=vertices, directed=bool(directed), on_host=backend == "cpu"
        )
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

    def __repr__(self) -> str:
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

    def _run(self, job: Callable[[_native.Context], Result]) -> Result:
        try:
            return self._contexts.run(job)
        except NegativeCycleError as error:
            cycle = self._labels.spell(error.cycle)  # type: ignore[arg-type]
            shown = " -> ".join(map(repr, cycle[:10])) + (" -> ..." if len(cycle) > 10 else "")
            raise NegativeCycleError(f"a cycle has negative weight: {shown} -> {cycle[0]!r}", cycle) from None


def require_graph(graph: object) -> None:
    if not isinstance(graph, Graph):
        raise TypeError(
            f"expected a brushfire.Graph, not a {type(graph).__name__}; call Graph(...) on it once"
        )
