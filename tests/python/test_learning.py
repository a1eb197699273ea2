"""node2vec's walks and neighbourhood samples. The library's own tests hold them to their exact odds."""

import math
import pickle

import networkx as nx
import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

import brushfire
from brushfire import Graph, InputError, sample, walk

RANDOM = np.random.default_rng(3)
TAILS, HEADS = RANDOM.integers(0, 40, (2, 400))
WEIGHTS = RANDOM.integers(1, 9, 400)
COO = scipy.sparse.coo_array((WEIGHTS, (TAILS, HEADS)), (40, 40))
FIELDS = ("vertices", "hops", "sources", "targets", "edges")


def on_host(array):
    return np.array(array.tolist(), np.int64)


def expect_the_callers_edges(graph, fanouts=(4, 3)):
    found = sample(graph, [5, 9, 5], fanouts, seed=1)
    vertices, _, sources, targets, edges = (on_host(getattr(found, field)) for field in FIELDS)
    assert vertices[:2].tolist() == [5, 9]
    assert len(edges) > 8
    drawn = np.stack([vertices[sources], vertices[targets]])
    given = np.stack([on_host(ends)[edges] for ends in graph.edges()[:2]])
    assert_array_equal(*((drawn, given) if graph.directed else (np.sort(drawn, 0), np.sort(given, 0))))
    return found


def test_node2vec_weighs_the_three_kinds_of_step(backend):
    # From 0 to 1, and then back, to 2, which is near, or to 3, which is far.
    graph = Graph.from_edges([0, 0, 1, 1, 1], [1, 2, 0, 2, 3], [1, 0, 1, 2, 8], backend=backend)
    found = walk(graph, 0, walkers=60_000, steps=2, weighted=True, p=1 / 3, q=8, record=True)
    assert np.bincount(found.walks[:, 2]) == pytest.approx([30_000, 0, 20_000, 10_000], rel=0.04)


def test_walkers_start_from_each_source_or_vertex(backend):
    graph = Graph.from_edges(["a", "b"], ["b", "c"], backend=backend)
    assert walk(graph, None, walkers_each=2, steps=0, record=True).walks[:, 0].tolist() == [0, 1, 2, 0, 1, 2]
    assert walk(graph, ["c", "a"], walkers_each=3, steps=0).visits.tolist() == [3, 0, 3]
    assert walk(graph, None, steps=9).visits.tolist() == [1, 2, 3]
    assert walk(Graph.from_edges([], [], backend=backend), None, steps=9, record=True).walks.shape == (0, 10)


def test_no_seed_draws_a_fresh_one_that_can_be_used_again():
    graph = Graph(COO)
    for call in (
        lambda **seed: (found := walk(graph, None, steps=9, q=2, record=True, **seed), found.walks.tolist()),
        lambda **seed: (found := sample(graph, range(40), [3], **seed), found.edges.tolist()),
    ):
        found, first = call(seed=None)
        assert first != call(seed=None)[1]
        assert first == call(seed=found.seed)[1]
    assert walk(graph, 0, steps=1).seed == 0
    assert sample(graph, 0, [1]).seed != sample(graph, 0, [1]).seed


@pytest.mark.parametrize(
    "make",
    [
        lambda **options: Graph.from_edges(TAILS, HEADS, WEIGHTS, **options),
        lambda **options: Graph.from_edges(TAILS, HEADS, directed=False, **options),
        lambda **options: Graph(COO, **options),
        lambda **options: Graph(COO, directed=False, **options),
        lambda **options: Graph(COO.tocsc(), **options),
        lambda **options: Graph((COO + COO.T).tocsr(), **options),
        lambda **options: Graph(COO.toarray(), **options),
        lambda **options: Graph(nx.gnm_random_graph(40, 200, seed=1), **options),
    ],
)
def test_a_samples_edges_are_the_callers(backend, make):
    graph = make(backend=backend)
    for each in (graph, graph.reverse(), graph.with_weights(np.ones(len(graph.edges()[0])))):
        expect_the_callers_edges(each)


def test_a_sample_of_all_arcs_is_the_ball_of_a_search(backend):
    graph = Graph.from_edges(TAILS[:70], HEADS[:70], backend=backend)
    found = sample(graph, [5, 9], [-1, -1])
    hops = brushfire.bfs(graph, [5, 9], max_distance=2).distances
    assert sorted(found.vertices) == np.flatnonzero(hops <= 2).tolist()
    assert_array_equal(found.hops, hops[found.vertices])
    assert sorted(found.edges) == np.flatnonzero(hops[TAILS[:70]] < 2).tolist()


def test_a_sample_takes_labels_and_weights_and_pickles(backend):
    graph = Graph.from_edges(["a", "a", "a"], ["b", "c", "d"], [0, math.inf, 2], backend=backend)
    found = pickle.loads(pickle.dumps(sample(graph, "a", [2], weighted=True)))
    assert [getattr(found, field).tolist() for field in FIELDS] == [[0, 3], [0, 1], [0], [1], [2]]
    assert all(getattr(sample(graph, [], [2]), field).shape == (0,) for field in FIELDS)


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("name", ["cupy", "torch"], ids=["CuPyGpu", "PyTorchGpu"])
@pytest.mark.usefixtures("gpu")
def test_samples_stay_on_the_card_and_equal_the_cpus(name, directed):
    library = pytest.importorskip(name)
    put = library.asarray if name == "cupy" else lambda data: library.asarray(data, device="cuda")
    graph = Graph.from_edges(put(TAILS), put(HEADS), put(WEIGHTS), directed=directed).reverse()
    twin = Graph.from_edges(TAILS, HEADS, WEIGHTS, directed=directed, backend="cpu").reverse()
    expect_the_callers_edges(graph)
    for weighted in (False, True):
        found = sample(graph, put(TAILS[:9]), [4, 3], seed=2, weighted=weighted)
        expected = sample(twin, TAILS[:9], [4, 3], seed=2, weighted=weighted)
        for field in FIELDS:
            assert getattr(found, field).__dlpack_device__()[0] == 2
            assert getattr(found, field).tolist() == getattr(expected, field).tolist()
    assert len(sample(graph, [], [2]).vertices) == 0


def test_bad_arguments_are_named():
    graph = Graph(COO)
    for call, message in (
        (lambda: walk(graph, 0, steps=1, p=0), "p must be finite and positive, not 0"),
        (lambda: walk(graph, 0, steps=1, q=-1), "q must be finite and positive, not -1"),
        (lambda: walk(graph, 0, steps=1, walkers=2, walkers_each=2), "not both"),
        (lambda: walk(graph, None, steps=1, walkers_each=-1), "walkers_each must be at least 0"),
        (lambda: sample(graph, [1, 40], [1]), "no vertex 40"),
        (lambda: sample(graph, np.array([1, -3]), [1]), "hold -3"),
        (lambda: sample(graph, 1, [1, -2]), "fan-out .* not -2"),
        (lambda: sample(graph, 1, [1], seed=-1), "seed must be at least 0"),
    ):
        with pytest.raises(InputError, match=message):
            call()
    with pytest.raises(TypeError, match="a number for each hop"):
        sample(graph, 1, 5)
