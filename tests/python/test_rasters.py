"""Graph.from_raster: its arrays, its cells, scikit-image's answers, and what it refuses."""

import inspect
import pickle
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import brushfire
from brushfire import Graph, InputError, bfs, sssp

INF = np.inf
#: The wall in the middle makes the way from corner to corner go round by the cheap side.
YARD = np.array([[1, 1, 1], [9, np.nan, 1], [9, 9, 1]])


def seeded_costs(kind: str, shape: tuple[int, ...], random: np.random.Generator) -> Any:
    costs = random.uniform(1, 100, shape)
    if kind == "plateaus":
        costs[costs < 80] = 0
    elif kind == "wide":
        costs = 10 ** (costs / 4 - 12)
    elif kind == "walls":
        costs = np.where(costs < 30, random.choice([-1, INF], shape), costs)
    costs.flat[0] = 1
    return costs


@pytest.mark.parametrize("kind", ["noisy", "plateaus", "wide", "walls"])
@pytest.mark.parametrize("shape", [(1, 50), (50, 1), (61, 47), (13, 1, 17), (12, 15, 11)], ids=str)
def test_distances_equal_scikit_images(backend: str, kind: str, shape: tuple[int, ...]) -> None:
    solver = pytest.importorskip("skimage.graph").MCP_Geometric
    random = np.random.default_rng(len(kind) + sum(shape))
    for diagonals in (True, False):
        costs, spacing = seeded_costs(kind, shape, random), tuple(random.uniform(0.1, 30, len(shape)))
        sources = random.permutation(np.argwhere((costs >= 0) & (costs < INF)))[:3]
        expected = solver(costs, fully_connected=diagonals, sampling=spacing).find_costs(sources)[0]
        found = sssp(Graph.from_raster(costs, diagonals, spacing, backend=backend), sources).distances
        assert_allclose(found, expected, rtol=1e-9)


def test_a_real_tile_equals_scikit_image(backend: str, shared: Path) -> None:
    solver = pytest.importorskip("skimage.graph").MCP_Geometric
    metres = np.load(shared / "graphs/srtm-pyrenees.npz")["metres"][:400, -400:]
    costs = np.where(metres < 0, -1, 1 + np.hypot(*np.gradient(metres.astype(float), 90)))
    found = sssp(Graph.from_raster(costs, spacing=90, backend=backend), (0, 0)).distances
    assert_allclose(found, solver(costs, sampling=(90, 90)).find_costs([(0, 0)])[0], rtol=1e-9)


def test_results_have_the_rasters_shape_and_paths_are_tuples(backend: str) -> None:
    graph = Graph.from_raster(YARD, diagonals=False, backend=backend)
    assert (graph.vertices, graph.arcs, graph.directed, graph.labels) == (9, 16, False, None)
    assert graph.index((2, 1)) == 7
    assert "raster of the shape (3, 3)" in repr(graph)
    fresh = sssp(graph, (0, 0))
    for paths in (fresh, pickle.loads(pickle.dumps(sssp(graph, 0)))):
        assert paths.path((2, 2)) == paths.path(8) == [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2)]
        assert (paths.path((1, 1)), paths.distance((1, 1)), paths.distance((2, 1))) == ([], INF, 9)
        assert paths.distances.tolist() == [[0, 1, 2], [5, INF, 3], [14, 9, 4]]
        assert paths.parents.tolist() == [[0, 0, 1], [0, -1, 2], [3, 8, 5]]
        assert paths.reached().tolist() == [0, 1, 2, 3, 5, 6, 7, 8]
    assert bfs(graph, (0, 0), max_distance=1, exact=True).distances[0].tolist() == [0, 1, brushfire.UNREACHED]
    assert sssp(graph, (0, 0), target=(0, 2)).reached().tolist() == [0, 1, 2]
    assert sssp(graph, [(0, 0), (2, 2)], starts=[0, 1]).origins.tolist() == [[0, 0, 0], [0, -1, 8], [0, 8, 8]]


def test_a_route_costs_its_distance(backend: str) -> None:
    costs = seeded_costs("walls", (20, 21, 22), np.random.default_rng(3))
    paths = sssp(Graph.from_raster(costs, backend=backend), (0, 0, 0))
    end = np.unravel_index(np.where(paths.distances < INF, paths.distances, 0).argmax(), costs.shape)
    steps = [
        (costs[a] + costs[b]) / 2 * np.linalg.norm(np.subtract(a, b)) for a, b in pairwise(paths.path(end))
    ]
    assert len(steps) > 10
    assert sum(steps) == pytest.approx(paths.distance(end))


