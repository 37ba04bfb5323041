if(BUILD_TESTING)
  find_package(doctest REQUIRED)
  ackbridge_add_subdirectories()
endif()
