ackbridge_plugin(puppet ${CMAKE_CURRENT_BINARY_DIR}/plugins puppet.cpp)
