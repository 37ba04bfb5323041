ackbridge_plugin(bench_plugin ${CMAKE_CURRENT_BINARY_DIR}/plugins typed.cpp)
add_dependencies(bench bench_plugin)
