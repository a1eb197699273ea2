#!/usr/bin/env python3
"""Draws the pictures of the task pages, from the variables that each page's own code leaves.

usage: docs/pictures/draw.py [NAME...]

It needs the brushfire package, Matplotlib, and what the pages need. docs/report.md has the commands for
report.png and walk.png.
"""

import io
import re
import runpy
import sys
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from PIL import Image

import brushfire

FOLDER = Path(__file__).resolve().parent
BLUE, ORANGE, GREEN, RED, GREY = "#0072b2", "#e69f00", "#009e73", "#d7301f", "#d0d0d0"
HALO = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}


def variables_of(task: str) -> dict[str, Any]:
    run_python = runpy.run_path(str(FOLDER / "../../tests/python/manual_pages.py"))["run_python"]
    return dict(run_python(FOLDER / f"../tasks/{task}.md")[0])


def maps(figure: Figure, *titles: str) -> list[Any]:
    panels = list(figure.subplots(1, len(titles), squeeze=False)[0])
    for panel, title in zip(panels, titles, strict=True):
        panel.set(aspect="equal", title=title)
        panel.set_axis_off()
    return panels


def mark(figure: Figure, place: tuple[float, float], name: str, panel: int = 0) -> None:
    figure.axes[panel].plot(
        *place, "o", color="white", markeredgecolor="black", ms=8, zorder=5, clip_on=False
    )
    figure.axes[panel].annotate(name, place, xytext=(8, 8), textcoords="offset points", bbox=HALO, zorder=6)


def travel_times(figure: Figure) -> None:
    page = variables_of("travel-times")
    graph, places = page["graph"], page["places"]
    ends = np.stack(graph.edges()[:2], axis=1)
    (panel,) = maps(figure, "")
    minutes = page["paths"].distances[ends].mean(axis=1) / 60
    lines = panel.add_collection(
        LineCollection(places[ends], array=minutes, cmap="viridis_r", linewidths=1.4)
    )
    figure.colorbar(lines, label="minutes from home", shrink=0.8)
    for limit, outline in page["isochrones"].items():
        corners = np.array(outline.exterior.coords)
        panel.plot(*corners.T, color="black", linewidth=1.3)
        panel.annotate(f"{limit} min", corners[corners[:, 1].argmin()], ha="center", bbox=HALO)
    panel.plot(*places[[graph.index(junction) for junction in page["route"]]].T, color=RED, linewidth=3)
    for name in ("home", "work"):
        mark(figure, places[graph.index(page[name])], name)


def od_table(figure: Figure) -> None:
    page = variables_of("od-table")
    graph, nodes = page["graph"], page["streets"].nodes
    places = np.array([(nodes[home]["x"], nodes[home]["y"]) for home in page["homes"]])
    streets = places[np.stack(graph.edges()[:2], axis=1)]
    left, right = maps(figure, "The nearest clinic", "Trips to the central clinic")
    for panel in (left, right):
        panel.add_collection(LineCollection(streets, colors=GREY, linewidths=0.6, zorder=0))
    left.scatter(*places.T, c=np.array([BLUE, ORANGE, GREEN])[page["which"][:, 0]], s=9)
    right.add_collection(LineCollection(streets, colors=RED, linewidths=page["roads"]["trips"] ** 0.5 / 5))
    for clinic, name in zip(page["clinics"], page["table"].columns, strict=True):
        mark(figure, places[graph.index(clinic)], name)
    mark(figure, places[graph.index(page["clinics"][1])], "centre", panel=1)


