ackbridge_test(config_test LINK ackbridge::config ackbridge::test_support)
target_compile_definitions(config_test PRIVATE CONFIG_MANUAL="${PROJECT_SOURCE_DIR}/docs/config.md")
