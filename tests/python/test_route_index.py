"""The route index, against plain searches."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import scipy.sparse

import brushfire as bf


def streets(seed, side=14):
    """A grid with gaps, one-way streets, parallel edges and free ones."""
    random = np.random.default_rng(seed)
    pairs = np.array(nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side)).to_directed().edges)
    sources, targets = pairs[random.integers(len(pairs), size=2 * len(pairs))].T
    return sources, targets, random.integers(0, 40, len(sources))


def check(index, graph):
    table = bf.distances(graph)
    np.testing.assert_allclose(index.distances(), table, rtol=1e-13)
    names = list(graph.labels if graph.labels is not None else range(graph.vertices))
    sources, targets, weights = graph.edges()
    rows, columns = np.random.default_rng(1).integers(graph.vertices, size=(2, 40))
    paired = index.distances([names[i] for i in rows], [names[i] for i in columns], paired=True)
    np.testing.assert_allclose(paired, table[rows, columns], rtol=1e-13)
    for row, column in zip(rows, columns, strict=True):
        ends = names[row], names[column]
        assert index.distance(*ends) == pytest.approx(table[row, column], rel=1e-13)
        path, edges = [graph.index(name) for name in index.path(*ends)], index.edges(*ends)
        if table[row, column] == math.inf:
            assert path == edges == []
            continue
        assert (path[0], path[-1]) == (row, column)
        assert [{*pair} for pair in pairwise(path)] == [{sources[e], targets[e]} for e in edges]
        assert weights[edges].sum() == pytest.approx(table[row, column], rel=1e-13)


@pytest.mark.parametrize("directed", [True, False])
def test_answers_are_those_of_searches_under_any_weights_and_after_saving(backend, directed, tmp_path):
    sources, targets, weights = streets(directed)
    graph = bf.Graph.from_edges(sources, targets, weights, directed=directed, backend=backend)
    index = bf.RouteIndex(graph)
    traffic = np.where(weights % 7 == 0, np.inf, weights * 0.1)
    check(index.with_weights(traffic), graph.with_weights(traffic))
    check(index, graph)
    index.with_weights(traffic).save(tmp_path / "rush.bfi")
    loaded = bf.RouteIndex.load(tmp_path / "rush.bfi", backend=backend)
    assert (loaded.backend, loaded.labels) == (backend, None)
    check(loaded, graph.with_weights(traffic))
    check(loaded.with_weights(weights), graph)


def test_a_symmetric_matrix_keeps_an_edge_for_each_way(backend, tmp_path):
    matrix = scipy.sparse.coo_array(([1.0, 2.0, 2.0, 1.0], ([1, 2, 1, 0], [0, 1, 2, 1])))
    built = bf.RouteIndex(bf.Graph(matrix, backend=backend))
    built.save(tmp_path / "saved")
    for index in (built, bf.RouteIndex.load(tmp_path / "saved", backend=backend)):
        assert (index.edges(0, 2), index.edges(2, 0)) == ([3, 2], [1, 0])
        assert index.with_weights([1, 2, 30, 40]).distances([0, 2], [2, 0], paired=True).tolist() == [70, 3]
        with pytest.raises(bf.InputError, match="integer weights"):
            index.distance(0, 2, exact=True)


def test_repeated_entries_of_a_matrix_keep_their_sum_in_a_file(tmp_path):
    index = bf.RouteIndex(bf.Graph(scipy.sparse.coo_array(([1, 2, 4], ([0, 1, 0], [1, 0, 1])))))
    with pytest.warns(UserWarning, match="parallel edges"):
        index.save(tmp_path / "saved")
    assert bf.RouteIndex.load(tmp_path / "saved").distance(0, 1) == index.distance(0, 1) == 5


@pytest.mark.parametrize("names", [["z", "å", "b"], [30, -2, 7], [1, 2, 2**63]])
def test_labels_survive_a_file_in_their_order(names, tmp_path):
    bf.RouteIndex(bf.Graph(nx.path_graph(names))).save(tmp_path / "saved")
    index = bf.RouteIndex.load(tmp_path / "saved")
    assert list(index.labels) == index.path(names[0], names[2]) == names


def test_nearest_within_and_accessibility_take_an_index(backend):
    sources, targets, weights = streets(3)
    graph = bf.Graph.from_edges(sources, targets, weights, backend=backend)
    index, graph = bf.RouteIndex(graph).with_weights(weights + 1), graph.with_weights(weights + 1)
    shops, amounts = [5, 90, 17, 150], np.arange(graph.vertices) % 3
    np.testing.assert_array_equal(bf.nearest(index, None, shops, 2), bf.nearest(graph, None, shops, 2))
    np.testing.assert_array_equal(bf.within(index, shops, 60), bf.within(graph, shops, 60))
    np.testing.assert_allclose(
        bf.accessibility(index, amounts, 90, 0.01), bf.accessibility(graph, amounts, 90, 0.01)
    )


def test_integers_past_53_bits_are_exact_on_request(backend):
    index = bf.RouteIndex(bf.Graph.from_edges([0, 1], [1, 2], [1, 1], backend=backend)).with_weights(
        [2**62, 1]
    )
    assert index.distance(0, 2, exact=True) == 2**62 + 1
    assert index.distances([0, 2], [2, 0], exact=True).tolist() == [[2**62 + 1, 0], [0, bf.UNREACHED]]
    with pytest.warns(RuntimeWarning, match="rounded"):
        index.distance(0, 2)


def test_threads_share_an_index(backend):
    graph = bf.Graph.from_edges(*streets(4), backend=backend)
    index = bf.RouteIndex(graph)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: check(index, graph), range(3)))


def test_progress_is_reported_and_may_stop_the_build():
    graph, calls = bf.Graph.from_edges(*streets(5, 30)), []
    bf.RouteIndex(graph, progress=lambda done, total: calls.append(done / total))
    assert len(calls) > 1
    with pytest.raises(ZeroDivisionError):
        bf.RouteIndex(graph, progress=lambda done, total: total / done)


def test_bad_input_is_refused(tmp_path):
    index = bf.RouteIndex(bf.Graph.from_edges([0, 1], [1, 2]))
    with pytest.raises(bf.InputError, match="negative"):
        index.with_weights([1, -1])
    with pytest.raises(bf.InputError, match="no vertex 3"):
        index.path(0, 3)
    with pytest.raises(bf.InputError, match="search it plainly"):
        bf.RouteIndex(bf.Graph.from_edges(*np.random.default_rng(0).integers(8000, size=(2, 80000))))
    with pytest.raises(bf.InputError, match="a raster stores no arcs"):
        bf.RouteIndex(bf.Graph.from_raster(np.ones((2, 2))))
    with pytest.raises(TypeError, match="the index's own methods"):
        bf.sssp(index, 0)
    with pytest.raises(TypeError, match="save it"):
        pickle.dumps(index)
    with pytest.raises(FileNotFoundError):
        bf.RouteIndex.load(tmp_path / "none")
    index.save(path := tmp_path / "cut")
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(bf.InputError, match="damaged"):
        bf.RouteIndex.load(path)


def test_a_file_of_version_1_loads():
    index = bf.RouteIndex.load(Path(__file__).parent / "../loaders/samples/version1.bfi")
    assert index.path("Oslo", "Kiel") == ["Oslo", "Malmo", "Kiel"]


def test_weights_and_results_stay_on_the_Gpu(gpu):
    cupy = pytest.importorskip("cupy")
    sources, targets, weights = streets(6)
    index = bf.RouteIndex(
        bf.Graph.from_edges(*map(cupy.asarray, (sources, targets, weights)), directed=False)
    )
    changed = index.with_weights(cupy.asarray(weights + 2))
    table = changed.distances()
    assert isinstance(table, cupy.ndarray)
    np.testing.assert_array_equal(
        table.get(), bf.distances(bf.Graph.from_edges(sources, targets, weights + 2, directed=False))
    )
    assert (weights + 2)[changed.edges(3, 150)].sum() == changed.distance(3, 150)
