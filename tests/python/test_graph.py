"""The ways to make a graph."""

import gc
from decimal import Decimal
from typing import Any

import networkx as nx
import numpy as np
import pyarrow as pa
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal
from samples import KITE, KITE_DISTANCES, Backend, Matrix, random_matrix
from scipy.sparse.csgraph import dijkstra

import brushfire
from brushfire import Graph, InputError, sssp


@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
@pytest.mark.parametrize("kind", ["array", "matrix"])
@pytest.mark.parametrize("layout", ["bsr", "coo", "csc", "csr", "dia", "dok", "lil"])
def test_takes_every_scipy_format(layout: str, kind: str) -> None:
    matrix = getattr(scipy.sparse, f"{layout}_{kind}")(random_matrix(5).toarray())
    for directed in (True, False):
        graph = Graph(matrix, directed=directed)
        assert graph.directed == directed
        assert_array_equal(brushfire.distances(graph), dijkstra(matrix, directed))


@pytest.mark.parametrize("dtype", [*"bhilBHILefdg", ">i4", ">f8"])
def test_takes_weights_of_every_real_type(dtype: str) -> None:
    graph = Graph.from_edges(*KITE[:2], np.array(KITE[2], dtype))
    assert sssp(graph, 0).distances.tolist() == KITE_DISTANCES


@pytest.mark.parametrize("dtype", [*"bhilBHIL", ">i4"])
def test_takes_ids_and_offsets_of_every_integer_type(dtype: str) -> None:
    strided = np.array(KITE[:2], dtype).T.copy()
    assert sssp(Graph.from_edges(strided[:, 0], strided[:, 1], KITE[2]), 0).path(3) == [0, 2, 1, 3]
    graph = Graph.from_csr(np.array([0, 1, 2, 2], dtype), np.array([1, 2], dtype))
    assert sssp(graph, 0).path(2) == [0, 1, 2]


def test_a_nearly_symmetric_matrix_stays_directed(backend: Backend) -> None:
    matrix = scipy.sparse.csr_array(random_matrix(6, 300, 20, whole=True).toarray().clip(0, 1) * 9)
    matrix = matrix + matrix.T
    matrix.data[0] = 1
    assert_array_equal(brushfire.distances(Graph(matrix, backend=backend)), dijkstra(matrix))


def test_a_graph_outlives_changes_to_its_matrix() -> None:
    matrix = random_matrix(7)
    expected, graph = dijkstra(matrix, indices=1), Graph(matrix)
    matrix.data[:], matrix.indices[:] = 0, 0
    assert_array_equal(sssp(graph, 1).distances, expected)


def test_from_csr_views_its_arrays_and_keeps_them_alive() -> None:
    weights = np.array([1.5, 2.0])
    graph = Graph.from_csr(np.array([0, 1, 2, 2]), np.array([1, 2], np.int32), weights, indexes=False)
    weights[1] = 1.75  # what a caller must not do shows that nothing was copied
    del weights
    gc.collect()
    assert sssp(graph, 0).distance(2) == 3.25


def test_a_dense_zero_is_no_arc_and_a_stored_zero_is_one() -> None:
    assert Graph(np.array([[0, 2], [np.inf, 0]])).arcs == 1
    assert Graph(scipy.sparse.bsr_array([[0, 2], [0, 0]], blocksize=(2, 2))).arcs == 1
    assert Graph(np.ma.masked_equal([[9, 2], [9, 9]], 9)).arcs == 1
    assert sssp(Graph(scipy.sparse.csr_array(([0], ([0], [1])), shape=(2, 2))), 0).distance(1) == 0


def test_weight_none_counts_arcs_even_of_complex_values() -> None:
    matrix = scipy.sparse.csr_array(np.array([[0, 3j], [0, 0]]))
    assert sssp(Graph(matrix, weight=None), 0).distance(1) == 1
    with pytest.raises(TypeError, match="abs"):
        Graph(matrix)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_networkx_keeps_its_labels(backend: Backend, kind: type) -> None:
    random = np.random.default_rng(8)
    names: list[Any] = [(0, 0), "zero", 7, 0, frozenset([1]), *(f"n{i}" for i in range(30))]
    network = kind()
    network.add_nodes_from(names)
    for tail, head, km in random.integers(0, len(names), (120, 3)).tolist():
        network.add_edge(names[tail], names[head], **({"km": km} if km % 5 else {}))
    graph = Graph(network, weight="km", backend=backend)
    assert graph.labels == tuple(names)
    assert graph.directed == network.is_directed()
    for source in ((0, 0), 0, "zero"):
        expected = nx.single_source_dijkstra_path_length(network, source, weight="km")
        paths = sssp(graph, source)
        assert [paths.distance(name) for name in names] == [expected.get(name, np.inf) for name in names]
        assert all(
            nx.is_path(network, paths.path(name)) and paths.path(name)[0] == source for name in expected
        )
    assert sssp(graph, [7, "n3"]).distances[[graph.index(7), graph.index("n3")]].tolist() == [0, 0]
    with pytest.raises(InputError, match="no vertex 'nowhere'"):
        sssp(graph, "nowhere")


