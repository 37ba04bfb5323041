pkg_check_modules(libjq REQUIRED IMPORTED_TARGET libjq)
ackbridge_shipped_plugin(jq_plugin handler.cpp program.cpp value.cpp)
target_link_libraries(jq_plugin PRIVATE PkgConfig::libjq ${CMAKE_DL_LIBS})
set_target_properties(jq_plugin PROPERTIES OUTPUT_NAME jq)
