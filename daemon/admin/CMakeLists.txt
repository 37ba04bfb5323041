find_package(prometheus-cpp REQUIRED)
ackbridge_library(admin PUBLIC ackbridge::http ackbridge::route PRIVATE ackbridge::json prometheus-cpp::core)
ackbridge_embed(ackbridge_admin admin/page.h ackbridge::admin::page page/*.html page/*.css page/*.js)
