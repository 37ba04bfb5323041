# What `cmake --install` puts where; the plugins and the SDK add their own. docs/install.md lists it.

install(TARGETS ackbridge)
set(own_libraries "$ORIGIN/../lib/ackbridge/lib")
set_target_properties(ackbridge PROPERTIES INSTALL_RPATH "${own_libraries}")
# Unlike a RUNPATH, an RPATH also serves the libraries that a plugin needs.
target_link_options(ackbridge PRIVATE LINKER:--disable-new-dtags)

install(DIRECTORY config/ DESTINATION ${CMAKE_INSTALL_DATADIR}/ackbridge)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)

# These depend on the prefix, or on the finished program.
set(staged ${PROJECT_BINARY_DIR}/CMakeFiles/staged)
string(CONFIGURE [[
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)

  # The toolchain's folders must not stay on the search path.
  file(RPATH_SET FILE "$ENV{DESTDIR}${prefix}/@CMAKE_INSTALL_BINDIR@/ackbridge" NEW_RPATH "@own_libraries@")
  foreach(file IN LISTS CMAKE_INSTALL_MANIFEST_FILES)
    if(file MATCHES "/plugins/[^/]*[.]so$")
      file(RPATH_REMOVE FILE "$ENV{DESTDIR}${file}")
    endif()
  endforeach()

  file(READ "@PROJECT_SOURCE_DIR@/systemd/ackbridge.service" unit)
  string(REPLACE "/usr/bin/ackbridge" "${prefix}/@CMAKE_INSTALL_BINDIR@/ackbridge" unit "${unit}")
  file(WRITE "@staged@/ackbridge.service" "${unit}")
  execute_process(COMMAND "@PROJECT_SOURCE_DIR@/packaging/man.sh" "$<TARGET_FILE:ackbridge>"
                  OUTPUT_FILE "@staged@/ackbridge.1" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "@PROJECT_SOURCE_DIR@/packaging/bundle.sh" private "@PROJECT_BINARY_DIR@" "@staged@/bundle"
                  COMMAND_ERROR_IS_FATAL ANY)
]] stage @ONLY)
install(CODE "${stage}")
install(FILES ${staged}/ackbridge.service DESTINATION lib/systemd/system)
install(FILES ${staged}/ackbridge.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY ${staged}/bundle/ DESTINATION .)
install(CODE "file(REMOVE_RECURSE \"${staged}\")")
