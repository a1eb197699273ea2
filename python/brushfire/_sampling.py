"""Neighbourhood samples: the mini-batches of graph neural networks."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from . import _native
from ._analyses import chosen_seed
from ._arrays import Array
from ._errors import InputError
from ._graph import Graph, require_graph
from ._labels import Vertices


@dataclass(frozen=True, eq=False, kw_only=True)
class Sample:
    """What `sample` drew. The arrays are int64, by which PyTorch indexes.

    Attributes:
        vertices: The indices of the seeds, and then of the others as the arcs first reach them. None repeats.
        hops: The hop at which each of those came: 0 for a seed.
        sources: For each arc that was drawn, the position in `vertices` of the vertex that drew it. They
            ascend.
        targets: Likewise, of the vertex that it leads to.
        edges: Its position in `graph.edges()`.
        seed: The seed that draws the same again.
    """

    __module__ = "brushfire"

    vertices: Array
    hops: Array
    sources: Array
    targets: Array
    edges: Array
    seed: int


def _checked_fanouts(fanouts: Iterable[int]) -> list[int]:
    if not isinstance(fanouts, Iterable):
        raise TypeError(f"fanouts must list a number for each hop, such as [15, 10], not {fanouts!r}")
    counts = [min(operator.index(fanout), 2**63 - 1) for fanout in fanouts]
    if min(counts, default=0) < -1:
        raise InputError(f"a fan-out must be 0 or more, or -1 for all arcs, not {min(counts)}")
    return counts


def sample(
    graph: Graph, seeds: Vertices, fanouts: Iterable[int], *, seed: int | None = None, weighted: bool = False
) -> Sample:
    """The neighbourhood of some vertices, drawn at random and renumbered.

    Each vertex is expanded once, along arcs that leave it. So for messages to flow towards the seeds, sample
    `graph.reverse()` and send them from `.targets` to `.sources`.

    Args:
        graph: Parallel arcs and loops are arcs like any other.
        seeds: A vertex, or several. A repeat is dropped.
        fanouts: For each hop, how many arcs a vertex draws at most, without replacement. -1 takes them all.
        seed: Any 64 bits, which give the same sample on either backend. By default each call draws its own.
        weighted: Draw each arc in proportion to its weight, among those that are left. One that weighs 0 or
            `inf` is never taken.
    """
    require_graph(graph)
    library, starts = graph._library, graph._labels.numbers(seeds)
    counts, seed = _checked_fanouts(fanouts), chosen_seed(seed)

    def draw(context: _native.Context) -> tuple[Array, int, int]:
        drawn = _native.DrawnSample(context, starts, counts, seed, bool(weighted))
        items = library.empty((2 * drawn.vertices + 3 * drawn.arcs,), np.int64)
        drawn.write(library.lend(items))
        return items, drawn.vertices, drawn.arcs

    items, vertices, arcs = graph._run(draw)
    first = 2 * vertices
    edges = items[first + 2 * arcs :]
    if graph._edge_positions is not None:
        with library.current():
            edges[:] = graph._edge_positions[edges]
    return Sample(
        vertices=items[:vertices],
        hops=items[vertices:first],
        sources=items[first : first + arcs],
        targets=items[first + arcs : first + 2 * arcs],
        edges=edges,
        seed=seed,
    )
