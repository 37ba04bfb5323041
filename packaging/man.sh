#!/usr/bin/env bash
# usage: man.sh ACKBRIDGE. Prints the man page, with each command's own help in it.
set -euo pipefail
program=$1

subcommands() { "$program" "$@" --help | sed -n '/^subcommands:/I,/^[^ ]/s/^  \([a-z][a-z-]*\) .*/\1/p'; }

describe() {
  local command
  for command in $(subcommands "$@"); do
    if [[ -n $(subcommands "$@" "$command") ]]; then
      describe "$@" "$command"
      continue
    fi
    printf '.SS "%s"\n.nf\n' "${*:+$* }$command"
    (exec -a ackbridge "$program" "$@" "$command" --help) | cat -s | sed 's/ *$//; s/\\/\\e/g; s/-/\\-/g; s/^/\\\&/'
    echo .fi
  done
}

page=$(dirname "$0")/ackbridge.1.in
sed -e "s/@VERSION@/$("$program" --version)/" -e '/@COMMANDS@/,$d' "$page"
describe
sed '1,/@COMMANDS@/d' "$page"
