#pragma once

#include <string_view>

#include "admin/overview.h"
#include "admin/steering.h"
#include "http/service.h"

namespace ackbridge::admin {

// The daemon, as its admin listener sees it. Any thread.
class Subject {
 public:
  virtual ~Subject() = default;
  [[nodiscard]] virtual Overview overview() const = 0;
  // `rejected` if there is no such route.
  [[nodiscard]] virtual Result<Steering> steering(std::string_view route) const = 0;
};

// `subject` must outlive it.
http::Service make_service(const Subject& subject);

}  // namespace ackbridge::admin
