find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(bench ${sources})
target_link_libraries(bench PRIVATE ackbridge::json ackbridge::test_sites CLI11::CLI11 PkgConfig::support_clients)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
add_dependencies(bench product)

# Keeps the cases working; it judges no speed.
add_test(NAME bench_runs COMMAND bench --count 2000 --repeats 1)
