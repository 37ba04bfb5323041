find_package(prometheus-cpp REQUIRED)
ackbridge_library(admin PUBLIC ackbridge::http ackbridge::route PRIVATE prometheus-cpp::core)
