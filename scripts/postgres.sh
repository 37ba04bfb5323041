#!/usr/bin/env bash
# usage: PGPASSWORD=SECRET postgres.sh FOLDER PORT [--SETTING=VALUE...]
# Becomes a private PostgreSQL on loopback, with the superuser `postgres` and its data in FOLDER.
# It ends when its parent does.
set -euo pipefail
folder=$1 port=$2
shift 2
server=$(command -v postgres) || { echo "error: postgres is not on the PATH; use ./dev exec" >&2 && exit 127; }

launch=(setpriv --pdeathsig QUIT)
if [[ $EUID -eq 0 ]]; then
  # PostgreSQL refuses to run as root.
  launch+=(--reuid nobody --regid "$(id -g nobody)" --clear-groups)
  chown nobody "$folder"
  # The programs or the folder may lie where only root can enter, as in root's home.
  if ! "${launch[@]}" test -x "$server" -a -w "$folder"; then
    launch+=(--securebits +no_setuid_fixup --inh-caps +dac_override --ambient-caps +dac_override)
  fi
fi

cd "$folder"
if [[ ! -d data ]]; then
  # The password is random, so stretching it would only slow each connection down.
  "${launch[@]}" tee password <<<"$PGPASSWORD" >/dev/null
  "${launch[@]}" initdb --pgdata data --username postgres --pwfile password --auth scram-sha-256 \
    --set scram_iterations=1 --encoding UTF8 --locale C --no-sync --no-instructions >/dev/null
fi
exec "${launch[@]}" "$server" -D data -p "$port" --listen_addresses=127.0.0.1 --unix_socket_directories= "$@"
