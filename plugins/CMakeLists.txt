add_subdirectory(sdk)
add_subdirectory(examples)
add_subdirectory(jq)
