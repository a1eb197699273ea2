#!/usr/bin/env bash
# Installs a wheel of scripts/wheel in a new environment, and runs the manual's Python pages on it with no compiler in reach.
#
#   tests/package/wheel.sh WHEEL [PYTEST_OPTION...]
set -euo pipefail
# shellcheck source=tests/package/expect.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/expect.sh"

"${PYTHON:-python3}" -m venv "$scratch/venv"
python=$scratch/venv/bin/python
"$python" -m pip install --quiet --disable-pip-version-check --no-compile --only-binary :all: "${1:?Name a wheel}" \
  --requirement "$root/tests/python/requirements.txt"

# Only the C and C++ runtimes and zlib may come from the system.
if ldd "$scratch"/venv/lib/*/site-packages/brushfire/_native*.so | grep '=>' |
  grep -vE "=> $scratch/|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z)\.so"; then
  echo "The wheel lacks the libraries above" >&2
  exit 1
fi
env -u PYTHONPATH PATH="$scratch/venv/bin" "$python" -B -m pytest -q -p no:cacheprovider \
  "$root"/tests/python/test_{manual,read,route_index,save}.py "${@:2}"
