ackbridge_library(plugin PUBLIC ackbridge::core PRIVATE simdjson::simdjson PkgConfig::xxhash ${CMAKE_DL_LIBS})
target_include_directories(ackbridge_plugin PUBLIC ${PROJECT_SOURCE_DIR}/plugins/sdk/include)
