# The compiler, libraries and test servers. `./dev` installs them into .deps/env.
channels: [conda-forge, nodefaults]
dependencies:
  # Build
  - gxx=15.3
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - pkg-config=0.29
  # Libraries
  - cli11=2.7
  - cpp-httplib=0.43
  - doctest=2.5
  - fmt=12.1
  - jq=1.8
  - libboost-headers=1.91
  - libhiredis=1.3
  - libpqxx=8.0
  - magic_enum=0.9
  - msgpack-cxx=7.0
  - openssl=3.6
  - prometheus-cpp=1.3
  - simdjson=4.6
  - spdlog=1.17
  - xxhash=0.8
  - yaml-cpp=0.8
  # Lint
  - biome=2.4
  - clang=22.1
  - clang-tools=22.1
  - lua-language-server=3.17
  - ruff=0.16
  - selene=0.29
  - shellcheck=0.11
  - typescript=5.9
  # Servers and clients for the tests and the demo
  - curl=8.23
  - libseccomp=2.6
  - nodejs=26
  - postgresql=18
  - redis-server=8.8
