"""Graphs from files."""

import bz2
import csv
import gzip
import lzma
import os
import shutil
import subprocess
import sys
import tarfile
import threading
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import brushfire
from brushfire import InputError, read, sssp

SAMPLES = Path(__file__).parent.parent / "loaders" / "samples"
MATRIX = b"%%MatrixMarket matrix coordinate integer general\n3 3 2\n1 2 7\n2 3 2\n"
DIMACS = b"p sp 3 2\na 1 2 7\na 2 3 2\n"


def written(path: Path, content: bytes) -> Path:
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(
    ("name", "first"),
    [(f"kite.{kind}", 0) for kind in ("mtx", "tar.gz", "wsg", "npz")]
    + [(f"kite.{kind}", 1) for kind in ("csv", "gr", "graphml", "gml", "net", "tntp")],
)
def test_matrices_count_from_0_and_lists_keep_their_ids(name: str, first: int) -> None:
    graph = read(SAMPLES / name)
    assert (graph.labels is None) == (first == 0)
    assert sssp(graph, first).path(first + 3) == [first, first + 2, first + 1, first + 3]
    assert sssp(read(str(SAMPLES / name), labels=False), 0).distances.tolist()[:4] == [0, 5, 2, 6]


def test_reads_metis_and_bfg_and_keeps_any_ids_on_request() -> None:
    assert read(SAMPLES / "kite.graph", labels=True).labels == range(1, 5)
    assert not read(SAMPLES / "kite.graph").directed
    assert read(SAMPLES / "version1.bfg").arcs > 0


@pytest.mark.filterwarnings("ignore:.*is not UTF-8")
@pytest.mark.parametrize(
    "ids",
    [[-5, 7, 2**40], [3, 2**63, 2**64 - 1], ["Bodø", "Oslo", "\udce9"]],
    ids=["signed", "unsigned", "text"],
)
def test_ids_with_gaps_and_texts_are_labels(tmp_path: Path, ids: list[Any]) -> None:
    text = f"{ids[0]} {ids[1]}\n{ids[1]} {ids[2]}\n".encode(errors="surrogateescape")
    graph = read(written(tmp_path / "edges.txt", text), header="none")
    assert brushfire.bfs(graph, ids[0]).path(ids[2]) == ids
    for stranger in (4, -(2**70), 2**70):
        with pytest.raises(InputError, match="no vertex"):
            graph.index(stranger)


needs_pythons_unpacker = pytest.mark.skipif(brushfire._native.UNPACKS, reason="this build has libarchive")


def zstd_compress(content: bytes) -> bytes:
    if shutil.which("zstd") is None:
        pytest.skip("the zstd command is not installed")
    return subprocess.run(["zstd"], input=content, capture_output=True, check=True).stdout


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_unpacks_and_refuses_damage(tmp_path: Path, suffix: str) -> None:
    packers: dict[str, Any] = {
        "gz": gzip.compress,
        "bz2": bz2.compress,
        "xz": lzma.compress,
        "zst": zstd_compress,
    }
    packed = packers[suffix](DIMACS)
    path = tmp_path / f"roads.gr.{suffix}"
    assert sssp(read(written(path, packed)), 1).distance(3) == 9
    for damaged in (packed[:-6], packed[:20] + bytes([packed[20] ^ 0x55]) + packed[21:]):
        with pytest.raises(InputError, match=f"roads.gr.{suffix}: .*truncated or damaged"):
            read(written(path, damaged))


@pytest.mark.parametrize("kind", ["zip", "tar.xz"])
def test_finds_the_graph_in_an_archive(tmp_path: Path, kind: str) -> None:
    def archive(members: dict[str, bytes]) -> Path:
        path = tmp_path / f"packed.{kind}"
        with zipfile.ZipFile(path, "w") if kind == "zip" else tarfile.open(path, "w:xz") as packed:
            for name, content in members.items():
                add = packed.write if isinstance(packed, zipfile.ZipFile) else packed.add
                add(written(tmp_path / "member", content), name)
        return path

    assert read(archive({"a/a_coord.mtx": b"", "a/a.mtx": MATRIX})).arcs == 2
    assert read(archive({"README": b"Hello", "x/roads.gr.gz": gzip.compress(DIMACS)})).arcs == 2
    inner = archive({"roads.gr.xz": lzma.compress(DIMACS)}).read_bytes()
    assert read(archive({"README": b"Hello", f"inner.{kind}": inner})).arcs == 2
    with pytest.raises(InputError, match=rf"^[^:]*packed\.{kind}[^/]*truncated or damaged"):
        read(archive({"roads.gr.gz": gzip.compress(DIMACS)[:-8] + bytes(8)}))
    rivals = archive({"x/one.gr": DIMACS, "x/two.gr": b"a 1 2 3\n"})
    assert read(rivals, member="two.gr").arcs == 1
    with pytest.raises(InputError, match=r"holds 'x/one.gr', 'x/two.gr'. Choose with `member`"):
        read(rivals)