def test_networkx_weights_may_be_any_number() -> None:
    assert sssp(Graph(nx.Graph([("a", "b", {"weight": Decimal("2.5")})])), "b").distance("a") == 2.5


def test_networkx_weights_that_would_be_ignored_or_are_no_numbers_are_refused() -> None:
    network = nx.Graph([("a", "b", {"km": 2}), ("b", "c", {"km": 3})])
    with pytest.raises(InputError, match="no edge has the attribute 'kms'"):
        Graph(network, weight="kms")
    wrong: Any
    for wrong in (False, lambda tail, head, attributes: 5):
        with pytest.raises(TypeError, match="name of an attribute"):
            Graph(network, weight=wrong)
    for wrong in (None, "3", [1, 2]):
        network["b"]["c"]["km"] = wrong
        with pytest.raises(TypeError, match=r"edge \('b', 'c'\)"):
            Graph(network, weight="km")


def test_a_tuple_is_one_vertex_where_labels_are_tuples() -> None:
    with pytest.raises(InputError, match=r"no vertex \(0, 1\)"):
        sssp(Graph(nx.Graph([(0, 1), (1, (0, 0))])), (0, 1))
    assert sssp(Graph(nx.path_graph(3)), (0, 1)).path(np.array(2)) == [1, 2]


def test_a_mask_does_not_name_the_vertices_0_and_1() -> None:
    for graph in (Graph.from_edges([0, 1], [1, 2]), Graph(nx.path_graph(3))):
        for mask in ([False, False, True], np.arange(3) == 2):
            with pytest.raises((TypeError, InputError), match=r"False|bool"):
                sssp(graph, mask)
    assert sssp(Graph(nx.Graph([(False, True)])), True).path(False) == [True, False]


def test_a_number_stays_a_number_however_it_is_stored() -> None:
    assert Graph.from_edges([1, "a"], [2, 1]).labels == (1, "a", 2)
    graph = Graph.from_edges(np.array([5, 7], object), np.array([7, 9], object))
    assert graph.labels is None
    assert sssp(graph, np.array([5], object)).path(9) == [5, 7, 9]


def test_text_ends_become_labels() -> None:
    graph = Graph.from_edges(["Oslo", "Bergen"], ["Bergen", "Bodø"], directed=False)
    assert brushfire.bfs(graph, "Bodø").path("Oslo") == ["Bodø", "Bergen", "Oslo"]


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.dictionary(pa.int8(), pa.string())])
@pytest.mark.parametrize(
    "make", [pa.array, lambda items, kind: pa.chunked_array([items[:1], items[1:]], kind)]
)
def test_pyarrow_texts_are_ends_and_sources(make: Matrix, kind: object) -> None:
    graph = Graph.from_edges(make(["a", "b"], kind), make(["b", "c"], kind), make([2, 3], pa.int8()))
    assert sssp(graph, make(["a", "c"], kind)).distances.tolist() == [0, 2, 0]
    assert sssp(graph, make(["a"], kind)[0]).path("c") == ["a", "b", "c"]


def test_pyarrow_nulls_are_refused() -> None:
    for ends in (["a", None], [0, None]):
        with pytest.raises(InputError, match="leave out the edges that lack one"):
            Graph.from_edges(pa.array(ends), pa.array([ends[0]] * 2))
    with pytest.raises(InputError, match="NaN"):
        sssp(Graph.from_edges([0, 1], [1, 2], pa.array([1, None])), 0)


@pytest.mark.filterwarnings("error")
def test_huge_ids_draw_a_warning_before_they_take_memory(monkeypatch: pytest.MonkeyPatch) -> None:
    assert Graph.from_edges([0], [2**22], vertices=2**22 + 1, indexes=False).arcs == 1
    assert Graph.from_edges([0], [100_000]).vertices == 100_001
    monkeypatch.delattr(brushfire._native, "from_edges")
    with pytest.raises(UserWarning, match=r"2 edges is 440000000.*Graph\.from_frame"):
        Graph.from_edges([42, 7], [7, 440_000_000])
    with pytest.raises(InputError, match=r"11000000000.*Graph\.from_frame"):
        Graph.from_edges([42], [11_000_000_000])


