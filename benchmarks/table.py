#!/usr/bin/env python3
"""Reproduce the table of docs/performance.md, with the plain baseline from the same run.

usage: benchmarks/table.py build/brushfire SUITE [--chart docs/performance.svg]

SUITE is the folder of the benchmark suite, with make_graphs.py and baseline.cu. Every answer is checked.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

GRAPHS = ("kron", "urand", "web", "mesh", "road")
TARGETS = {"bfs": (0.55, 2.4, 0.22, 4.5, 15), "sssp": (10, 18, 1.9, 13, 38)}
GOALS = {"bfs": (0.25, 1.0, 0.1, 2, 7), "sssp": (3, 6, 0.7, 5, 15)}


@dataclass(frozen=True)
class Row:
    search: str
    graph: str
    report: dict[str, Any]
    with_parents_ms: float
    baseline_ms: float | None
    memory_bound: int

    @property
    def ms(self) -> float:
        return float(self.report["median_ms"])

    @property
    def target_ms(self) -> float:
        return TARGETS[self.search][GRAPHS.index(self.graph)]

    @property
    def goal_ms(self) -> float:
        return GOALS[self.search][GRAPHS.index(self.graph)]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def right_answers(suite: Path, graph: str) -> tuple[int, dict[str, list[int]]]:
    """The vertex count, and each search's reached, largest and sum from the first source."""
    lines = (suite / "README.md").read_text().splitlines()
    cells = next(line for line in lines if line.startswith(f"| {graph} |")).split("|")
    answers = {
        search: [int(number) for number in f"{cells[6]},{cell}".split(",")]
        for search, cell in (("bfs", cells[7]), ("sssp", cells[8]))
    }
    return int(cells[3].replace(",", "")), answers


def measure(command: Path, suite: Path, baseline: Path, base: Path) -> list[Row]:
    file = base.with_suffix(".wsg")
    vertices, answers = right_answers(suite, base.name)
    baseline_output = output_of(baseline, base)
    rows = []
    for search in ("bfs", "sssp"):
        bench = (command, "bench", search, file, "--sources", base.with_suffix(".sources"))
        report = json.loads(output_of(*bench, "--backend", "gpu", "--json"))
        with_parents = json.loads(output_of(*bench, "--backend", "gpu", "--json", "--parents"))
        found = [report["runs"][0][key] for key in ("reached", "max_distance", "sum_distance")]
        if found != answers[search]:
            sys.exit(f"{search} on {base.name} gave {found}, not {answers[search]}")
        times = [float(ms) for ms in re.findall(rf" {search}, .*median (\S+) ms", baseline_output)]
        bound = 2 * file.stat().st_size + 64 * vertices
        rows.append(
            Row(search, base.name, report, with_parents["median_ms"], min(times, default=None), bound)
        )
    return rows


def print_table(rows: list[Row]) -> None:
    print(f"On {rows[0].report['device']}, in milliseconds:\n")
    print("| search | graph | time | target | goal | baseline | speed-up | with parents | prepare | memory |")
    print("|---" * 10 + "|")
    for row in rows:
        baseline = f"{row.baseline_ms:.3g} | {row.baseline_ms / row.ms:.1f}" if row.baseline_ms else "|"
        print(
            f"| {row.search.upper()} | {row.graph} | **{row.ms:.3g}** | {row.target_ms} | {row.goal_ms} | "
            f"{baseline} | {row.with_parents_ms:.3g} | {row.report['prepare_ms']:.0f} | "
            f"{row.report['device_bytes'] / row.memory_bound:.0%} |"
        )


def draw_chart(rows: list[Row], path: Path) -> None:
    """One bar for each case, as a share of its target, with a tick at its goal."""
    left, full, pitch = 100, 420, 24
    height = pitch * (len(rows) + 2)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{height}" font-family="sans-serif" '
        f'font-size="13"><rect width="640" height="{height}" fill="white"/>',
        f'<text x="{left}" y="18">Time (orange) within the target (grey); the tick is the goal</text>',
    ]
    for index, row in enumerate(rows):
        y = pitch * index + 32
        parts.append(
            f'<text x="{left - 8}" y="{y + 13}" text-anchor="end">{row.search.upper()} {row.graph}</text>'
            f'<rect x="{left}" y="{y}" width="{full}" height="16" fill="#e4e4e4"/>'
            f'<rect x="{left}" y="{y}" width="{full * row.ms / row.target_ms:.0f}" height="16" fill="#e72"/>'
            f'<rect x="{left + full * row.goal_ms / row.target_ms:.0f}" y="{y - 2}" width="2" height="20"/>'
            f'<text x="{left + full + 8}" y="{y + 13}">{row.ms:.3g} of {row.target_ms} ms</text>'
        )
    path.write_text("\n".join([*parts, "</svg>\n"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("command", type=Path)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--graphs", type=Path, help="where the graphs are kept; they are made if missing")
    parser.add_argument("--chart", type=Path, help="also write a chart, as SVG")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.graphs or Path(scratch)
        if not all((folder / f"{graph}.sources").exists() for graph in GRAPHS):
            output_of(sys.executable, arguments.suite / "make_graphs.py", folder)
        baseline = Path(scratch) / "baseline"
        output_of("nvcc", "-O3", "-std=c++20", "-arch=sm_90", arguments.suite / "baseline.cu", "-o", baseline)
        command = arguments.command.resolve()
        rows = [
            row for graph in GRAPHS for row in measure(command, arguments.suite, baseline, folder / graph)
        ]
    rows.sort(key=lambda row: row.search)
    print_table(rows)
    if arguments.chart:
        draw_chart(rows, arguments.chart)


if __name__ == "__main__":
    main()
