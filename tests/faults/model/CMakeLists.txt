add_test(NAME faults_model COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh)
ackbridge_needs_programs(faults_model spin)
