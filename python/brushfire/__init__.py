"""Graph traversal on a GPU or the CPU, for SciPy, NetworkX, NumPy, CuPy and PyTorch data.

Examples:
    >>> import brushfire
    >>> graph = brushfire.Graph.from_edges([0, 1, 0], [1, 2, 2], [1.5, 2.0, 9.0])
    >>> paths = brushfire.sssp(graph, 0)
    >>> paths.distances.tolist(), paths.path(2)
    ([0.0, 1.5, 3.5], [0, 1, 2])

`brushfire.csgraph` stands in for `scipy.sparse.csgraph`.
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from ._access import accessibility, flows, nearest, within
from ._analyses import Components, Walks, components, cores, distances, topological_levels, walk
from ._centrality import betweenness, closeness, diameter, eccentricity, harmonic
from ._errors import CycleError, InputError, NegativeCycleError, ResourceError
from ._graph import Graph
from ._native import __version__, gpu_available
from ._read import read
from ._route_index import RouteIndex
from ._sampling import Sample, sample
from ._search import UNREACHED, Paths, bfs, sssp
from ._threads import get_threads, set_threads

__all__ = [
    "UNREACHED",
    "Components",
    "CycleError",
    "Graph",
    "InputError",
    "NegativeCycleError",
    "Paths",
    "ResourceError",
    "RouteIndex",
    "Sample",
    "Walks",
    "__version__",
    "accessibility",
    "betweenness",
    "bfs",
    "closeness",
    "components",
    "cores",
    "diameter",
    "distances",
    "eccentricity",
    "flows",
    "get_threads",
    "gpu_available",
    "harmonic",
    "nearest",
    "read",
    "sample",
    "set_threads",
    "sssp",
    "topological_levels",
    "walk",
    "within",
]


def __dir__() -> list[str]:
    return list({*__all__, *(name for name in globals() if name.startswith("__") or name == "csgraph")})


if TYPE_CHECKING:
    from . import csgraph as csgraph
else:

    def __getattr__(name: str) -> ModuleType:
        if name == "csgraph":  # it imports SciPy, which nothing else needs
            return importlib.import_module(".csgraph", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
