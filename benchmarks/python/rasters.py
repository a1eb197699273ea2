#!/usr/bin/env python3
"""Cost distances on rasters, in whole calls from an array to an array, beside the peers that are installed.

Each call makes the graph, searches from a corner with default options, and reads the distances.
"""

import argparse
import importlib
import importlib.util
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import ndimage
from timing import milliseconds

import brushfire

#: The metres between the samples of an SRTM3 tile, and the height that marks a void in one.
TILE_SPACING, VOID = 90, -32768


def slope_costs(path: str) -> Any:  # noqa: ANN401
    """Tobler's hiking function of the slopes. Voids take the nearest height: dijkstra3d has no walls."""
    metres = np.load(path)["metres"]
    nearest = ndimage.distance_transform_edt(metres == VOID, return_distances=False, return_indices=True)
    slopes = np.hypot(*np.gradient(metres[tuple(nearest)].astype(float), TILE_SPACING))
    return np.exp(3.5 * slopes)


def seeded_costs(kind: str, shape: tuple[int, ...], xp: Any) -> Any:  # noqa: ANN401
    """From 1 to 100: in every cell by itself, or as waves that are 50 to 500 cells long."""
    if kind == "noisy":
        return 1 + 99 * xp.random.default_rng(1).random(shape)
    random, waves = np.random.default_rng(1), xp.zeros(shape)
    axes = xp.ogrid[tuple(slice(extent) for extent in shape)]
    for length in np.geomspace(50, 500, 6):
        heading = random.normal(size=len(shape))
        heading *= 2 * np.pi / length / np.linalg.norm(heading)
        waves += xp.sin(sum(float(part) * axis for part, axis in zip(heading, axes, strict=True)) + length)
    return 10 ** (1 + waves / 6)


def rasters(shapes: list[str], tile: str | None, xp: Any) -> Iterator[tuple[str, Any]]:  # noqa: ANN401
    if tile:
        yield "slopes", xp.asarray(slope_costs(tile))
    for shape in shapes:
        for kind in ("smooth", "noisy"):
            yield kind, seeded_costs(kind, tuple(map(int, shape.split("x"))), xp)


def peers() -> dict[str, Callable[[Any], Any]]:
    """dijkstra3d works in float32, and charges each step the cost of its target whatever its length."""
    calls: dict[str, Callable[[Any], Any]] = {}
    if importlib.util.find_spec("skimage"):
        solver = importlib.import_module("skimage.graph").MCP_Geometric
        calls["scikit-image"] = lambda costs: solver(costs).find_costs([(0,) * costs.ndim])[0]
    if importlib.util.find_spec("dijkstra3d"):
        field = importlib.import_module("dijkstra3d").distance_field
        calls["dijkstra3d"] = lambda costs: field(costs, (0,) * costs.ndim)
    return calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help="of seeded rasters, such as 1201x1201 or 200x200x200")
    parser.add_argument("--tile", help="an .npz file whose array `metres` holds an SRTM3 tile")
    parser.add_argument("--backend", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--arrays", choices=["numpy", "cupy"], default="numpy")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--peers", action="store_true", help="also time scikit-image and dijkstra3d")
    asked = parser.parse_args()
    if asked.threads:
        brushfire.set_threads(asked.threads)

    def ours(costs: Any) -> Any:  # noqa: ANN401
        return brushfire.sssp(brushfire.Graph.from_raster(costs, backend=asked.backend), 0).distances

    for kind, costs in rasters(asked.shapes, asked.tile, importlib.import_module(asked.arrays)):
        found = ours(costs)  # which also loads the kernels
        line = f"{'x'.join(map(str, costs.shape)):>12} {kind:6}"
        for name, call in {"brushfire": ours, **(peers() if asked.peers else {})}.items():
            line += f"  {name} {milliseconds(partial(call, costs), asked.repeats):8.2f} ms"
            if name == "scikit-image":
                np.testing.assert_allclose(found, call(costs), rtol=1e-9)
        print(line, flush=True)


if __name__ == "__main__":
    main()
