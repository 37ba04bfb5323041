# The build step of ackbridge_embed().
set(texts "")
set(index "")
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME file_name)
  cmake_path(GET file STEM LAST_ONLY stem)
  string(MAKE_C_IDENTIFIER "${stem}" name)
  string(REGEX REPLACE "^_([0-9])" "n\\1" name "${name}")
  file(READ "${file}" text)
  string(APPEND texts "inline constexpr std::string_view ${name} = R\"embedded(${text})embedded\";\n")
  string(APPEND index "    {\"${file_name}\", ${name}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#pragma once\n#include <string_view>\n#include <utility>\nnamespace ${NAMESPACE} {\n${texts}"
     "inline constexpr std::pair<std::string_view, std::string_view> files[] = {\n${index}};\n}\n")
