ackbridge_test(config_test LINK ackbridge::config)
target_compile_definitions(config_test PRIVATE CONFIG_MANUAL="${PROJECT_SOURCE_DIR}/docs/config.md")
