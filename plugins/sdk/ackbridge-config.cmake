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
