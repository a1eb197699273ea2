"""CuPy and PyTorch arrays on a card: no copies, and streams respected."""

from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from samples import KITE, KITE_DISTANCES, Matrix, random_matrix
from scipy.sparse.csgraph import dijkstra

import brushfire
from brushfire import Graph, InputError, sssp

pytestmark = pytest.mark.filterwarnings("ignore:Sparse:UserWarning")

_SPIN = 'extern "C" __global__ void spin(long long n) { for (auto t = clock64(); clock64() - t < n;); }'
_HALF_A_SECOND = 10**9  # in cycles


class CuPy:
    name = "cupy"

    def __init__(self) -> None:
        self.xp = pytest.importorskip("cupy")

    def put(self, data: Matrix) -> Matrix:
        return self.xp.asarray(data)

    def get(self, array: Matrix) -> Matrix:
        assert isinstance(array, self.xp.ndarray)
        return array.get()

    def sparse(self, matrix: Matrix, layout: str) -> Matrix:
        return pytest.importorskip("cupyx.scipy.sparse").csr_matrix(matrix).asformat(layout)

    def new_stream(self) -> tuple[Any, Any]:
        stream = self.xp.cuda.Stream(non_blocking=True)
        return stream, lambda: stream.done

    def stall(self, cycles: int) -> None:
        self.xp.RawKernel(_SPIN, "spin")((1,), (1,), (np.int64(cycles),))


class PyTorch:
    name = "torch"

    def __init__(self) -> None:
        self.xp = pytest.importorskip("torch")

    def put(self, data: Matrix) -> Matrix:
        return self.xp.tensor(np.asarray(data), device="cuda")

    def get(self, array: Matrix) -> Matrix:
        assert array.is_cuda
        return array.cpu().numpy()

    def sparse(self, matrix: Matrix, layout: str) -> Matrix:
        arrays = map(self.put, (matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data))
        return getattr(self.xp.sparse_csr_tensor(*arrays, matrix.shape), f"to_sparse_{layout}")()

    def new_stream(self) -> tuple[Any, Any]:
        stream = self.xp.cuda.Stream()
        return self.xp.cuda.stream(stream), stream.query

    def stall(self, cycles: int) -> None:
        self.xp.cuda._sleep(cycles)


Library = CuPy | PyTorch


@pytest.fixture(params=[CuPy, PyTorch], ids=["CuPyGpu", "PyTorchGpu"])
def library(request: pytest.FixtureRequest, gpu: None) -> Library:
    made: Library = request.param()
    return made


@pytest.mark.parametrize("layout", ["csr", "coo", "csc"])
@pytest.mark.parametrize("directed", [True, False])
def test_sparse_matrices_give_results_on_the_card(library: Library, layout: str, directed: bool) -> None:
    matrix = random_matrix(1, 300)
    graph = Graph(library.sparse(matrix, layout), directed=directed)
    assert graph.backend == "gpu"
    assert_array_equal(library.get(brushfire.distances(graph)), dijkstra(matrix, directed))


@pytest.mark.parametrize("directed", [True, False])
def test_every_call_agrees_with_the_host(library: Library, directed: bool) -> None:
    edges = np.random.default_rng(2).integers(0, 500, (3, 900))

    def outputs(graph: Graph, sources: Matrix) -> list[Matrix]:
        paths = sssp(graph, sources, deterministic=True, exact=True)
        walks = brushfire.walk(graph, sources, walkers=50, steps=9, weighted=True, record=True)
        pairs = brushfire.distances(graph, sources, [5, 6], paired=True)
        return [
            paths.distances,
            paths.parents,
            walks.visits,
            walks.walks,
            pairs,
            brushfire.components(graph).labels,
        ]

    on_card = Graph.from_edges(*library.put(edges), directed=directed)
    on_host = Graph.from_edges(*edges, directed=directed)
    assert (on_card.vertices, on_card.arcs) == (on_host.vertices, on_host.arcs)
    for found, expected in zip(outputs(on_card, library.put([3, 4])), outputs(on_host, [3, 4]), strict=True):
        assert_array_equal(library.get(found), expected)


