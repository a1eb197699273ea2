"""Shortest paths on a road map without a search."""

import math
import os
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, Literal, NoReturn, cast

import numpy as np

from . import _native
from ._analyses import distances
from ._arrays import Array
from ._contexts import Result
from ._convert import Converted
from ._edges import Order
from ._errors import warn
from ._graph import ArrayLibrary, Backend, Graph, check_placement, require_graph
from ._labels import Labels, Vertices
from ._read import labels_of
from ._save import ids_of
from ._search import distance_type, may_round, warn_if_rounded


class _Indexed(Graph):
    """A graph whose tables come from an index. `_prepared` has only the index's first weights."""

    def __init__(self, graph: Graph, index: _native.Index, order: Order, real: bool) -> None:
        vars(self).update(vars(graph._derived(graph._as_given, order, real)))
        self.native = index

    @property
    def _heaviest(self) -> float:
        return self.native.heaviest

    def _run(self, job: Callable[[_native.Context], Result]) -> Result:
        return job(cast("_native.Context", self.native))


class RouteIndex:
    """A contraction hierarchy, which answers queries on a road map far faster than a search.

    Building it takes seconds, and new weights take milliseconds. It is immutable, and threads may share it.
    `nearest`, `within` and `accessibility` take it in place of the graph. Real distances may differ from a
    search's by rounding.

    Args:
        graph: No weight may be negative. The index has its backend, its labels and its library of results.
        progress: Called now and then during the build, with the work done and its total.

    Raises:
        InputError: The graph has no small separators, as a road map has, so search it plainly.
        ResourceError: METIS is not installed.
    """

    __module__ = "brushfire"
    _in_place_of_graph = "use the index's own methods, such as distances() and path(), or pass its graph"

    def __init__(self, graph: Graph, *, progress: Callable[[int, int], object] | None = None) -> None:
        require_graph(graph)
        self._graph = _Indexed(
            graph, _native.Index(graph._as_given, None, progress), graph._order, graph._real
        )

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], *, backend: Backend = "auto", arrays: ArrayLibrary | None = None
    ) -> "RouteIndex":
        """Reads what `save` or `brushfire index` wrote. It needs neither the graph nor METIS.

        `backend` and `arrays` are as for `Graph`.

        Raises:
            InputError: The file is no index, or is damaged.
            OSError: It cannot be opened.
        """
        check_placement(backend, arrays)
        given = Path(path)
        given.open("rb").close()
        loaded, order = _native.load_index(
            os.fsencode(given.absolute())
        )  # to the loaders "-" is standard input
        labels = labels_of(loaded, None)
        if (
            labels is not None
            and isinstance(ids := labels.values, np.ndarray)
            and (ids[1:] <= ids[:-1]).any()
        ):
            labels = Labels(tuple(ids.tolist()))
        rows = loaded.rows
        graph = Graph(Converted(rows, labels=labels, directed=rows.directed), backend=backend, arrays=arrays)
        return cls._of(
            _Indexed(graph, _native.Index(graph._prepared, order, None), graph._order, graph._real)
        )

    @property
    def vertices(self) -> int:
        """The number of vertices."""
        return self._graph.vertices

    @property
    def labels(self) -> Any:  # noqa: ANN401
        """The graph's labels, or None."""
        return self._graph.labels

    @property
    def backend(self) -> Literal["gpu", "cpu"]:
        """Where new weights, tables and lists of pairs run. A single pair always runs on the CPU."""
        return self._graph.backend

    @property
    def nbytes(self) -> int:
        """The memory that it takes beside the graph."""
        return self._graph.native.size

    def distance(self, source: Hashable, target: Hashable, *, exact: bool = False) -> float:
        """The distance of one pair, `inf` if there is no path. Under `exact=True` any other is an `int`."""
        graph = self._graph
        distance_type(graph, False, exact)
        value = graph.native.distance(graph.index(source), graph.index(target))
        if value is None:
            return math.inf
        if not exact and may_round(graph):
            warn_if_rounded(float(value))
        return value if exact else float(value)

    def path(self, source: Hashable, target: Hashable) -> list[Any]:
        """The vertices of a shortest path. It is empty if there is none."""
        graph = self._graph
        return graph._labels.spell(graph.native.route(graph.index(source), graph.index(target)))

    def edges(self, source: Hashable, target: Hashable) -> list[int]:
        """The edges of that path, as places in `graph.edges()`. Of parallel ones it is the lightest."""
        graph = self._graph
        return graph._order.callers_edges(graph.native.edges(graph.index(source), graph.index(target)))

    def distances(
        self,
        sources: Vertices | None = None,
        targets: Vertices | None = None,
        *,
        paired: bool = False,
        max_distance: float | None = None,
        exact: bool = False,
    ) -> Array:
        """A table, or under `paired=True` a distance for each pair. All is as for `brushfire.distances`."""
        return distances(self._graph, sources, targets, paired=paired, max_distance=max_distance, exact=exact)

    def with_weights(self, weights: Array) -> "RouteIndex":
        """The index under other weights, which are copied. It shares the rest, and this one stays as it is.

        Args:
            weights: One for each of `graph.edges()`, in a list or any array. `inf` closes an edge.
        """
        graph = self._graph
        column, order, real = graph._lent_weights(weights)
        return self._of(_Indexed(graph, graph.native.with_weights(column), order, real))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the index with its graph and weights. The file appears whole or not at all.

        Labels that are neither integers nor texts become texts, with a warning.
        """
        graph, given = self._graph, Path(path)
        given.parent.stat()  # a missing folder is an OSError, as for `load`
        table = _native.EdgeTable(graph.native.graph(), graph.directed).columns()
        sources, targets, _ = graph._order.callers_columns(table)
        # Repeated entries of a matrix become parallel edges, so each needs the weight of their sum.
        weights = None if table[2] is None else np.array(graph._order.callers_values(table[2]))
        if len(sources) > len(table[0]):
            warn(
                f"{given}: repeated entries become parallel edges, so new weights for them will not be summed"
            )
        if graph._real and weights is not None and weights.dtype.kind != "f":
            weights = weights.astype(np.float64)
        ids, loss = ids_of(graph._labels) if graph._has_labels else (0, None)
        if loss is not None:
            warn(f"{given}: {loss}")
        rows = _native.from_edges(sources, targets, weights, graph.vertices, not graph.directed)
        graph.native.save(rows, None if isinstance(ids, int) else ids, os.fsencode(given.absolute()))

    def __repr__(self) -> str:
        return f"<brushfire.RouteIndex: {self.vertices} vertices, on {self._graph.device}>"

    def __copy__(self) -> "RouteIndex":
        return self

    def __deepcopy__(self, memo: object) -> "RouteIndex":
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a brushfire.RouteIndex cannot be pickled; save it, and load it there")

    @classmethod
    def _of(cls, graph: _Indexed) -> "RouteIndex":
        index = object.__new__(cls)
        index._graph = graph
        return index


def answering(graph: Graph | RouteIndex) -> Graph:
    """The graph itself, or one whose tables come from the index."""
    return graph._graph if isinstance(graph, RouteIndex) else graph
