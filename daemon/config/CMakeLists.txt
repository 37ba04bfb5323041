find_package(yaml-cpp REQUIRED)
pkg_check_modules(url_parser REQUIRED IMPORTED_TARGET libpq)
ackbridge_library(config PUBLIC ackbridge::core PRIVATE yaml-cpp::yaml-cpp PkgConfig::url_parser PkgConfig::xxhash)

file(RELATIVE_PATH own_files ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/lib/ackbridge)
target_compile_definitions(ackbridge_config PRIVATE ACKBRIDGE_INSTALLED_FILES="${own_files}")
