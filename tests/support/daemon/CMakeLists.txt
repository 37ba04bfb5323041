ackbridge_library(test_daemon PUBLIC ackbridge::test_support ackbridge::http)
target_compile_options(ackbridge_test_daemon PRIVATE -O0)
