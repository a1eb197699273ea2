#!/usr/bin/env python3
"""Time node2vec on the CPU beside PecanPy's, on the same threads.

usage: benchmarks/python/against_pecanpy.py GRAPH [MODE...]

The graph is taken as undirected and without weights. A walk of 80 steps starts on each vertex, with p = 0.5
and q = 2, and the clock stops when all lie in an array. A MODE is one of PecanPy's: SparseOTF, the default,
or PreComp, which first builds a table for each pair of arcs. Its compilation and its lists of ids are left
out.
"""

import sys
from functools import partial

import numba
import numpy as np
import scipy.sparse
import timing
from numba_progress import ProgressBar
from pecanpy import pecanpy

import brushfire

STEPS, P, Q = 80, 0.5, 2.0


def returning(walks: np.ndarray) -> float:
    """The share of steps that lead straight back, by which the two can be seen to walk alike."""
    return float(np.mean(walks[:, 2 : STEPS + 1] == walks[:, : STEPS - 1]))


def time_pecanpy(matrix: scipy.sparse.csr_array, mode: str) -> None:
    peer = getattr(pecanpy, mode)(p=P, q=Q)
    peer.set_node_ids(list(map(str, range(matrix.shape[0]))))
    peer.indptr, peer.indices = matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)
    peer.data = np.ones(matrix.nnz, np.float32)
    tables = timing.milliseconds(peer.preprocess_transition_probs, repeats=1)
    steppers = peer.get_has_nbrs(), peer.get_move_forward()
    starts = np.random.default_rng(0).permutation(matrix.shape[0]).astype(np.uint32)
    found = []
    with ProgressBar(total=len(starts), disable=True) as progress:

        def walk(count: int) -> None:
            found.append(peer._random_walks(count, STEPS, 1, starts[:count], *steppers, progress))

        walk(1)
        walks = timing.milliseconds(partial(walk, len(starts)), repeats=1)
    print(f"PecanPy {mode}: {walks:.0f} ms after {tables:.0f} for tables, {returning(found[-1]):.2%} back")


def compare(path: str, modes: list[str]) -> None:
    given = brushfire.read(path, backend="cpu")
    tails, heads, _ = given.edges()
    matrix = scipy.sparse.csr_array((np.ones(len(tails)), (tails, heads)), (given.vertices,) * 2)
    matrix = matrix + matrix.T
    matrix.sort_indices()
    graph = brushfire.Graph(matrix, weight=None, backend="cpu")
    walk = partial(brushfire.walk, graph, None, steps=STEPS, p=P, q=Q, record=True)
    first, later = timing.milliseconds(walk, repeats=1), timing.milliseconds(walk, repeats=3)
    print(f"{path}, {brushfire.get_threads()} threads")
    print(f"Brushfire: {later:.0f} ms, {first:.0f} at first, {returning(np.asarray(walk().walks)):.2%} back")
    for mode in modes:
        time_pecanpy(matrix, mode)


if __name__ == "__main__":
    numba.set_num_threads(brushfire.get_threads())
    compare(sys.argv[1], sys.argv[2:] or ["SparseOTF"])
