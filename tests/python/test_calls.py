"""Searches, tables, components and walks."""

import doctest
import itertools
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from samples import KITE, KITE_DISTANCES, Backend, arc_weights, random_matrix, with_negative_weights
from scipy.sparse import csgraph

import brushfire
from brushfire import UNREACHED, Graph, InputError, bfs, sssp


@pytest.fixture
def kite(backend: Backend) -> Graph:
    return Graph.from_edges(*KITE, backend=backend)


def test_a_result_has_distances_parents_and_paths(kite: Graph) -> None:
    paths = sssp(kite, 0)
    for _ in ("from the engine", "from the arrays"):
        assert [paths.path(vertex) for vertex in (3, 0, 4)] == [[0, 2, 1, 3], [0], []]
        assert [paths.distance(vertex) for vertex in range(5)] == KITE_DISTANCES
        assert paths.distances.tolist() == KITE_DISTANCES
        assert paths.parents.tolist() == [0, 2, 0, 1, -1]
    assert bfs(kite, 0).distances.tolist() == [0, 1, 1, 2, math.inf]


def test_options_narrow_a_search(kite: Graph) -> None:
    assert sssp(kite, [0, 4]).distances.tolist() == [0, 5, 2, 1, 0]
    assert sssp(kite, np.array([0]), target=1).distances.tolist() == [0, 5, 2, math.inf, math.inf]
    assert sssp(kite, np.int64(0), max_distance=4.5).distances.tolist() == [
        0,
        math.inf,
        2,
        math.inf,
        math.inf,
    ]
    assert bfs(kite, 0, max_distance=1).distance(3) == math.inf
    with pytest.raises(InputError, match="parents=False"):
        sssp(kite, 0, parents=False).path(3)


@pytest.mark.parametrize("source", [5, -1, 2**32, [0, 5], np.array([-1])])
def test_a_source_must_be_a_vertex(source: object) -> None:
    with pytest.raises(InputError, match="vertex"):
        bfs(Graph.from_edges(*KITE), source)


def test_exact_distances_keep_all_their_bits(backend: Backend) -> None:
    graph = Graph.from_edges([0, 1], [1, 2], [2**62, 1], vertices=4, backend=backend)
    paths = sssp(graph, 0, exact=True)
    assert (paths.distance(2), paths.distance(3)) == (2**62 + 1, math.inf)
    assert paths.distances.tolist() == [0, 2**62, 2**62 + 1, UNREACHED]
    assert brushfire.distances(graph, 0, [2, 3], exact=True).tolist() == [[2**62 + 1, UNREACHED]]
    with pytest.warns(RuntimeWarning, match="exact=True"):
        assert sssp(graph, 0).distances[2] == 2.0**62
    with pytest.raises(InputError, match="integer weights"):
        sssp(Graph.from_edges([0], [1], [2.0]), 0, exact=True)


def test_negative_weights_give_the_same_paths_before_and_after_the_copy(backend: Backend) -> None:
    matrix = with_negative_weights(random_matrix(2, whole=True), 2)
    graph, weights = Graph(matrix, backend=backend), arc_weights(matrix)
    for source in range(8):
        expected = csgraph.bellman_ford(matrix, indices=source)
        for limit in (math.inf, 3):
            paths = sssp(graph, source, max_distance=limit)
            routes = [paths.path(vertex) for vertex in range(graph.vertices)]
            assert_array_equal(paths.distances, np.where(expected <= limit, expected, math.inf))
            assert len(paths.parents) == graph.vertices
            for vertex, route in enumerate(routes):
                length = sum(weights[arc] for arc in itertools.pairwise(route)) if route else math.inf
                assert (length, route) == (paths.distances[vertex], paths.path(vertex))


