"""Seeded graphs, and checks that several test files share."""

from typing import Any, Literal, TypeAlias

import numpy as np
import scipy.sparse

Backend: TypeAlias = Literal["cpu", "gpu"]
Matrix: TypeAlias = Any

#: From 0 the distances are 0, 5, 2, 6 and none, by way of 0, 2, 1, 3.
KITE = ([0, 0, 2, 1, 4], [1, 2, 1, 3, 3], [7, 2, 3, 1, 1])
KITE_DISTANCES = [0, 5, 2, 6, np.inf]


def random_matrix(seed: int, vertices: int = 60, degree: float = 2.5, whole: bool = False) -> Matrix:
    """Directed, with loops, stored zeros and vertices out of reach."""
    random = np.random.default_rng(seed)
    arcs = int(vertices * degree)
    weights = random.integers(0, 6, arcs).astype(float) if whole else random.random(arcs)
    weights[::17] = 0
    ends = random.integers(0, vertices, (2, arcs)).astype(np.int32)
    return scipy.sparse.csr_array((weights, tuple(ends)), shape=(vertices, vertices))


def with_negative_weights(matrix: Matrix, seed: int) -> Matrix:
    """Heights change the weights of arcs, and those of no cycle."""
    height = np.random.default_rng(seed).integers(0, 9, matrix.shape[0])
    entries = matrix.tocoo(copy=True)
    entries.data += height[entries.row] - height[entries.col]
    return entries.tocsr()


def arc_weights(matrix: Matrix, directed: bool = True) -> dict[tuple[int, int], float]:
    entries = matrix.tocoo()
    weights: dict[tuple[int, int], float] = {}
    for tail, head, weight in zip(entries.row.tolist(), entries.col.tolist(), entries.data, strict=True):
        for arc in [(tail, head)] if directed else [(tail, head), (head, tail)]:
            weights[arc] = min(weights.get(arc, np.inf), weight)
    return weights
