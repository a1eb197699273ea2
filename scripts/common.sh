# shellcheck shell=bash
# What scripts/run, scripts/test and .ci/run share. All their set-up output goes to stderr.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
python_options=()

# install_packages PACKAGE...: installs those of these Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so these packages are taken to be installed: $*" >&2
    return
  fi
  local package present missing=() sudo=()
  present=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    grep -qxF "$package installed" <<<"$present" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}" >&2
  # One unreachable source fails the update, though the others may have all that is needed.
  "${sudo[@]}" apt-get update -qq >&2 || true
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_for_command() {
  local packages=(libarchive-dev libboost-dev libcxxopts-dev libexpat1-dev libfmt-dev libmetis-dev
    libxxhash-dev nlohmann-json3-dev zlib1g-dev)
  command -v mpicxx >/dev/null || packages+=(libopenmpi-dev openmpi-bin)
  command -v "${CXX:-g++}" >/dev/null || packages+=(g++)
  command -v cmake >/dev/null || packages+=(cmake)
  command -v make >/dev/null || packages+=(make)
  install_packages "${packages[@]}"
}

install_for_tests() {
  install_for_command
  local packages=(libbenchmark-dev libgmock-dev libgtest-dev librandom123-dev bzip2 dpkg-dev file xz-utils zip zstd)
  # Ubuntu has Chromium only as a snap. Without it the tests of the HTML report in a browser are skipped.
  if grep -qsx 'ID=debian' /etc/os-release; then packages+=(chromium); fi
  install_packages "${packages[@]}" python3-dev python3-venv
  install_for_python
}

# Makes build-venv, and has `configure` build the Python package for it. It sees the system's packages, so the
# tests use CuPy and PyTorch where they are installed.
install_for_python() {
  local venv=$root/build-venv wanted=$root/tests/python/requirements.txt
  if ! cmp -s "$wanted" "$venv/requirements.txt"; then
    python3 -m venv --system-site-packages "$venv" >&2
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile --requirement "$wanted" >&2
    cp "$wanted" "$venv/requirements.txt"
  fi
  python_options=(-DBRUSHFIRE_PYTHON=ON "-DPython_EXECUTABLE=$venv/bin/python")
}

# configure FOLDER [CMAKE_OPTION...]. CUDA is on if nvcc is found.
configure() {
  if ! command -v nvcc >/dev/null && [[ -x /usr/local/cuda/bin/nvcc ]]; then
    export PATH=$PATH:/usr/local/cuda/bin
  fi
  cmake -S "$root" -B "$1" -DCMAKE_BUILD_TYPE=Release "${python_options[@]}" "${@:2}" >&2
}

# The compute capabilities in CUDAARCHS, or else those of this machine's cards. Without nvcc there are none.
wanted_cards() {
  command -v nvcc >/dev/null || [[ -x /usr/local/cuda/bin/nvcc ]] || return 0
  if [[ -n ${CUDAARCHS:-} ]]; then
    echo "$CUDAARCHS"
  else
    { nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null || true; } |
      sed -nE 's/^([0-9]+)\.([0-9])$/\1\2/p' | sort -nu | paste -sd ';'
  fi
}

# cards_differ FOLDER CARDS: whether the folder is new, or these scripts configured it for other cards. One that was
# configured by hand has no file `cards`, and stays as it is.
cards_differ() {
  [[ ! -e $1/CMakeCache.txt ]] || { [[ -e $1/cards && $(<"$1/cards") != "$2" ]]; }
}

# configure_for_cards FOLDER CARDS [CMAKE_OPTION...]: has CMake look for nvcc and the cards afresh.
configure_for_cards() {
  configure "$1" -UBRUSHFIRE_CUDA -UCMAKE_CUDA_ARCHITECTURES "${@:3}"
  echo "$2" >"$1/cards"
}

# build FOLDER [CMAKE_BUILD_OPTION...]
build() {
  cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "${@:2}" >&2
}
