include("${CMAKE_CURRENT_LIST_DIR}/../../ackbridge/sdk/ackbridge-config.cmake")
