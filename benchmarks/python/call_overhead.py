#!/usr/bin/env python3
"""Time brushfire.bfs and sssp against the same searches in C++, which `brushfire bench --parents` times.

usage: benchmarks/python/call_overhead.py build/brushfire GRAPH.mtx [--backends cpu gpu]

A small graph shows the difference best. Reading `.distances` is timed apart, since `bench` copies nothing.
"""

import argparse
import itertools
import json
import statistics
import subprocess
import tempfile
import time
from typing import Any

import brushfire

CALLS = 2000


def in_cpp(command: str, search: str, path: str, backend: str) -> float:
    with tempfile.NamedTemporaryFile("w") as sources:
        sources.write("1\n" * CALLS)
        sources.flush()
        options = ["--sources", sources.name, "--backend", backend, "--parents", "--json"]
        report = subprocess.run(
            [command, "bench", search, path, *options], check=True, stdout=subprocess.PIPE
        )
    return 1e3 * float(json.loads(report.stdout)["median_ms"])


def in_python(search: str, graph: brushfire.Graph, read: bool) -> float:
    call, microseconds = getattr(brushfire, search), []
    for _ in range(CALLS):
        start = time.perf_counter()
        paths = call(graph, 0)
        if read:
            _ = paths.distances
        microseconds.append(1e6 * (time.perf_counter() - start))
    return statistics.median(microseconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("command")
    parser.add_argument("graph")
    parser.add_argument("--backends", nargs="+", default=["cpu"], choices=["cpu", "gpu"])
    parser.add_argument("--arrays", nargs="+", default=["numpy"], help="the libraries of the GPU's results")
    arguments = parser.parse_args()

    print("| search | backend | results | C++, µs | Python, µs | added, µs | reading .distances, µs |")
    for backend, search in itertools.product(arguments.backends, ("bfs", "sssp")):
        cpp = in_cpp(arguments.command, search, arguments.graph, backend)
        libraries: list[Any] = arguments.arrays if backend == "gpu" else ["numpy"]
        for arrays in libraries:
            graph = brushfire.read(arguments.graph, backend=backend, arrays=arrays)
            python, with_reading = (in_python(search, graph, read) for read in (False, True))
            cells = f"{cpp:.1f} | {python:.1f} | {python - cpp:.1f} | {with_reading - python:.1f}"
            print(f"| {search} | {backend} | {arrays} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
