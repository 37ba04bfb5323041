channels: [conda-forge, nodefaults]
dependencies:
  - redis-server=6.2.5
