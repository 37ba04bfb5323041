#!/usr/bin/env bash
# Installs the server of NAME.yml into .deps/NAME. Run it from the project's root.
set -euo pipefail
# shellcheck source=scripts/deps.sh
source scripts/deps.sh
mkdir -p .deps
install_environment "tests/integration/servers/$1.yml" "$(realpath .deps)/$1"