def line(library: Library) -> list[Matrix]:
    return [library.put(np.array(column, np.int32)) for column in ([0, 1, 2, 2], [1, 2], [5, 3])]


def test_a_csr_is_viewed_in_place(library: Library) -> None:
    offsets, targets, weights = line(library)
    graph = Graph.from_csr(offsets, targets, weights, indexes=False)
    weights[1] = 4  # what a caller must not do shows that nothing was copied
    library.get(weights)
    del offsets, targets, weights
    assert sssp(graph, 0).distance(2) == 9


def test_input_waits_for_the_stream_that_fills_it(library: Library) -> None:
    offsets, targets, weights = line(library)
    right = weights * 10
    library.stall(1)
    library.get(right)
    with library.new_stream()[0]:
        library.stall(_HALF_A_SECOND)
        weights[:] = right
        graph = Graph.from_csr(offsets, targets, weights)
    assert sssp(graph, 0).distance(2) == 80


def test_output_waits_for_the_last_user_of_its_memory(library: Library) -> None:
    graph = Graph.from_csr(*line(library))
    with library.new_stream()[0]:
        recycled = library.put(np.ones(3))
        recycled[:] = -1
        library.stall(_HALF_A_SECOND)
        recycled[:] = -1
        del recycled  # the library hands its memory out again, though that write is still to come
        assert library.get(sssp(graph, 0).distances).tolist() == [0, 5, 8]


def test_calls_do_not_wait_for_other_streams(library: Library) -> None:
    graph = Graph.from_csr(*line(library))

    def search() -> None:
        paths = sssp(graph, 0)
        assert (paths.path(2), len(paths.distances), len(paths.parents)) == ([0, 1, 2], 3, 3)

    search()  # CUDA itself waits for the card when it first loads a kernel
    stream, is_done = library.new_stream()
    with stream:
        library.stall(6 * _HALF_A_SECOND)
    search()
    assert not is_done()


def test_data_and_results_go_where_they_are_asked(library: Library) -> None:
    arrays: Any = library.name
    from_host = Graph.from_edges(*KITE, backend="gpu", arrays=arrays)
    assert library.get(sssp(from_host, 0).distances).tolist() == KITE_DISTANCES
    on_card = [library.put(column) for column in KITE]
    for graph in (Graph.from_edges(*on_card, backend="cpu"), Graph.from_edges(*on_card, arrays="numpy")):
        assert_array_equal(sssp(graph, 0).distances, KITE_DISTANCES, strict=True)
    dense = Graph(library.put([[0, 2.5], [np.inf, 0]]))
    assert library.get(brushfire.distances(dense)).tolist() == [[0, 2.5], [np.inf, 0]]
    mixed = sssp(Graph.from_edges(on_card[0], *KITE[1:]), 0)
    assert library.get(mixed.distances).tolist() == KITE_DISTANCES
    assert (library.get(mixed.parents)[4], mixed.path(3), mixed.distance(3)) == (-1, [0, 2, 1, 3], 6)


def test_a_malformed_csr_on_the_card_is_refused(library: Library) -> None:
    for offsets, targets in [([0, 2, 1, 2], [0, 0]), ([0, 3], [0]), ([0, 1], [2**32]), ([0, 1], [-1])]:
        with pytest.raises(InputError):
            Graph.from_csr(library.put(offsets), library.put(targets))


def test_pytorch_on_the_host_gives_tensors() -> None:
    torch = pytest.importorskip("torch")
    weights = torch.tensor(KITE[2], dtype=torch.bfloat16, requires_grad=True)
    distances = sssp(Graph.from_edges(torch.tensor(KITE[0]), torch.tensor(KITE[1]), weights), 0).distances
    assert isinstance(distances, torch.Tensor) and distances.tolist() == KITE_DISTANCES
    dense = torch.tensor([[0, 2.5], [0, 0]])
    for matrix in (dense, dense.to_sparse_coo(), dense.to_sparse_csr()):
        assert sssp(Graph(matrix), torch.tensor(0)).distances.tolist() == [0, 2.5]
