"""Graphs written to files."""

from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from numpy.testing import assert_array_equal
from samples import KITE, Backend, random_matrix
from scipy.sparse.csgraph import dijkstra

import brushfire
from brushfire import Graph, InputError, read, sssp

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize(
    ("name", "whole"), [("g.bfg", False), ("g.mtx", False), ("g.mtx", True), ("g.wsg", True)]
)
def test_reads_back_the_same(
    tmp_path: Path, backend: Backend, name: str, whole: bool, directed: bool
) -> None:
    matrix = random_matrix(4, whole=whole)
    matrix = matrix if directed else scipy.sparse.triu(matrix)
    graph = Graph(matrix, directed=directed, backend=backend)
    graph.save(tmp_path / name)
    loaded = read(tmp_path / name)
    assert (loaded.arcs, loaded.directed, loaded.labels) == (graph.arcs, directed, None)
    assert_array_equal(brushfire.distances(loaded), dijkstra(matrix, directed))


@pytest.mark.parametrize("name", ["g.bfg", "g.csv", "g.tsv", "g.txt"])
@pytest.mark.parametrize(
    "labels",
    [
        [3, 1, 2, 0],
        [2**62, -5, 7, 11],
        [2**64 - 1, 0, 7, 11],
        ["Zürich", "New York", 'a "b", c', "=1+1"],
    ],
)
def test_keeps_labels_in_any_order(tmp_path: Path, name: str, labels: list[object]) -> None:
    network = nx.Graph()
    network.add_weighted_edges_from(zip(labels[:-1], labels[1:], [0.1, 2.0, 1e-9], strict=True))
    Graph(network).save(tmp_path / name)
    paths = sssp(read(tmp_path / name), labels[0])
    assert paths.path(labels[-1]) == labels
    assert paths.distance(labels[-1]) == 0.1 + 2.0 + 1e-9


@pytest.mark.filterwarnings("ignore:The default value for `spmatrix`")
def test_scipy_and_pandas_read_what_is_written(tmp_path: Path) -> None:
    matrix = random_matrix(5)
    Graph(matrix).save(tmp_path / "g.dat", format="mtx")
    with (tmp_path / "g.dat").open("rb") as file:
        entries = scipy.io.mmread(file, spmatrix=False)
    assert_array_equal(entries.toarray(), matrix.toarray())
    frame = pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"], "weight": [1.5, 2.0]})
    Graph.from_frame(frame).save(str(tmp_path / "g.csv"))
    assert pd.read_csv(tmp_path / "g.csv").equals(frame)


def test_keeps_the_direction_and_kind_of_weights_that_were_given(tmp_path: Path) -> None:
    Graph(np.array([[0, 2.0], [2.0, 0]])).save(tmp_path / "g.mtx")
    assert (tmp_path / "g.mtx").read_text().startswith("%%MatrixMarket matrix coordinate real general\n")


def test_a_view_with_unsorted_rows_is_written_soundly(tmp_path: Path) -> None:
    Graph.from_csr([0, 2, 2, 2], np.array([2, 1], np.int32), [4, 5]).save(tmp_path / "g.bfg")
    assert sssp(read(tmp_path / "g.bfg"), 0).distances.tolist() == [0, 5, 4]


@pytest.mark.parametrize(
    ("graph", "name", "words"),
    [
        (Graph.from_edges(["b"], ["a"]), "g.mtx", "labels become numbers from 1"),
        (Graph.from_edges([0], [1], vertices=3), "g.csv", "vertices without arcs, so 1 are left out"),
        (Graph.from_edges([0], [1], [5]), "g.sg", "holds no weights"),
        (Graph.from_csr([0, 2, 2], [1, 1], [5, 1]), "g.bfg", "only the lightest"),
        (Graph(nx.Graph([((0, 0), (0, 1))])), "g.bfg", r"labels such as \(0, 0\) become texts"),
        (Graph(nx.Graph([(1, "1")])), "g.bfg", "read alike"),
    ],
)
def test_a_loss_draws_a_warning(tmp_path: Path, graph: Graph, name: str, words: str) -> None:
    with pytest.warns(UserWarning, match=words) as caught:
        graph.save(tmp_path / name)
    assert caught[0].filename == __file__
    assert brushfire.components(read(tmp_path / name)).largest == 2


@pytest.mark.parametrize(
    ("labels", "words"), [(["007", "8"], "text_ids=True"), (["a\nb", "c"], "refuse"), (["", "c"], "refuse")]
)
def test_texts_that_only_bfg_keeps(tmp_path: Path, labels: list[str], words: str) -> None:
    graph = Graph.from_edges(labels[:1], labels[1:])
    with pytest.warns(UserWarning, match=words):
        graph.save(tmp_path / "g.csv")
    graph.save(tmp_path / "g.bfg")
    assert list(read(tmp_path / "g.bfg").labels) == labels


def test_a_failure_leaves_the_older_file(tmp_path: Path) -> None:
    path = tmp_path / "g.wsg"
    path.write_text("older")
    with pytest.raises(InputError, match="wsg"):
        Graph.from_edges([0], [1], [0.5]).save(path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "older")


def test_names_what_cannot_be_written(tmp_path: Path) -> None:
    graph = Graph.from_edges(*KITE)
    for name, words in (("g.mtx.gz", "compressed"), ("g.gr", "only read")):
        with pytest.raises(InputError, match=words):
            graph.save(tmp_path / name)
    with pytest.raises(InputError, match="sheet"):
        graph.save(tmp_path / "g", format="sheet")
    with pytest.raises(FileNotFoundError):
        graph.save(tmp_path / "missing" / "g.bfg")
    assert not list(tmp_path.iterdir())
