#!/usr/bin/env bash
# Lints the given files, or every file of the project. Run it as `./dev lint` or `./dev format`.
set -euo pipefail

files=("$@")
if [[ $# -eq 0 || $1 == --format ]]; then
  mapfile -t files < <(find dev .ci scripts daemon plugins tests -type f -not -path '*/node_modules/*' | sort)
fi

matching() { printf '%s\n' "${files[@]}" | grep -E "$1" || true; }

if [[ ${1:-} == --format ]]; then
  matching '\.(c|cpp|h|hpp)$' | xargs -r clang-format -i
  exit
fi

status=0
matching '\.(c|cpp|h|hpp)$' | xargs -r clang-format --dry-run --Werror || status=1
matching '(^dev|^\.ci/run|\.sh)$' | xargs -r shellcheck --external-sources || status=1
matching '\.(c|cpp)$' |
  xargs -r -n 1 -P "${JOBS:-$(nproc)}" clang-tidy -p build --quiet --extra-arg=-Wno-unknown-warning-option \
    2> >(grep -vE '^[0-9]+ warnings? generated\.$' >&2) || status=1
[[ $status -eq 0 ]] && echo "lint: clean"
exit "$status"
