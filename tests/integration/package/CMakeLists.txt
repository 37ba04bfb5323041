add_test(NAME package_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${PROJECT_BINARY_DIR})
set_tests_properties(package_test PROPERTIES TIMEOUT 600)
# Neither of these builds is fit to be packed.
if(ACKBRIDGE_SANITIZE OR ACKBRIDGE_RUNTIME_ROOT)
  set_tests_properties(package_test PROPERTIES DISABLED ON)
endif()
