#!/usr/bin/env bash
# usage: package.sh BUILD_FOLDER OUTPUT_FOLDER [tarball|deb]...
# Packs a finished build; `./dev package` runs it.
set -euo pipefail
source_folder=$(dirname "$(realpath "$0")")/..
build=$(realpath "$1")
mkdir -p "$2"
output=$(realpath "$2")
shift 2
version=$("$build/ackbridge" --version | cut -d ' ' -f 2)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
umask 022

# install_into ROOT PREFIX
install_into() { DESTDIR=$1 cmake --install "$build" --strip --prefix "$2" >/dev/null; }

strip_libraries() { find "$1" -path '*/ackbridge/lib/*' -type f -exec strip --strip-unneeded {} +; }

tarball() {
  local name
  name=ackbridge-$version-linux-$(uname -m)
  install_into "$stage/tarball" /usr/local
  mv "$stage/tarball/usr/local" "$stage/$name"
  "$source_folder/packaging/bundle.sh" all "$build" "$stage/$name"
  strip_libraries "$stage/$name"
  tar -czf "$output/$name.tar.gz" -C "$stage" --owner 0 --group 0 --numeric-owner --sort name "$name"
  echo "$output/$name.tar.gz"
}

# dependencies ROOT
dependencies() {
  if [[ -d $1/usr/lib/ackbridge/lib ]]; then
    echo "libc6 (>= $(grep -raoh 'GLIBC_2\.[0-9]*' "$1"/usr/{bin,lib} | sort -uV | tail -n 1 | cut -d _ -f 2))"
    return
  fi
  mkdir "$stage/debian" && touch "$stage/debian/control"
  (cd "$stage" && dpkg-shlibdeps -O --warnings=0 "$1/usr/bin/ackbridge" "$1"/usr/lib/ackbridge/plugins/*.so) |
    cut -d = -f 2-
}

deb() {
  local root=$stage/deb architecture depends
  command -v dpkg-deb >/dev/null || { echo "no .deb was made: this system has no dpkg-deb" >&2 && return; }
  architecture=$(dpkg --print-architecture)
  install_into "$root" /usr
  strip_libraries "$root"
  gzip -9n "$root/usr/share/man/man1/ackbridge.1"
  mv "$root"/usr/share/doc/ackbridge/{LICENSE,copyright}
  install -Dm 644 "$source_folder/config/ackbridge.yaml" "$root/etc/ackbridge/ackbridge.yaml"
  depends=$(dependencies "$root")
  install -Dm 644 -t "$root/DEBIAN" "$source_folder"/packaging/deb/{control,conffiles}
  install -t "$root/DEBIAN" "$source_folder"/packaging/deb/{postinst,prerm}
  printf '%s: %s\n' Version "$version" Architecture "$architecture" Depends "$depends" \
    Installed-Size "$(du -sk "$root" | cut -f 1)" >>"$root/DEBIAN/control"
  dpkg-deb --root-owner-group -Zgzip --build "$root" "$output/ackbridge_${version}_$architecture.deb" >/dev/null
  echo "$output/ackbridge_${version}_$architecture.deb"
}

(($# > 0)) || set -- tarball deb
for kind in "$@"; do "$kind"; done
