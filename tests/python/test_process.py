"""How calls live with signals, other threads and forks."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable

import numpy as np
import pytest
from samples import Backend

import brushfire


def ring(vertices: int, backend: Backend) -> brushfire.Graph:
    ends = np.arange(vertices)
    return brushfire.Graph.from_edges(ends, np.roll(ends, -1), ends % 3 + 0.5, backend=backend)


def assert_ctrl_c_stops(call: Callable[[], object], after: float = 0.1) -> None:
    # A Python thread sends the signal, so it arrives only if the call has released the GIL.
    timer = threading.Timer(after, os.kill, (os.getpid(), signal.SIGINT))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    start = time.monotonic()
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            call()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)
    assert time.monotonic() - start < 5


def test_ctrl_c_stops_long_calls_and_the_graph_still_works(backend: Backend) -> None:
    graph = ring(200_000, backend)
    assert_ctrl_c_stops(lambda: brushfire.walk(graph, 0, walkers=10_000, steps=10**9))
    assert_ctrl_c_stops(lambda: brushfire.distances(graph, None, [0]))
    assert brushfire.bfs(graph, 1).distance(0) == 199_999


def run_python(script: str) -> str:
    environment = {**os.environ, "OMP_NUM_THREADS": "2"}
    command = [sys.executable, "-B", "-W", "ignore", "-c", script]
    return subprocess.run(
        command, env=environment, check=True, capture_output=True, text=True, timeout=60
    ).stdout


def test_a_forked_child_can_traverse() -> None:
    script = """
import os, signal, numpy, brushfire
graph = brushfire.Graph.from_edges(*numpy.random.default_rng(1).integers(0, 50_000, (2, 500_000)))
before = brushfire.bfs(graph, 0).distances
if os.fork() == 0:
    signal.alarm(20)
    os._exit(not numpy.array_equal(brushfire.bfs(graph, 0).distances, before))
print(os.wait()[1], numpy.array_equal(brushfire.bfs(graph, 0).distances, before))
"""
    assert run_python(script) == "0 True\n"


def test_a_forked_child_does_not_wait_for_threads_that_were_reading() -> None:
    script = """
import copy, os, signal, threading, brushfire
graph = brushfire.Graph.from_edges([0, 1], [1, 2])
copied, unread = copy.copy(brushfire.bfs(graph, 1)), brushfire.bfs(graph, 0)
inside = threading.Event()
def hold_locks():
    with graph._contexts._lock, copied._lock, unread._lock:
        inside.set()
        threading.Event().wait()
threading.Thread(target=hold_locks, daemon=True).start()
inside.wait()
if os.fork() == 0:
    signal.alarm(20)
    later = [brushfire.bfs(graph, source) for source in range(3)]  # these evict the unread result
    print(*(paths.distance(2) for paths in (copied, unread, *later)), flush=True)
    os._exit(0)
print(os.wait()[1])
"""
    assert run_python(script) == "1.0 2.0 2.0 1.0 0.0\n0\n"


def test_python_exits_cleanly_while_daemon_threads_are_in_calls() -> None:
    script = """
import functools, sys, threading, time, brushfire
graph = brushfire.Graph.from_edges([0, 1], [1, 0])
def repeat(steps):
    while True:
        brushfire.walk(graph, 0, steps=steps)
for steps in (10**5, 10**12):
    threading.Thread(target=repeat, args=(steps,), daemon=True).start()
time.sleep(0.05)
class SlowExit:
    __del__ = staticmethod(functools.partial(time.sleep, 0.2))
sys.slow_exit = SlowExit()
"""
    assert run_python(script) == ""


def test_importing_needs_only_numpy() -> None:
    script = """
import sys
sys.modules.update(_bz2=None, _lzma=None)  # as in many a Python built from source
import brushfire
print({'scipy', 'networkx', 'torch', 'cupy'} & set(sys.modules))
"""
    assert run_python(script) == "set()\n"
