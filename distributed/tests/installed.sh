#!/usr/bin/env bash
# usage: distributed/tests/installed.sh BUILD_FOLDER MPIEXEC
# Installs a finished build, and runs brushfire-mpi and the example project from there.
set -euo pipefail
# shellcheck source=tests/package/expect.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../../tests/package/expect.sh"
prefix=$scratch/installed

cmake --install "$1" --prefix "$prefix" >/dev/null
if find "$prefix" -name '*distributed*' -not -name '*.md' -o -name brushfire-mpi | grep .; then
  echo "These must be installed only on request" >&2
  exit 1
fi
cmake --install "$1" --prefix "$prefix" --component mpi >/dev/null
expect '"ranks":2' "$2" -n 2 "$prefix/bin/brushfire-mpi" bfs "$root/datasets/grid.mtx" --source 1 --json

cmake -S "$root/examples/ranks" -B "$scratch/build" -DCMAKE_PREFIX_PATH="$prefix"
cmake --build "$scratch/build"
expect 'On 3 ranks, the last vertex is 2999 hops away' "$2" -n 3 "$scratch/build/ring"