@pytest.mark.filterwarnings("error")
def test_the_values_of_a_dict_of_sources_draw_a_warning() -> None:
    graph = Graph.from_edges(*KITE)
    with pytest.warns(UserWarning, match="values are ignored") as caught:
        assert sssp(graph, {0: 10.0}).distances.tolist() == KITE_DISTANCES
    assert caught[0].filename == __file__
    assert sssp(graph, dict.fromkeys([0])).distances.tolist() == KITE_DISTANCES


@pytest.mark.filterwarnings("error")
def test_sources_without_a_walker_draw_a_warning() -> None:
    graph = Graph.from_edges([], [], vertices=3)
    with pytest.warns(UserWarning, match="the last 1 get none; walkers=3"):
        assert brushfire.walk(graph, [0, 1, 2], steps=1, walkers=2, seed=1).visits.tolist() == [1, 1, 0]
    assert brushfire.walk(graph, [0, 1, 2], steps=1, walkers=3, seed=1).visits.tolist() == [1, 1, 1]


def test_graphs_without_arcs_or_vertices(backend: Backend) -> None:
    lonely = Graph.from_edges([], [], vertices=2, backend=backend)
    assert sssp(lonely, 1).distances.tolist() == [np.inf, 0]
    for empty in (Graph.from_edges([], [], backend=backend), Graph(nx.Graph(), backend=backend)):
        assert (empty.vertices, empty.arcs, brushfire.components(empty).count) == (0, 0, 0)
        assert brushfire.distances(empty).shape == (0, 0)


@pytest.mark.parametrize(
    ("make", "arguments", "message"),
    [
        (Graph.from_edges, ([0, -1], [1, 1]), "sources hold -1"),
        (Graph.from_edges, ([0], [2**32 + 1]), "targets hold 4294967297"),
        (Graph.from_edges, ([0, 1], [1]), "2 sources but 1 targets"),
        (Graph.from_edges, ([0], [1], [1, 2]), "1 sources but 2 weights"),
        (Graph.from_edges, ([[0]], [[1]]), "one dimension"),
        (Graph.from_edges, (["a"], "b"), "one dimension"),
        (Graph.from_edges, (["a", "b"], ["b", np.nan]), "end is nan"),
        (Graph.from_edges, ([0, None], [1, 2]), "end is None"),
        (Graph.from_edges, ([0], [1], np.ma.masked_all(1)), "weights are masked"),
        (Graph.from_edges, ([0], [1], np.array([2**63], np.uint64)), "past 63 bits"),
        (Graph.from_csr, ([], []), "offsets are empty"),
        (Graph.from_csr, ([1, 1], [0]), "start with 0"),
        (Graph.from_csr, ([0, 2, 1, 2], [0, 0]), "decrease"),
        (Graph.from_csr, ([0, -1, 1], [0]), "decrease"),
        (Graph.from_csr, ([0, 3], [0]), "end at 3"),
        (Graph.from_csr, ([0, 1], [1]), "targets hold 1"),
        (Graph.from_csr, ([0, 1], [0], [1, 2]), "2 weights"),
        (Graph, (scipy.sparse.csr_array((2, 3)),), "square"),
        (Graph, (scipy.sparse.csc_array(([1], [99], [0, 1, 1]), shape=(2, 2)),), " 99, but"),
    ],
)
def test_names_what_is_wrong(make: Matrix, arguments: tuple[Any, ...], message: str) -> None:
    with pytest.raises(InputError, match=message):
        make(*arguments)


def test_wrong_types_are_type_errors() -> None:
    with pytest.raises(TypeError, match=r"brushfire\.read"):
        Graph("roads.mtx")
    with pytest.raises(TypeError, match="integers"):
        Graph.from_edges([0.5], [1])
    with pytest.raises(TypeError, match=r"brushfire\.Graph"):
        sssp(random_matrix(1), 0)


def test_the_backend_is_checked_and_reported() -> None:
    assert Graph.from_edges(*KITE).backend == "cpu"
    with pytest.raises(InputError, match="'cuda' is none of 'auto', 'gpu', 'cpu'"):
        Graph.from_edges(*KITE, backend="cuda")  # type: ignore[arg-type]
    if not brushfire.gpu_available():
        with pytest.raises(brushfire.ResourceError):
            Graph.from_edges(*KITE, backend="gpu")


def test_auto_says_why_it_took_the_cpu() -> None:
    graph = brushfire.Graph.from_edges([0], [1])
    assert "starting a GPU takes longer" in graph.backend_reason
    assert graph.reverse().backend_reason == graph.with_weights([2]).backend_reason == graph.backend_reason
    assert brushfire.Graph.from_edges([0], [1], backend="cpu").backend_reason is None
