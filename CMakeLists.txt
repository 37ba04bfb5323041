cmake_minimum_required(VERSION 3.25)
project(ackbridge VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# A release keeps its assertions.
set(CMAKE_C_FLAGS_RELEASE -O2)
set(CMAKE_CXX_FLAGS_RELEASE -O2)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Most of a file's compile and lint time goes to its headers, so a folder's files are compiled in groups.
option(CMAKE_UNITY_BUILD "Compile several files as one" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)
set(CMAKE_UNITY_BUILD_RELOCATABLE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror)
# In a group, GCC takes each source for a header.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)

# Otherwise CMake pads a search path with empty entries, which stand for the working folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(CTest)
include(GNUInstallDirs)
include(cmake/targets.cmake)
include(cmake/variants.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# `product` is what users run; `generated` is what the linter needs before it can parse.
add_custom_target(product)
add_custom_target(generated)

ackbridge_add_subdirectories()
include(cmake/install.cmake)
