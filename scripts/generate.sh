#!/usr/bin/env bash
# usage: generate.sh ACKBRIDGE. Rewrites the files that come from the parser's table; see `./dev generate`.
set -euo pipefail
"$1" schema >config/ackbridge.schema.json
"$1" schema --markdown >docs/config-reference.md
