"""Distance tables, components, cores, topological levels and random walks."""

import operator
import os
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from ._arrays import Array
from ._errors import InputError, warn
from ._graph import Graph, require_graph
from ._labels import Vertices
from ._search import distance_limit, distance_type, may_round, warn_if_rounded


def distances(
    graph: Graph,
    sources: Vertices | None = None,
    targets: Vertices | None = None,
    *,
    paired: bool = False,
    hops: bool = False,
    max_distance: float | None = None,
    exact: bool = False,
) -> Array:
    """A table of distances, with a row for each source and a column for each target.

    Args:
        graph: Its weights may be negative.
        sources: A vertex, or several; by default all.
        targets: Likewise.
        paired: Give one distance for each `sources[i]` and `targets[i]`, in place of the table.
        hops: Count arcs, and ignore the weights.
        max_distance: Whatever is farther counts as unreached.
        exact: Give int64 with `UNREACHED`, in place of float64 with `inf`. The weights must be integers.
    """
    require_graph(graph)
    library, hops, limit = graph._library, bool(hops), distance_limit(max_distance)
    dtype = distance_type(graph, hops, exact)
    rows = np.arange(graph.vertices, dtype=np.uint32) if sources is None else graph._labels.numbers(sources)
    columns = None if targets is None else graph._labels.numbers(targets)
    if paired:
        if columns is None or len(columns) != len(rows):
            raise InputError(f"paired=True needs a target for each of the {len(rows)} sources")
        pairs = np.empty(len(rows), dtype)
        graph._run(lambda context: context.pairs(rows, columns, pairs, hops, limit))
        table = library.adopt(pairs)
    else:
        table = library.empty((len(rows), graph.vertices if columns is None else len(columns)), dtype)
        graph._run(lambda context: context.table(rows, columns, library.lend(table), hops, limit))
    if not exact and not hops and may_round(graph):
        warn_if_rounded(table)
    return graph._labels.shaped(table) if columns is None else table


@dataclass(frozen=True, eq=False, kw_only=True)
class Components:
    """What `components` found.

    Attributes:
        labels: For each vertex, the lowest index in its component.
        count: The number of components. A vertex without arcs is one.
        largest: The number of vertices in the largest.
    """

    __module__ = "brushfire"

    labels: Array
    count: int
    largest: int


def components(graph: Graph, *, strong: bool = False) -> Components:
    """The connected components. Weights are ignored.

    An arc joins its ends whatever its direction. Under `strong=True` two vertices share a component only if
    each has a path to the other.
    """
    require_graph(graph)
    labels = graph._library.empty((graph.vertices,), graph._vertex_type)
    count, largest = graph._run(lambda context: context.components(graph._library.lend(labels), bool(strong)))
    return Components(labels=labels, count=count, largest=largest)


def cores(graph: Graph) -> Array:
    """Each vertex's core number: the largest k for which it lies among vertices that all have k neighbours.

    Directions, weights, loops and parallel edges are ignored.
    """
    require_graph(graph)
    numbers = graph._library.empty((graph.vertices,), graph._vertex_type)
    graph._run(lambda context: context.cores(graph._library.lend(numbers)))
    return numbers


def topological_levels(graph: Graph) -> Array:
    """Each vertex's level: 0 if no arc enters it, and otherwise one more than its highest predecessor's.

    Sorting the vertices by level gives a topological order.

    Raises:
        CycleError: There is no such order. A loop or an undirected edge is a cycle.
    """
    require_graph(graph)
    levels = graph._library.empty((graph.vertices,), graph._vertex_type)
    graph._run(lambda context: context.topological_levels(graph._library.lend(levels)))
    return levels


@dataclass(frozen=True, eq=False, kw_only=True)
class Walks:
    """What `walk` found.

    Attributes:
        visits: How often a walker stood on each vertex, its start included.
        steps: The steps that all walkers took together.
        arrived: The number of walkers that reached the target.
        walks: Under `record=True`, a row of vertex indices for each walker, padded with -1 after it stops.
        seed: The seed that gives the same walks again.
    """

    __module__ = "brushfire"

    visits: Array
    steps: int
    arrived: int
    walks: Array | None
    seed: int = 0


def bounded_count(name: str, value: int, limit: int) -> int:
    if not 0 <= (value := operator.index(value)) < limit:
        raise InputError(f"{name} must be at least 0 and below {limit}, not {value}")
    return value


def chosen_seed(seed: int | None) -> int:
    """A fresh one comes from the system, so that forked workers never draw the same."""
    return int.from_bytes(os.urandom(8), "little") if seed is None else bounded_count("seed", seed, 2**64)


def _count_walkers(sources: int, walkers: int | None, walkers_each: int | None) -> int:
    if walkers_each is not None:
        if walkers is not None:
            raise InputError("give walkers or walkers_each, not both")
        return sources * bounded_count("walkers_each", walkers_each, 2**63 // max(sources, 1))
    walkers = 1 if walkers is None else bounded_count("walkers", walkers, 2**63)
    if walkers < sources:
        warn(
            f"walkers={walkers} counts the walkers of all {sources} sources together, so the last "
            f"{sources - walkers} get none; walkers={sources} or walkers_each=1 starts one at each"
        )
    return walkers


def walk(
    graph: Graph,
    source: Vertices | None = None,
    *,
    steps: int,
    walkers: int | None = None,
    walkers_each: int | None = None,
    seed: int | None = 0,
    target: Hashable | None = None,
    restart: float = 0.0,
    weighted: bool = False,
    p: float = 1.0,
    q: float = 1.0,
    record: bool = False,
) -> Walks:
    """Random walks. One seed gives the same walks on either backend and at any thread count.

    Args:
        graph: A walker stops at a vertex with no arc out.
        source: A vertex, or several, which the walkers take in turn. None means every vertex.
        steps: The most that one walker takes.
        walkers: Their number, in all. If it is below that of the sources, the last get none, with a warning.
            By default there is one, or without a source one for each vertex.
        walkers_each: Their number for each source, in place of `walkers`.
        seed: Any 64 bits, or None for a fresh one.
        target: A walker that stands here has arrived, and stops.
        restart: The probability that a step leads back to the walker's source.
        weighted: Take each arc in proportion to its weight, and not uniformly.
        p: node2vec's return parameter, which divides the odds of an arc back to the previous vertex.
        q: Its in-out parameter, which divides those of an arc to where the previous vertex has none.
        record: Keep every walk.
    """
    require_graph(graph)
    library, sources = graph._library, None if source is None else graph._labels.numbers(source)
    if sources is None and walkers is None and walkers_each is None:
        walkers_each = 1
    steps, seed = bounded_count("steps", steps, 2**63), chosen_seed(seed)
    walkers = _count_walkers(graph.vertices if sources is None else len(sources), walkers, walkers_each)
    goal = None if target is None else graph.index(target)
    settings = walkers, steps, seed, goal, float(restart), bool(weighted), float(p), float(q)
    visits = library.empty((graph.vertices,), np.int64)
    walks = library.empty((walkers, steps + 1), graph._vertex_type) if record else None
    taken, arrived = graph._run(
        lambda context: context.walk(
            sources, *settings, library.lend(visits), None if walks is None else library.lend(walks)
        )
    )
    return Walks(visits=visits, steps=taken, arrived=arrived, walks=walks, seed=seed)
