# Adds each folder below the current one that has a CMakeLists.txt.
function(ackbridge_add_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# ackbridge_library(NAME [PUBLIC target...] [PRIVATE target...])
# The current folder's sources, as the library ackbridge::NAME.
function(ackbridge_library name)
  cmake_parse_arguments(arg "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(ackbridge_${name} STATIC ${sources})
  add_library(ackbridge::${name} ALIAS ackbridge_${name})
  target_include_directories(ackbridge_${name} PUBLIC ${PROJECT_SOURCE_DIR}/daemon)
  target_link_libraries(ackbridge_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# ackbridge_embed(TARGET HEADER NAMESPACE GLOB...)
# Generates HEADER, with each file's text as a string_view named after the file. A name that starts
# with a digit gets the prefix `n`. NAMESPACE::files lists every {file name, text}, sorted by name.
function(ackbridge_embed target header namespace)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(output ${PROJECT_BINARY_DIR}/generated/${header})
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DNAMESPACE=${namespace} "-DFILES=${files}"
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    VERBATIM)
  string(MAKE_C_IDENTIFIER embed_${header} step)
  add_custom_target(${step} DEPENDS ${output})
  add_dependencies(${target} ${step})
  add_dependencies(generated ${step})
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()

# ackbridge_needs_programs(TEST program...)
# For programs that conda-forge lacks: where one is missing, CTest lists TEST as not run.
function(ackbridge_needs_programs test)
  foreach(program IN LISTS ARGN)
    find_program(PROGRAM_${program} ${program} PATHS /usr/sbin)
    if(NOT PROGRAM_${program})
      message(WARNING "${test} will not run: install the package that has `${program}`")
      set_tests_properties(${test} PROPERTIES DISABLED ON)
    endif()
  endforeach()
endfunction()

# ackbridge_test(NAME [LINK target...] [NEEDS target...])
# The current folder's sources, as the doctest program and CTest test NAME.
function(ackbridge_test name)
  cmake_parse_arguments(arg "" "" "LINK;NEEDS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  # Tests wait on servers, not on their own code; unoptimised, they build three times as fast.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ackbridge::test_main ${arg_LINK})
  if(arg_NEEDS)
    add_dependencies(${name} ${arg_NEEDS})
  endif()
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()
