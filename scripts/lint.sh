#!/usr/bin/env bash
# Lints the given files, or every file of the project. Run it as `./dev lint` or `./dev format`.
set -euo pipefail

files=("$@")
if [[ $# -eq 0 || $1 == --format ]]; then
  mapfile -t files < <(find dev .ci scripts packaging daemon plugins tests -type f -not -path '*/node_modules/*' | sort)
fi

matching() { printf '%s\n' "${files[@]}" | grep -E "$1" || true; }

if [[ ${1:-} == --format ]]; then
  matching '\.(c|cpp|h|hpp)$' | xargs -r clang-format -i
  matching '\.(m?js|css)$' | xargs -r biome check --write --linter-enabled=false
  matching '\.py$' | xargs -r ruff format --quiet --no-cache
  exit
fi

# What the compiler is given for each source: the group that includes it, or else the file itself.
translation_units() {
  local groups source
  mapfile -t groups < <(jq -r '.[].file | select(contains("/Unity/"))' build/compile_commands.json)
  matching '\.(c|cpp)$' | while read -r source; do
    grep -lF "$source\"" "${groups[@]}" || echo "$source"
  done | sort -u
}

status=0
matching '\.(c|cpp|h|hpp)$' | xargs -r clang-format --dry-run --Werror || status=1
matching '(^dev|/(postinst|prerm)|^\.ci/run|\.sh)$' | xargs -r shellcheck --external-sources || status=1
matching '\.(m?js|css)$' | xargs -r biome check --error-on-warnings || status=1
matching '\.py$' | xargs -r ruff check --quiet --no-cache || status=1
if [[ -n $(matching '^daemon/admin/page/') ]]; then
  CONDA_PREFIX=$TOOLS tsc --project daemon/admin/page || status=1
fi
if [[ -n $(matching '\.lua$') ]]; then
  (cd daemon/redis/lua && selene --quiet .) || status=1
  lua-language-server --check daemon/redis/lua --checklevel=Warning --logpath build/luals \
    --metapath build/luals || status=1
fi
# Under Clang, doctest would name its cases by line number, which the files of a group share.
translation_units |
  xargs -r -n 1 -P "${JOBS:-$(nproc)}" clang-tidy -p build --quiet --extra-arg=-Wno-unknown-warning-option \
    --extra-arg=-DDOCTEST_COUNTER=__COUNTER__ \
    2> >(grep -vE '^[0-9]+ warnings? generated\.$' >&2) || status=1
[[ $status -eq 0 ]] && echo "lint: clean"
exit "$status"
