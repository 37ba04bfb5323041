channels: [conda-forge, nodefaults]
dependencies:
  - valkey-server=9.1
