# shellcheck shell=bash
# The tools without conda: Debian 13's packages, from the system or else from a root under .deps/.

as_root() {
  if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

# install_packages PACKAGE...: those that are missing.
install_packages() {
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "installing with apt-get: ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_listed() {
  local packages
  mapfile -t packages < <(cat "$@")
  install_packages "${packages[@]}"
}

# unpack_pfr FOLDER: the SDK needs PFR of a newer Boost, which cannot be installed beside the default one.
unpack_pfr() {
  [[ -d $1/boost/pfr ]] && return
  local download
  download=$(mktemp -d)
  (cd "$download" && apt-get download -qq -o APT::Sandbox::User=root libboost1.88-dev >&2)
  mkdir -p "$1"
  dpkg-deb --fsys-tarfile "$download"/*.deb | tar -x -C "$1" --strip-components 3 ./usr/include/boost/pfr
  rm -r "$download"
}

install_debian_tools() { install_listed packaging/debian-{build,test}.txt; }

make_root() {
  local root=$1
  [[ -f $root.made ]] && return
  install_packages debootstrap debian-archive-keyring
  echo "making a Debian 13 root in $root" >&2
  as_root rm -rf --one-file-system "$root"
  as_root debootstrap --variant=minbase trixie "$root" >"$root.log" || { tail "$root.log" >&2 && return 1; }
  # Its packages must start no server.
  printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin "$root/usr/sbin/policy-rc.d"
  as_root cp /etc/hosts "$root/etc/"
  # PostgreSQL needs its user to have a name.
  ((EUID == 0)) || getent passwd "$EUID" | as_root tee -a "$root/etc/passwd" >/dev/null
  touch "$root.made"
}

# enter_root ROOT USER:GROUP COMMAND...: as root, in a mount namespace of its own, which ends with the command.
enter_root() {
  local root=$1 user=$2 folder
  shift 2
  for folder in /dev /proc /sys /tmp; do mount --rbind "$folder" "$root$folder"; done
  for folder in "$PWD" "${root%/*}"; do mkdir -p "$root$folder" && mount --bind "$folder" "$root$folder"; done
  cp /etc/resolv.conf "$root/etc/" 2>/dev/null || true
  local inside=(env --chdir "$PWD" PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 "DEBIAN_ROOT=$root")
  chroot "$root" "${inside[@]}" bash -ec 'source scripts/debian.sh && install_debian_tools'
  exec chroot --userspec "$user" "$root" "${inside[@]}" "$@"
}

# use_debian COMMAND...: where this system's packages are too old, runs the command in the root instead.
use_debian() {
  local system launch=()
  # shellcheck source=/dev/null
  system=$(source /etc/os-release && echo "$ID ${VERSION_ID:-99} ${ID_LIKE:-}")
  case $system in
    "debian 1"[3-9]* | "debian 99"*)
      install_debian_tools
      unpack_pfr "$DEPS/include"
      export CMAKE_INCLUDE_PATH=$DEPS/include
      local servers=(/usr/lib/postgresql/*/bin)
      export TOOLS=/usr PATH=${servers[-1]}:$PATH
      ;;
    *debian* | *ubuntu*)
      make_root "$DEPS/debian"
      ((EUID == 0)) || launch=(sudo --preserve-env)
      exec "${launch[@]}" unshare --mount bash -ec 'source scripts/debian.sh && enter_root "$@"' bash \
        "$DEPS/debian" "$EUID:$(id -g)" "$@"
      ;;
    *)
      echo "error: no micromamba, mamba or conda on the PATH, and this is neither Debian nor Ubuntu" >&2
      echo "help: install one of them; it fetches the packages of environment.yml into .deps/" >&2
      return 1
      ;;
  esac
}
