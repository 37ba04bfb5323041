# shellcheck shell=bash
# Installs the pinned tools into .deps/ and puts them on the PATH. Sourced from the project's root.

conda_tool() {
  command -v micromamba || command -v mamba || command -v conda || {
    echo "error: no micromamba, mamba or conda on the PATH" >&2
    echo "help: install one of them; it fetches the packages of environment.yml into .deps/" >&2
    return 1
  }
}

# install_environment FILE PREFIX: does nothing while PREFIX matches FILE.
install_environment() {
  local file=$1 prefix=$2 tool verb=create
  cmp -s "$file" "$prefix/installed.yml" && return
  tool=$(conda_tool)
  echo "installing the packages of $file" >&2
  [[ -d $prefix/conda-meta ]] && verb=update
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$tool" env "$verb" --quiet --prefix "$prefix" --file "$file" >&2
  cp "$file" "$prefix/installed.yml"
}

# use_tools [COMMAND...]: COMMAND is how to start the caller again, if that must run in a Debian root.
use_tools() {
  mkdir -p .deps
  DEPS=$(realpath .deps)
  if conda_tool &>/dev/null || { [[ -z ${DEBIAN_ROOT:-} ]] && cmp -s environment.yml "$DEPS/env/installed.yml"; }; then
    TOOLS=$DEPS/env
    install_environment environment.yml "$TOOLS"
    PATH=$TOOLS/bin:$PATH
  else
    # shellcheck source=scripts/debian.sh
    source scripts/debian.sh
    use_debian "$@"
  fi
  export DEPS TOOLS PATH CC=gcc CXX=g++
  export CCACHE_DIR=$DEPS/ccache CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
}
