#!/usr/bin/env bash
# usage: tests/package/installed.sh BUILD_FOLDER
# Packs a finished build with CPack, unpacks it elsewhere, and builds and runs the example projects against it.
set -euo pipefail
# shellcheck source=tests/package/expect.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/expect.sh"
build=$(realpath "${1:?name a build folder}")
prefix="$scratch/moved here"

cpack --config "$build/CPackConfig.cmake" -G TGZ -B "$scratch/packed"
mkdir "$prefix"
tar -xzf "$scratch"/packed/*.tar.gz -C "$prefix" --strip-components=1
if grep -rF -e "$root/" -e "$build/" "$prefix" --include='*.cmake'; then
  echo "The package must not name the folders that it was built from" >&2
  exit 1
fi
expect '"reached"' "$prefix/bin/brushfire" bfs "$root/datasets/grid.mtx" --source 1 --json

# build_example NAME [CMAKE_OPTION...]
build_example() {
  cp -r "$root/examples/$1" "$scratch"
  cmake -S "$scratch/$1" -B "$scratch/$1/build" -DCMAKE_PREFIX_PATH="$prefix" "${@:2}"
  cmake --build "$scratch/$1/build"
}

# As on a machine with a C++ compiler and nothing else.
build_example quickstart -DCMAKE_DISABLE_FIND_PACKAGE_{CUDAToolkit,LibArchive,Boost}=ON --no-warn-unused-cli
expect 'vertex 3 is 1 hop or 4.5 km away' "$scratch/quickstart/build/quickstart"

build_example own_operator
expect 'the detour takes 297 hops' "$scratch/own_operator/build/open_roads"