def test_each_cell_of_a_large_raster_has_its_nearest_source(backend: str) -> None:
    costs, sources = seeded_costs("noisy", (400, 500), np.random.default_rng(4)), [7, 99_999, 150_250]
    costs[100:110] = -1
    costs[:50, 250] = costs[50, 250:] = -1  # which shuts a corner off
    graph = Graph.from_raster(costs, diagonals=False, backend=backend)
    table = brushfire.distances(graph, sources)
    expected = np.where(table.min(axis=0) < INF, np.take(sources, table.argmin(axis=0)), -1)
    assert_array_equal(sssp(graph, sources).origins, expected)


def test_tables_take_cells(backend: str) -> None:
    graph, corners = Graph.from_raster(YARD, diagonals=False, backend=backend), [(0, 0), (2, 2)]
    assert brushfire.distances(graph, corners, [(0, 2), (1, 1)]).tolist() == [[2, INF], [2, INF]]
    assert brushfire.distances(graph, corners, [(0, 1), (2, 1)], paired=True).tolist() == [1, 5]
    assert_array_equal(brushfire.distances(graph, corners), [sssp(graph, cell).distances for cell in corners])
    assert [part.tolist() for part in brushfire.within(graph, (0, 0), 1)] == [[0, 0], [0, 1], [0, 1]]
    assert brushfire.nearest(graph, corners, [(1, 2), (0, 1)])[0].tolist() == [[1], [0]]


@pytest.mark.parametrize(
    "sources",
    [
        [(0, 1), (2, 2)],
        ((0, 1), (2, 2)),
        [[0, 1], [2, 2]],
        [1, 8],
        [1, (2, 2)],
        np.array([1, 8]),
        np.array([[0, 1], [2, 2]], np.uint8),
        list(np.array([[0, 1], [2, 2]])),
        np.isin(np.arange(9), [1, 8]).reshape(3, 3),
    ],
)
def test_several_cells_may_be_given_in_many_ways(sources: Any) -> None:
    assert np.flatnonzero(bfs(Graph.from_raster(YARD), sources).distances == 0).tolist() == [1, 8]


def test_any_array_of_numbers_will_do() -> None:
    costs = np.random.default_rng(1).integers(0, 100, (6, 8))
    expected = sssp(Graph.from_raster(costs.astype(float)), 0).distances
    read_only = costs.astype(float)
    read_only.flags.writeable = False
    typed = [costs.astype(dtype) for dtype in ("u1", "i2", "i4", "u8", "f2", "f4", ">f8", np.longdouble)]
    laid_out = [np.asfortranarray(read_only), read_only.repeat(2, 1)[:, ::2], read_only[::-1].copy()[::-1]]
    for given in (*typed, *laid_out, read_only, costs.tolist(), np.ma.array(costs)):
        assert_array_equal(sssp(Graph.from_raster(given), 0).distances, expected)
    assert sssp(Graph.from_raster([[True, False, False]]), 0).distances.tolist() == [[0, 0.5, 0.5]]
    assert sssp(Graph.from_raster(np.full((1, 2), 2**24 + 1, np.int32)), 0).distance(1) == 2**24 + 1
    masked = np.ma.masked_equal(np.asfortranarray([[1, 1, 7], [1, 7, 1]], np.uint8), 7)
    assert sssp(Graph.from_raster(masked, diagonals=False), 0).reached().tolist() == [0, 1, 3]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_floats_are_viewed_in_place(dtype: type) -> None:
    costs = np.ones((1, 2), dtype)
    graph = Graph.from_raster(costs, backend="cpu")
    costs[0, 1] = 3
    del costs
    assert sssp(graph, 0).distance(1) == 2


