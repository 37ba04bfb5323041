find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(bench ${sources})
target_link_libraries(bench PRIVATE ackbridge::json ackbridge::test_sites CLI11::CLI11 PkgConfig::support_clients)
add_dependencies(bench product puppet)

# npm installs beside them.
foreach(file IN ITEMS bridge.js package.json)
  configure_file(peers/${file} peers/${file} COPYONLY)
endforeach()

# Keeps the default cases working; it judges no speed.
add_test(NAME bench_runs COMMAND bench --count 500 --repeats 1 --skip peer-* --plot plot.svg)
