add_library(checker STATIC checker.cpp)
target_compile_options(checker PRIVATE -O0)
target_link_libraries(checker PUBLIC ackbridge::test_sites)
add_subdirectory(test)
