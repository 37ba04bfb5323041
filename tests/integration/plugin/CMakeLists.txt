set(folder ${CMAKE_CURRENT_BINARY_DIR}/plugins)
# In a folder of its own, which a config can name.
ackbridge_plugin(plugin_probes ${CMAKE_CURRENT_BINARY_DIR}/probes plugins/probes.cpp)
ackbridge_plugin(plugin_careless ${folder} plugins/careless.c)
set(plugins plugin_probes plugin_careless)

foreach(flaw IN ITEMS no_entry other_version newer_host missing_symbol crashes exits twin_slots)
  ackbridge_plugin(flawed_${flaw} ${folder} plugins/flawed.c)
  string(TOUPPER ${flaw} macro)
  target_compile_definitions(flawed_${flaw} PRIVATE ${macro})
  list(APPEND plugins flawed_${flaw})
endforeach()

# Built as with a bare `g++ -shared`: every symbol is exported, and the static one is unique.
foreach(version IN ITEMS 1 2)
  add_library(pinned_${version} MODULE plugins/pinned.cpp)
  target_include_directories(pinned_${version} PRIVATE ${PROJECT_SOURCE_DIR}/plugins/sdk/include)
  target_compile_definitions(pinned_${version} PRIVATE VERSION=${version})
  set_target_properties(pinned_${version} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${folder})
  list(APPEND plugins pinned_${version})
endforeach()
target_link_options(pinned_1 PRIVATE LINKER:-z,nodelete)
target_compile_options(plugin_probes PRIVATE -O0)

ackbridge_test(plugin_test LINK ackbridge::plugin ackbridge::test_support NEEDS examples example_in_c jq_plugin ${plugins})
