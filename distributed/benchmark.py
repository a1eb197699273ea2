#!/usr/bin/env python3
"""Reproduce the tables of docs/performance.md: ranks beside one process, on the same cores or the same GPU.

usage: distributed/benchmark.py BUILD time|traffic|memory GRAPH.wsg... [--backend gpu]

BUILD holds brushfire and brushfire-mpi. Beside each graph lies GRAPH.sources, with a vertex on each line.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Report = dict[str, Any]


@dataclass(frozen=True)
class Bench:
    build: Path
    backend: str
    search: str
    graph: Path
    sources: str

    def run(self, ranks: int = 0) -> Report:
        """On so many ranks, which share the cores; or with 0, in one process, whose memory is added."""
        launcher = ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(ranks)] if ranks else []
        program = self.build / ("brushfire-mpi" if ranks else "brushfire")
        words = ["bench", self.search, str(self.graph), "--sources", self.sources, "--backend", self.backend]
        with subprocess.Popen([*launcher, str(program), *words, "--json"], stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            text = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"{self.search} on {self.graph} failed with {ranks} ranks")
        return {"max_rank_bytes": usage.ru_maxrss * 1024, **json.loads(text)}


def answers(report: Report) -> list[list[int]]:
    return [[run[key] for key in ("reached", "max_distance", "sum_distance")] for run in report["runs"]]


def traffic(report: Report) -> str:
    rounds = sorted(run["rounds"] for run in report["runs"])
    return f"{report['bytes_exchanged'] / 1e6:.4g} MB, {rounds[len(rounds) // 2]} rounds"


def compare(bench: Bench, all_ranks: list[int], key: str, unit: int) -> list[str]:
    single = bench.run()
    cells = [f"{single[key] / unit:.4g}"]
    for ranks in all_ranks:
        report = bench.run(ranks)
        if answers(report) != answers(single):
            sys.exit(f"{bench.search} on {bench.graph} gives other answers with {ranks} ranks")
        cells.append(f"{report[key] / unit:.4g} ({report[key] / single[key]:.2f})")
    if key == "median_ms":
        cells.append(traffic(report))
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path)
    parser.add_argument("table", choices=("time", "traffic", "memory"))
    parser.add_argument("graphs", type=Path, nargs="+")
    parser.add_argument("--backend", choices=("cpu", "gpu"), default="cpu")
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 4])
    parser.add_argument("--searches", choices=("bfs", "sssp"), nargs="+", default=["bfs", "sssp"])
    parser.add_argument("--sources", type=int, default=3, help="how many of the listed sources to take")
    arguments = parser.parse_args()

    single = {"time": ["one process, ms"], "memory": ["one process, MiB"], "traffic": []}[arguments.table]
    header = ["search", "graph", *single, *(f"ranks: {ranks}" for ranks in arguments.ranks)]
    header += ["exchanged by the last"] if arguments.table == "time" else []
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for search in arguments.searches:
        for graph in arguments.graphs:
            with tempfile.NamedTemporaryFile("w") as sources:
                listed = graph.with_suffix(".sources").read_text().splitlines()
                print(*listed[: arguments.sources], sep="\n", file=sources, flush=True)
                bench = Bench(arguments.build.resolve(), arguments.backend, search, graph, sources.name)
                if arguments.table == "time":
                    cells = compare(bench, arguments.ranks, "median_ms", 1)
                elif arguments.table == "memory":
                    cells = compare(bench, arguments.ranks, "max_rank_bytes", 1 << 20)
                else:
                    cells = [traffic(bench.run(ranks)) for ranks in arguments.ranks]
            print(f"| {' | '.join([search.upper(), graph.stem, *cells])} |", flush=True)


if __name__ == "__main__":
    main()
