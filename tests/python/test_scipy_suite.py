"""The installed SciPy's own tests of its shortest paths, with Brushfire's functions in their place."""

import functools

import pytest

from brushfire import csgraph

suite = pytest.importorskip("scipy.sparse.csgraph.tests.test_shortest_path")

# Those of `yen` would test SciPy against itself.
globals().update(
    {name: test for name, test in vars(suite).items() if name[:5] == "test_" and "yen" not in name}
)


@pytest.fixture(autouse=True)
def _use_brushfire(monkeypatch: pytest.MonkeyPatch, backend: str) -> None:
    for name in ("bellman_ford", "dijkstra", "johnson", "shortest_path"):
        monkeypatch.setattr(suite, name, functools.partial(getattr(csgraph, name), backend=backend))
