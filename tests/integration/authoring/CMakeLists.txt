ackbridge_test(authoring_test LINK ackbridge::json ackbridge::test_sites NEEDS product plugin_probes)
find_program(CLANG_CXX NAMES clang++ clang++-22 NAMES_PER_DIR HINTS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES bin REQUIRED)
# The compiler that a user has, rather than the project's own.
find_program(SYSTEM_CXX g++ PATHS /usr/bin NO_DEFAULT_PATH)
if(NOT SYSTEM_CXX)
  set(SYSTEM_CXX ${CMAKE_CXX_COMPILER})
endif()
target_compile_definitions(authoring_test PRIVATE CLANG_CXX="${CLANG_CXX}" SYSTEM_CXX="${SYSTEM_CXX}")
