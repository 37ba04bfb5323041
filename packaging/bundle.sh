#!/usr/bin/env bash
# usage: bundle.sh private|all BUILD_FOLDER PREFIX
# Copies the libraries that the program and its plugins need, with their licences, into an installation.
# `private` takes only those that are not the system's. The C library always stays the system's.
set -euo pipefail
which=$1 build=$2 libraries=$3/lib/ackbridge/lib licences=$3/share/doc/ackbridge/licenses
mkdir -p "$3"

needed() {
  ldd "$build/ackbridge" "$build"/plugins/*.so | awk -F ' => | [(]0x' 'NF == 3 { print $2 }' | sort -u |
    grep -vE '/(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util))\.so[.0-9]*$'
}

# copy_from_conda LIBRARY ENVIRONMENT
copy_from_conda() {
  local slashes=${2//?//} pattern record unpacked
  pattern=$(printf %s "$2" | sed 's/[][\.*^$|]/\\&/g')
  # It would read its certificates and settings from the environment, which will be gone or someone else's.
  # The system's folders take its place, padded with slashes so that nothing in the file moves.
  LC_ALL=C sed -e "s|$pattern/ssl|${slashes:3}etc/ssl|g" -e "s|$pattern/\(etc\|var\)|$slashes/\1|g" \
    -e "s|$pattern|${slashes:17}usr/lib/ackbridge|g" "$1" >"$libraries/${1##*/}"
  record=$(grep -lF "\"lib/$(basename "$(realpath "$1")")\"" "$2"/conda-meta/*.json | head -n 1)
  unpacked=$(sed -n 's/.*"extracted_package_dir": *"\([^"]*\)".*/\1/p' "$record")
  mkdir -p "$licences/$(basename "$record" .json)"
  sed -n 's/.*"license": *"\([^"]*\)".*/\1/p' "$record" >"$licences/$(basename "$record" .json)/SPDX"
  [[ ! -d $unpacked/info/licenses ]] || cp -rT "$unpacked/info/licenses" "$licences/$(basename "$record" .json)"
}

copy_from_system() {
  local package
  cp "$1" "$libraries/"
  package=$(dpkg-query -S "$(realpath "$1")" 2>/dev/null | sed 's/:.*//') || return 0
  cp "/usr/share/doc/$package/copyright" "$licences/$package" || true
}

needed | while read -r library; do
  folder=$(realpath "${library%/*}")
  [[ $which == all || $folder != /usr/lib* && $folder != /lib* ]] || continue
  [[ ! -e $libraries/${library##*/} ]] || continue
  mkdir -p "$libraries" "$licences"
  if [[ -d $folder/../conda-meta ]]; then
    copy_from_conda "$folder/${library##*/}" "${folder%/*}"
  else
    copy_from_system "$library"
  fi
done