def test_a_negative_cycle_is_named_by_its_labels(backend: Backend) -> None:
    graph = Graph.from_edges(["s", "a", "b"], ["a", "b", "a"], [1, -2, 1], backend=backend)
    for call in (sssp, brushfire.distances):
        with pytest.raises(brushfire.NegativeCycleError, match=r"'[ab]' -> '[ab]'") as caught:
            call(graph, "s")
        assert set(caught.value.cycle) == {"a", "b"}
    assert bfs(graph, "s").distance("b") == 2


def test_nan_stops_sssp_but_not_bfs(backend: Backend) -> None:
    graph = Graph.from_edges([0], [1], [math.nan], backend=backend)
    with pytest.raises(InputError, match="NaN"):
        sssp(graph, 0)
    assert bfs(graph, 0).distance(1) == 1


def test_results_outlive_later_calls_and_their_graph(backend: Backend) -> None:
    matrix = random_matrix(3)
    graph = Graph(matrix, backend=backend)
    results = [sssp(graph, source) for source in range(10)]
    brushfire.components(graph)
    assert len(graph._contexts._idle) == 2
    del graph
    assert_array_equal([paths.distances for paths in results], csgraph.dijkstra(matrix, indices=range(10)))


def test_threads_share_a_graph(backend: Backend) -> None:
    matrix = random_matrix(4, 500)
    graph, expected = Graph(matrix, backend=backend), csgraph.dijkstra(matrix)

    def agrees(source: int) -> bool:
        held = [sssp(graph, source + offset) for offset in range(3)]
        return np.array_equal([paths.distances for paths in held], expected[source : source + 3])

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(agrees, range(200)))


def test_tables_and_pairs(backend: Backend) -> None:
    matrix = random_matrix(5, whole=True)
    graph, expected = Graph(matrix, backend=backend), csgraph.dijkstra(matrix)
    rows, columns = [3, 1, 3, 59], [0, 7, 7, 2]
    assert_array_equal(brushfire.distances(graph, rows, columns), expected[np.ix_(rows, columns)])
    assert_array_equal(brushfire.distances(graph, rows, columns, paired=True), expected[rows, columns])
    assert_array_equal(brushfire.distances(graph, max_distance=4), csgraph.dijkstra(matrix, limit=4))
    assert_array_equal(brushfire.distances(graph, hops=True), csgraph.dijkstra(matrix, unweighted=True))
    assert brushfire.distances(graph, rows, []).shape == (4, 0)
    with pytest.raises(InputError, match="a target for each"):
        brushfire.distances(graph, rows, [1], paired=True)


def test_components_agree_with_scipy(backend: Backend) -> None:
    matrix = random_matrix(6, 200, 0.6)
    found = brushfire.components(Graph(matrix, backend=backend))
    count, labels = csgraph.connected_components(matrix, connection="weak")
    assert (found.count, found.largest) == (count, np.bincount(labels).max())
    assert_array_equal(found.labels, np.unique(labels, return_index=True)[1][labels])


def test_walks_follow_arcs_and_their_seed(kite: Graph) -> None:
    found = brushfire.walk(kite, 0, walkers=200, steps=4, seed=9, target=3, record=True)
    assert found.walks is not None
    assert {tuple(row) for row in found.walks.tolist()} == {(0, 1, 3, -1, -1), (0, 2, 1, 3, -1)}
    assert_array_equal(found.visits, np.bincount(found.walks[found.walks >= 0], minlength=5))
    assert (found.arrived, found.steps) == (200, found.visits.sum() - 200)
    again = brushfire.walk(Graph.from_edges(*KITE), 0, walkers=200, steps=4, seed=9, target=3)
    assert_array_equal(again.visits, found.visits)
    assert brushfire.walk(kite, 0, walkers=9000, steps=1, weighted=True).visits[1] == pytest.approx(
        7000, 0.03
    )
    with pytest.raises(InputError, match="steps"):
        brushfire.walk(kite, 0, steps=-1)


def test_the_examples_in_the_docstrings_hold() -> None:
    for module in (brushfire, brushfire.csgraph):
        failed, tried = doctest.testmod(module)
        assert tried > 0 and failed == 0
