# What Redis adds to Lua, for selene.
base: lua51
globals:
  ARGV: {any: true}
  KEYS: {any: true}
  cmsgpack: {any: true}
  redis: {any: true}
