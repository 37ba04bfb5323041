find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ackbridge ${sources})
target_link_libraries(
  ackbridge PRIVATE CLI11::CLI11 ackbridge::admin ackbridge::config ackbridge::plugin ackbridge::queue_api
                    ackbridge::queue_remote ackbridge::queue_store ackbridge::redis ackbridge::route)
set_target_properties(ackbridge PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# CLI11 takes as long to compile as the rest of this folder.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(product ackbridge)
ackbridge_embed(ackbridge plugin_template.h ackbridge::plugin_template ${PROJECT_SOURCE_DIR}/plugins/template/*.in)