@needs_pythons_unpacker
@pytest.mark.parametrize(("field", "value"), [(8, 1), (10, 9)], ids=["encrypted", "deflate64"])
def test_a_zip_that_python_cannot_open_is_an_input_error(tmp_path: Path, field: int, value: int) -> None:
    with zipfile.ZipFile(path := tmp_path / "roads.zip", "w") as packed:
        packed.writestr("roads.gr", DIMACS)
    content = bytearray(path.read_bytes())
    content[content.index(b"PK\x01\x02") + field] = value
    with pytest.raises(InputError, match=r"roads\.zip: 'roads\.gr' .* unpack it first"):
        read(written(path, bytes(content)))


@needs_pythons_unpacker
def test_a_python_without_lzma_says_so(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    path = written(tmp_path / "roads.gr.xz", lzma.compress(DIMACS))
    monkeypatch.setitem(sys.modules, "lzma", None)
    with pytest.raises(brushfire.ResourceError, match="no lzma module"):
        read(path)


def test_options_shape_the_graph(tmp_path: Path) -> None:
    path = written(tmp_path / "trips.csv", b"km;to;from\n-1,5;b;a\n2;b;a\n0;c;b\n")
    columns: dict[str, Any] = dict(source_column="from", target_column=2, weight_column="km", decimal="comma")
    assert sssp(read(path, **columns), "a").distance("c") == -1.5
    assert sssp(read(path, weights="abs", reverse=True, **columns), "c").distance("a") == 1.5
    summed = read(path, duplicates="sum", separator=";", header=np.int64(1), **columns)
    assert sssp(summed, "a").distance("b") == 0.5
    assert read(path, drop_zeros=True, undirected=True, **columns).arcs == 2
    assert read(written(tmp_path / "roads.txt", DIMACS), format="dimacs").arcs == 2


def test_errors_name_the_file_the_line_and_the_argument(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError):
        read(tmp_path / "missing.mtx")
    with pytest.raises(IsADirectoryError):
        read(tmp_path)
    with pytest.raises(InputError, match=r"^[^:]*bad\.mtx\.gz: line 4"):
        read(written(tmp_path / "bad.mtx.gz", gzip.compress(MATRIX.replace(b"2 3 2", b"2 x 2"))))
    wide = written(tmp_path / "wide.mtx", MATRIX.replace(b"3 3 2", b"3 4 2"))
    with pytest.raises(InputError, match="`bipartite`"):
        read(wide)
    assert read(wide, bipartite=True).vertices == 7
    with pytest.raises(InputError, match="weights='abs', 'real', 'imag' or 'unit'"):
        read(
            written(tmp_path / "i.mtx", b"%%MatrixMarket matrix coordinate complex general\n2 2 1\n1 2 0 1\n")
        )
    with pytest.raises(InputError, match="no archive"):
        read(wide, member="wide.mtx")


@pytest.mark.parametrize("argument", ["backend", "arrays"])
def test_a_misspelt_placement_is_refused_before_the_file_is_read(tmp_path: Path, argument: str) -> None:
    with pytest.raises(InputError, match=f"^{argument}='cuda' is none of"):
        read(tmp_path / "missing.mtx", **{argument: "cuda"})  # type: ignore[arg-type]


def test_content_tells_the_packing_whatever_the_name(tmp_path: Path) -> None:
    assert read(written(tmp_path / "plain.gr.gz", DIMACS)).arcs == 2
    assert read(written(tmp_path / "packed.gr", gzip.compress(DIMACS))).arcs == 2


def test_reads_a_pipe(tmp_path: Path) -> None:
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=(gzip.compress(MATRIX),), daemon=True).start()
    assert read(pipe).arcs == 2


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("table", ["expected_mtx.tsv", "expected_other.tsv"])
def test_other_peoples_files_give_their_known_answers(shared: Path, table: str) -> None:
    flags: dict[str, dict[str, Any]] = {
        "": {},
        "--reverse": {"reverse": True},
        "--undirected": {"undirected": True},
        "--weights abs": {"weights": "abs"},
    }
    for row in csv.DictReader((shared / "graphs" / table).read_text().splitlines(), delimiter="\t"):
        options: dict[str, Any] = {
            "weights": "unit" if row["command"] == "bfs" else None,
            **flags[row["flags"]],
        }
        graph = read(shared / "graphs" / row["file"], labels=True, **options)
        assert graph.labels is not None
        source = row["source"] if isinstance(graph.labels[0], str) else int(row["source"])
        distances = getattr(brushfire, row["command"])(graph, source).distances
        reached = distances[np.isfinite(distances)]
        expected = [float(row[key]) for key in ("reached", "max_distance", "sum_distance")]
        assert [len(reached), reached.max(), reached.sum()] == pytest.approx(expected, 1e-9), row
