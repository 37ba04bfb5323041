#!/usr/bin/env bash
# usage: package_test.sh BUILD_FOLDER. Unpacks the packages elsewhere, and uses them as a user would.
set -Eeuo pipefail
checkout=$(realpath "$(dirname "$0")/../../..")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$folder"

# check_installation PREFIX
check_installation() {
  local tools file
  "$1/bin/ackbridge" test -c "$1/share/ackbridge/examples/filtering.yaml"
  "$1/bin/ackbridge" check -c "$1/share/ackbridge/ackbridge.yaml"
  for file in lib/cmake/ackbridge/ackbridge-config.cmake share/ackbridge/ackbridge.schema.json \
    share/doc/ackbridge/docs/handlers.md; do [[ -s $1/$file ]]; done
  zcat -f "$1"/share/man/man1/ackbridge.1* | grep -c 'Example: ackbridge plugin new'
  # Nothing may be looked up where it was built.
  tools=$(realpath "$checkout/.deps")
  if grep -rlF "$tools" "$1/lib" --exclude-dir plugins; then return 1; fi
  if readelf -d "$1/bin/ackbridge" "$1"/lib/ackbridge/plugins/* | grep -F "$tools"; then return 1; fi
}

"$checkout/scripts/package.sh" "$1" packages
mkdir "un packed"
tar -xf packages/*.tar.gz -C "un packed" --strip-components 1
check_installation "$folder/un packed"
grep -x 'ExecStart=/usr/local/bin/ackbridge run .*' "un packed/lib/systemd/system/ackbridge.service"
BUILD_DIR="$folder/un packed/bin" "$checkout/scripts/demo.sh"

"un packed/bin/ackbridge" plugin new greeter
cmake -S greeter -B out -DCMAKE_BUILD_TYPE=None
cmake --build out
ctest --test-dir out --output-on-failure --no-tests=error
grep -F "ACKBRIDGE_PROGRAM:FILEPATH=$folder/un packed/" out/CMakeCache.txt

if command -v dpkg-deb; then
  dpkg-deb --extract packages/*.deb root
  check_installation root/usr
  grep -x 'ExecStart=/usr/bin/ackbridge run .*' root/usr/lib/systemd/system/ackbridge.service
  root/usr/bin/ackbridge check -c root/etc/ackbridge/ackbridge.yaml
  dpkg-deb --field packages/*.deb Depends | grep libc6
fi
