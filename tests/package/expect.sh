# shellcheck shell=bash
# What the checks of packaging share: the checkout's path, a scratch folder outside it, and `expect`.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export root

# expect TEXT COMMAND...: fails unless the command succeeds and prints TEXT.
expect() {
  local output status=0
  output=$("${@:2}") || status=$?
  echo "$output"
  if ((status != 0)) || [[ $output != *"$1"* ]]; then
    echo "Expected \"$1\" from ${*:2}, which ended with status $status" >&2
    return 1
  fi
}
