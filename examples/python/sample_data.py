"""Generated data for the manual's task pages, so that they run without a download."""

import itertools
import math
import random
from typing import Any

import networkx
import numpy as np
import numpy.typing as npt

_METRES_IN_A_DEGREE = 111_195


def town() -> networkx.MultiDiGraph:
    """Streets in the form that OSMnx gives, with main roads, one-way streets and a river with two bridges."""
    columns, rows, block_metres, bridges = 45, 31, 140, (7, 23)
    draw = random.Random(1).random
    streets = networkx.MultiDiGraph(crs="epsg:4326")
    ids, places = {}, {}
    for column, row in itertools.product(range(columns), range(rows)):
        bend = 1.5 * math.sin(row / 5) + (1.2 if column > 27 else 0)
        x, y = (column + bend + draw() / 2) * block_metres, (row + draw() / 2) * block_metres
        ids[column, row], places[column, row] = 4_000_000_000 + 1000 * column + row, (x, y)
        streets.add_node(ids[column, row], x=x / _METRES_IN_A_DEGREE, y=y / _METRES_IN_A_DEGREE)

    for (column, row), eastward in itertools.product(ids, (True, False)):
        here, there = (column, row), (column + 1, row) if eastward else (column, row + 1)
        is_main = row % 8 == 7 if eastward else column % 10 == 2
        crosses_river = eastward and column == 27
        if there not in ids or (crosses_river and row not in bridges) or (not is_main and draw() < 0.1):
            continue
        length, speed = math.dist(places[here], places[there]), 50 if is_main else 20
        one_way = not is_main and draw() < 0.1
        for start, end in [(here, there)] if one_way else [(here, there), (there, here)]:
            streets.add_edge(ids[start], ids[end], length=length, travel_time=length / (speed / 3.6))
    return streets.subgraph(max(networkx.strongly_connected_components(streets), key=len)).copy()


def hills() -> npt.NDArray[np.float64]:
    """Heights in metres, on 240 by 400 cells that are 30 metres wide."""
    draw = random.Random(4).random
    row, column = np.mgrid[:240, :400]
    height = np.full(row.shape, 500.0)
    for wavelength in np.geomspace(260, 18, 24):
        angle, phase = 2 * math.pi * draw(), 2 * math.pi * draw()
        along = row * math.sin(angle) + column * math.cos(angle)
        height += 0.4 * wavelength * np.sin(2 * math.pi * along / wavelength + phase)
    return height


def point_cloud() -> tuple[npt.NDArray[Any], npt.NDArray[Any]]:
    """600 points in a square, and two rows of indices that join each point to its neighbours both ways."""
    draw = random.Random(1).random
    points = np.array([(draw(), draw()) for _ in range(600)])
    gaps = np.linalg.norm(points[:, None] - points, axis=2)
    return points, np.array(np.nonzero((gaps > 0) & (gaps < 0.08)))
