# find_package(ackbridge CONFIG): the plugin SDK. It needs nothing outside this folder.

if(NOT TARGET ackbridge::sdk)
  add_library(ackbridge::sdk INTERFACE IMPORTED GLOBAL)
  target_include_directories(ackbridge::sdk INTERFACE "${CMAKE_CURRENT_LIST_DIR}/include")
  if(CMAKE_CXX_COMPILER_LOADED)
    target_compile_features(ackbridge::sdk INTERFACE cxx_std_20)
  endif()
  # Clang refuses a transaction that is used after it was settled.
  target_compile_options(ackbridge::sdk INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Werror=consumed>)
endif()

# ackbridge_add_plugin(NAME SOURCE...): builds NAME.so, which exports the entry point alone. So it has no
# unique symbols, which would keep it in memory after a reload.
function(ackbridge_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE ackbridge::sdk)
  target_link_options(${name} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden
                                           VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# ackbridge_add_route_tests(PLUGIN CONFIG): a CTest test that runs the `tests:` of the file CONFIG, with
# the plugin's folder in the environment variable PLUGINS.
function(ackbridge_add_route_tests plugin config)
  set(sdk "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  find_program(ACKBRIDGE_PROGRAM ackbridge HINTS "${sdk}/.." "${sdk}/../../../bin" REQUIRED)
  add_test(NAME ${config} COMMAND "${ACKBRIDGE_PROGRAM}" test -c ${config}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${config} PROPERTIES ENVIRONMENT "PLUGINS=$<TARGET_FILE_DIR:${plugin}>")
endfunction()
