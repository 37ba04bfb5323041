pkg_check_modules(support_clients REQUIRED IMPORTED_TARGET GLOBAL hiredis libpq)
ackbridge_library(test_support PUBLIC fmt::fmt Threads::Threads PRIVATE PkgConfig::support_clients)
target_include_directories(ackbridge_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(ackbridge_test_support PRIVATE -O1)
set_source_files_properties(files.cpp PROPERTIES COMPILE_DEFINITIONS
                            "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
ackbridge_add_subdirectories()