@pytest.mark.parametrize("name", ["cupy", "torch"])
@pytest.mark.usefixtures("gpu")
def test_arrays_on_a_Gpu_stay_there(name: str) -> None:
    xp = pytest.importorskip(name)
    put = xp.asarray if name == "cupy" else lambda array: xp.tensor(array, device="cuda")
    maze = np.ones((401, 400), np.float32)  # its one corridor is long enough for the host to take over
    maze[1::4, :-1] = maze[3::4, 1:] = -1
    for costs in (
        maze,
        maze.astype(np.int8).T,
        seeded_costs("walls", (30, 31, 32), np.random.default_rng(2)),
    ):
        sources = np.arange(costs.size).reshape(costs.shape) == 0
        expected = sssp(Graph.from_raster(costs, backend="cpu"), sources)
        found = sssp(Graph.from_raster(put(costs)), put(sources))
        assert type(found.distances) is type(put(costs))
        assert_array_equal(found.distances.tolist(), expected.distances)
        assert_array_equal(found.origins.tolist(), expected.origins)
    on_card = put(np.ones((1, 2)))
    graph = Graph.from_raster(on_card)
    on_card[0, 1] = 3
    assert float(on_card.sum()) == 4
    assert sssp(graph, 0).distance(1) == 2
    assert isinstance(sssp(Graph.from_raster(on_card, backend="cpu"), 0).distances, np.ndarray)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ((np.ones(4),), InputError, r"2 or 3 dimensions, but the shape \(4,\) has 1"),
        ((np.ones((2, 2, 2, 2)),), InputError, "2 or 3 dimensions"),
        ((np.ones((0, 2)),), InputError, "no cells"),
        ((np.broadcast_to(1.0, (70_000, 70_000)),), InputError, "too many cells"),
        ((YARD + 1j,), TypeError, "integers or reals, not complex"),
        ((YARD, True, 0), InputError, "spacing must be positive and finite, not 0"),
        ((YARD, True, (30, -30)), InputError, "not -30"),
        ((YARD, True, (INF, 1)), InputError, "not inf"),
        ((YARD, True, (1, 1, 1)), InputError, "each of the 2 axes, but has 3"),
        ((YARD, True, "wide"), TypeError, "spacing must be a number"),
    ],
)
def test_a_bad_raster_is_refused(arguments: tuple[Any, ...], error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        Graph.from_raster(*arguments)


@pytest.mark.parametrize(
    ("source", "error", "words"),
    [
        ((1, 1), InputError, r"source \(1, 1\) is on a wall: its cost is NaN"),
        ((0, 3), InputError, r"cell \(0, 3\) lies outside the raster, whose shape is \(3, 3\)"),
        ((-1, 0), InputError, "outside"),
        (9, InputError, "cell 9 lies outside"),
        (np.array([[0, 0], [3, 0]]), InputError, r"cell \(3, 0\) lies outside"),
        ((0, 0, 0), InputError, "has 2 indices"),
        ((0, 0.5), TypeError, "0.5 is none"),
        ((0.5, 0), TypeError, "0.5"),
        (np.ones((3, 2), bool), InputError, r"a mask of the shape \(3, 3\)"),
        (np.nonzero(YARD == 1), TypeError, "pass a mask"),
    ],
)
def test_a_bad_source_is_refused(backend: str, source: Any, error: type[Exception], words: str) -> None:
    graph = Graph.from_raster(YARD, backend=backend)
    for call in (sssp, bfs, brushfire.distances):
        with pytest.raises(error, match=words):
            call(graph, source)


def test_every_other_call_says_that_it_needs_stored_arcs(tmp_path: Path) -> None:
    graph = Graph.from_raster(np.ones((2, 2)))
    given = {"source": 0, "sources": [0], "targets": [3], "seeds": [0], "fanouts": [1], "steps": 1}
    given |= {"amounts": [1], "max_distance": 1}
    for name in set(brushfire.__all__) - {"bfs", "sssp", "distances", "within", "nearest", "Paths"}:
        call = getattr(brushfire, name)
        if not callable(call) or (inspect.isclass(call) and issubclass(call, Exception)):
            continue
        if call is brushfire.gpu_available:  # a native function has no signature, and this one no arguments
            continue
        if "graph" in (parameters := inspect.signature(call).parameters):
            needed = {
                key: given[key]
                for key in list(parameters)[1:]
                if parameters[key].default is inspect.Parameter.empty
            }
            with pytest.raises(InputError, match="a raster stores no arcs"):
                call(graph, **needed)
    for method in (
        graph.edges,
        lambda: graph.with_weights([1]),
        lambda: graph.save(tmp_path / "raster.csv"),
        lambda: sssp(graph, 0).edges(3),
        lambda: brushfire.betweenness(graph, edges=True),
    ):
        with pytest.raises(InputError, match="a raster stores no arcs"):
            method()
    assert graph.reverse() is graph
    assert not list(tmp_path.iterdir())
