# Assembles build/sdk, with the library headers that it needs, as it is installed.
set(sdk ${PROJECT_BINARY_DIR}/sdk)
file(GLOB_RECURSE own_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/* licenses/*)
foreach(file IN LISTS own_files ITEMS ackbridge-config.cmake exports.map)
  configure_file(${file} ${sdk}/${file} COPYONLY)
endforeach()
configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${sdk}/licenses/ackbridge.txt COPYONLY)

find_path(PFR_INCLUDE_DIR boost/pfr/core_name.hpp REQUIRED DOC "The headers of Boost 1.84 or later")
file(COPY ${PFR_INCLUDE_DIR}/boost/pfr DESTINATION ${sdk}/include/boost)
find_file(MAGIC_ENUM_HEADER magic_enum/magic_enum.hpp REQUIRED DOC "The header of magic_enum 0.9.7 or later")
file(COPY ${MAGIC_ENUM_HEADER} DESTINATION ${sdk}/include/magic_enum)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${sdk}/ackbridge-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(DIRECTORY ${sdk} DESTINATION lib/ackbridge)
# Where find_package() looks by itself.
install(FILES installed-config.cmake DESTINATION lib/cmake/ackbridge RENAME ackbridge-config.cmake)
install(FILES ${sdk}/ackbridge-config-version.cmake DESTINATION lib/cmake/ackbridge)
include(${sdk}/ackbridge-config.cmake)

# ackbridge_plugin(NAME FOLDER SOURCE...): a plugin of this project, built as FOLDER/NAME.so.
function(ackbridge_plugin name folder)
  ackbridge_add_plugin(${name} ${ARGN})
  # The sources come before their copies, so that warnings and the linter reach them.
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder} CXX_STANDARD 20)
endfunction()

# ackbridge_shipped_plugin(NAME SOURCE...): one that is built with the daemon, and installed.
function(ackbridge_shipped_plugin name)
  ackbridge_plugin(${name} ${PROJECT_BINARY_DIR}/plugins ${ARGN})
  add_dependencies(product ${name})
  install(TARGETS ${name} DESTINATION lib/ackbridge/plugins)
endfunction()
