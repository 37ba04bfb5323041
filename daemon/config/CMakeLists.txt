find_package(yaml-cpp REQUIRED)
pkg_check_modules(url_parser REQUIRED IMPORTED_TARGET libpq)
ackbridge_library(config PUBLIC ackbridge::core PRIVATE yaml-cpp::yaml-cpp PkgConfig::url_parser)

file(RELATIVE_PATH installed_plugins ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/lib/ackbridge/plugins)
target_compile_definitions(ackbridge_config PRIVATE ACKBRIDGE_INSTALLED_PLUGINS="${installed_plugins}")
