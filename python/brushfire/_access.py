"""What lies near each vertex, and what passes each edge on the way."""

import operator
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _native
from ._arrays import Array, to_numpy
from ._errors import InputError, warn
from ._graph import Graph, require_graph
from ._labels import Vertices
from ._route_index import RouteIndex, answering
from ._search import distance_limit, may_round, warn_if_rounded


def _sparse_rows(
    graph: Graph,
    sources: Vertices | None,
    targets: Vertices | None,
    count: int,
    max_distance: float | None,
    hops: bool,
) -> tuple[npt.NDArray[Any], npt.NDArray[Any], npt.NDArray[Any]]:
    require_graph(graph)
    rows = np.arange(graph.vertices, dtype=np.uint32) if sources is None else graph._labels.numbers(sources)
    columns = None if targets is None else graph._labels.numbers(targets)
    limit = distance_limit(max_distance)
    found = graph._run(lambda context: _native.sparse_rows(context, rows, columns, count, bool(hops), limit))
    if not hops and may_round(graph):
        warn_if_rounded(found[2], advice="distances(exact=True) keeps them")
    return found


def within(
    graph: Graph | RouteIndex,
    sources: Vertices | None,
    max_distance: float | None,
    targets: Vertices | None = None,
    *,
    hops: bool = False,
) -> tuple[Array, Array, Array]:
    """The entries of a distance table that are no more than `max_distance`. A search costs what it touches.

    Args:
        graph: Its weights may be negative. A `RouteIndex` may stand in its place.
        sources: A vertex, or several; None for all.
        max_distance: None keeps every finite distance.
        targets: By default all vertices.
        hops: Count arcs, and ignore the weights.

    Returns:
        Positions in `sources`, positions in `targets` or else indices of vertices, and the distances, in
        ascending order of the first and then of the second.
    """
    graph = answering(graph)
    lengths, columns, distances = _sparse_rows(graph, sources, targets, 0, max_distance, hops)
    adopt = graph._library.adopt
    return adopt(np.repeat(np.arange(len(lengths)), lengths)), adopt(columns), adopt(distances)


def nearest(
    graph: Graph | RouteIndex,
    sources: Vertices | None,
    targets: Vertices | None,
    k: int = 1,
    *,
    max_distance: float | None = None,
    hops: bool = False,
) -> tuple[Array, Array]:
    """The `k` nearest targets of each source, nearest first. Of two that tie, the lower index comes first.

    The other arguments are as for `within`.

    Returns:
        Positions in `targets`, and the distances. Each has a row of `k` for each source, padded with -1 and
        `inf`.
    """
    if not 1 <= (k := operator.index(k)) < 2**63:
        raise InputError(f"k must be at least 1 and below {2**63}, not {k}")
    graph = answering(graph)
    lengths, columns, found = _sparse_rows(graph, sources, targets, k, max_distance, hops)
    positions, distances = np.full((len(lengths), k), -1, np.int64), np.full((len(lengths), k), np.inf)
    filled = np.arange(k) < lengths[:, None]
    positions[filled], distances[filled] = columns, found
    return graph._library.adopt(positions), graph._library.adopt(distances)


def _as_amounts(amounts: Array) -> npt.NDArray[np.float64]:
    if np.ma.is_masked(amounts):
        raise InputError("some amounts are masked; fill them first")
    array = to_numpy(amounts)
    if array.ndim != 1 or array.dtype.kind not in "biuf":
        raise InputError(f"amounts must be a column of numbers, not {array.dtype} of shape {array.shape}")
    return np.ascontiguousarray(array, np.float64)


def accessibility(
    graph: Graph | RouteIndex, amounts: Array, max_distance: float, decay: float = 0, *, hops: bool = False
) -> Array:
    """For each vertex, the sum of the amounts that it reaches within `max_distance`, its own included.

    Args:
        graph: No weight may be negative. A `RouteIndex` may stand in its place.
        amounts: One for each vertex, such as its jobs. None may be negative.
        max_distance: It may be `inf`.
        decay: Weigh each amount by exp(-decay * distance).
        hops: Count arcs, and ignore the weights.
    """
    require_graph(graph := answering(graph))
    column, radius, values = _as_amounts(amounts), distance_limit(max_distance), np.empty(graph.vertices)
    settings = np.inf if radius is None else radius, float(decay), bool(hops)
    graph._run(lambda context: _native.accessibility(context, column, *settings, values))
    return graph._library.adopt(values)


def flows(graph: Graph, sources: Vertices, targets: Vertices, amounts: Array, *, hops: bool = False) -> Array:
    """The flow on each of `graph.edges()`, when each amount takes a shortest path.

    `amounts[i]` goes from `sources[i]` to `targets[i]`. Where paths tie, one takes the whole amount. An
    undirected edge has the sum of both ways. Amounts that have no path are left out, with a warning. No
    weight or amount may be negative.
    """
    require_graph(graph)
    tails, heads, column = (
        graph._labels.numbers(sources),
        graph._labels.numbers(targets),
        _as_amounts(amounts),
    )
    if len(tails) != len(heads):
        raise InputError(f"{len(tails)} sources do not match {len(heads)} targets")
    given = graph._with_given_edges
    values = np.empty(given._prepared.edges)
    if unserved := given._run(
        lambda context: _native.flows(context, tails, heads, column, bool(hops), values)
    ):
        warn(f"amounts of {unserved:g} in all have no path, and are on no edge")
    return graph._library.adopt(graph._order.callers_values(values))