def networkx(figure: Figure) -> None:
    """Reads the table of docs/performance.md, so that the two cannot differ."""
    section = (FOLDER / "../performance.md").read_text().split("\n## NetworkX\n")[1].split("\n## ")[0]
    header, *rows = (re.split(r" *\| *", line)[1:-1] for line in section.split("\n") if line.startswith("| "))
    panel = figure.subplots()
    for column, colour, marker in zip((2, 3, 4), (BLUE, ORANGE, GREEN), "os^", strict=True):
        gains = [float(row[column] or "nan") for row in rows]
        panel.plot(gains, range(len(rows)), marker, color=colour, label=header[column])
    panel.set(xscale="log", xlabel="times as fast as NetworkX")
    panel.set_xticks([0.5, 1, 2, 5, 10, 20, 50], ["0.5", "1", "2", "5", "10", "20", "50"])
    panel.set_yticks(range(len(rows)), [f"{row[0].replace('`', '')}, {row[1]} nodes" for row in rows])
    panel.axvline(1, color="black", linewidth=1)
    panel.grid(axis="y", color=GREY)
    panel.invert_yaxis()
    panel.legend(loc="lower right", framealpha=1)


def terrain(figure: Figure) -> None:
    page = variables_of("terrain")
    left, right = maps(figure, "Heights, the path and its corridor", "Hours from the camp")
    left.imshow(page["height"], cmap="summer")
    left.imshow(np.where(page["corridor"], 1, np.nan), cmap="Greys_r", vmin=0, vmax=1, alpha=0.6)
    hours = right.contourf(np.ma.masked_invalid(page["hours"]), levels=10, cmap="magma_r")
    figure.colorbar(hours, shrink=0.7)
    for panel in (left, right):
        panel.imshow(np.where(np.isinf(page["pace"]), 0.6, np.nan), cmap="Blues", vmin=0, vmax=1)
    left.plot(*np.array(page["route"]).T[::-1], color=RED, linewidth=2)
    for name in ("camp", "hut"):
        mark(figure, page[name][::-1], name)


def learning(figure: Figure) -> None:
    page = variables_of("learning")
    points, batch = page["features"], page["batch"]
    left, right = maps(figure, "Walks of 80 steps", "A sample with fan-outs 5 and 3")
    for panel in (left, right):
        panel.add_collection(
            LineCollection(points[page["edge_index"].T], colors=GREY, linewidths=0.4, zorder=0)
        )
    for source, q, colour in zip(page["seeds"], (0.25, 4), (BLUE, RED), strict=False):
        walk = brushfire.walk(page["graph"], source, steps=80, q=q, seed=7, record=True).walks
        assert walk is not None
        left.plot(*points[walk[0]].T, color=colour, label=f"q = {q}")
    right.add_collection(LineCollection(page["x"][page["edges"].T], colors="black", linewidths=0.8, zorder=1))
    for hop, (name, colour) in enumerate([("seeds", RED), ("hop 1", ORANGE), ("hop 2", BLUE)]):
        right.scatter(*page["x"][batch.hops == hop].T, color=colour, s=50 - 18 * hop, label=name)
    for panel in (left, right):
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, 0.03), ncols=3, frameon=False)


def own_traversal(figure: Figure) -> None:
    """The search of examples/own_operator, with the closed street as a wall."""
    costs = np.ones((100, 100))
    costs[:-1, 50] = np.inf
    paths = brushfire.bfs(brushfire.Graph.from_raster(costs, diagonals=False), (0, 0), deterministic=True)
    (panel,) = maps(figure, "")
    figure.colorbar(panel.imshow(paths.distances, cmap="viridis_r"), label="hops from the source", shrink=0.8)
    mark(figure, (0, 0), "source")
    mark(figure, (50, 99), "bridge")
    mark(figure, (99, 0), f"{paths.distance((0, 99)):.0f} hops")


INCHES = {
    travel_times: (7.6, 4.4),
    od_table: (9, 3.3),
    networkx: (8, 4),
    terrain: (9, 2.8),
    learning: (8, 4.7),
    own_traversal: (5, 3.8),
}

if __name__ == "__main__":
    for draw, inches in INCHES.items():
        name = draw.__name__.replace("_", "-")
        if name in sys.argv or len(sys.argv) == 1:
            figure, png = Figure(figsize=inches, layout="constrained"), io.BytesIO()
            draw(figure)
            figure.savefig(png, dpi=100)
            # A palette makes the file a third of the size.
            few_colours = Image.open(png).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE)
            few_colours.save(FOLDER / f"{name}.png", optimize=True)
