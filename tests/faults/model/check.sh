#!/usr/bin/env bash
# Searches every state of protocol.pml, then expects a counterexample without each of its safeguards.
# --large adds a size with four million states.
set -euo pipefail
model=$(dirname "$(realpath "$0")")/protocol.pml
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# search SWITCH...: leaves the verifier's report in `report`.
search() {
  spin -a "$@" "$model"
  "${CC:-cc}" -w -DSAFETY -DNOFAIR -DMEMLIM=1024 -o pan pan.c
  ./pan -E -n -w21 >report
}

sizes=('-DNAMES=2 -DINPUTS=2 -DFAILOVERS=1' '-DNAMES=3 -DINPUTS=1 -DFAILOVERS=0')
[[ ${1:-} != --large ]] || sizes+=('-DNAMES=3 -DINPUTS=1 -DFAILOVERS=1')
for size in "${sizes[@]}"; do
  read -ra switches <<<"$size"
  search "${switches[@]}"
  if ! grep -q 'errors: 0' report || grep -qE 'Search not completed|depth too small' report; then
    cat report
    exit 1
  fi
  echo "$size: the protocol holds in all $(awk '/states, stored/ {print $1}' report) states"
done

grep -oE 'WITHOUT_[A-Z_]+' "$model" | sort -u | while read -r switch; do
  # Most need only two names.
  search -DNAMES=2 "-D$switch"
  grep -q 'assertion violated' report || search -DNAMES=3 "-D$switch"
  grep -q 'assertion violated' report || { echo "$switch: no counterexample" && exit 1; }
  echo "$switch: fails, as it must"
done
