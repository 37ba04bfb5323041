#include "cli/fleet.h"

#include <algorithm>
#include <cmath>

#include "cli/discard.h"
#include "core/json_text.h"
#include "core/log.h"

namespace ackbridge::cli {

void Fleet::replace(std::vector<Order> orders) {
  const std::lock_guard lock(mutex_);
  std::list<Pipeline> next;
  for (Order& order : orders) {
    const auto same = std::ranges::find_if(
        current_, [&](const Pipeline& pipeline) { return pipeline.order.fingerprint == order.fingerprint; });
    if (same != current_.end()) {
      next.splice(next.end(), current_, same);
    } else {
      next.emplace_back(std::move(order));
    }
  }
  current_.remove_if([](const Pipeline& pipeline) { return !pipeline.route; });
  for (const Pipeline& pipeline : current_) {
    log::info("route `{}`: changed or removed; draining", pipeline.order.settings->name);
    pipeline.route->request_stop();
  }
  draining_.splice(draining_.end(), current_);
  current_ = std::move(next);
}

bool Fleet::tick() {
  draining_.remove_if([](Pipeline& pipeline) {
    if (!pipeline.route->wait_until_stopped(Clock::now())) return false;
    discard(std::move(pipeline));
    return true;
  });
  const std::lock_guard lock(mutex_);
  for (Pipeline& pipeline : current_) {
    if (!pipeline.route && !has_predecessor(pipeline.order))
      pipeline.route = std::make_unique<route::Route>(pipeline.order.plan);
  }
  measure_rates();
  return !draining_.empty();
}

bool Fleet::has_predecessor(const Order& order) const {
  const Subscription& source = order.settings->source;
  return std::ranges::any_of(draining_, [&](const Pipeline& pipeline) {
    const Subscription& former = pipeline.order.settings->source;
    return former.route == source.route || (former.name == source.name && former.group == source.group);
  });
}

void Fleet::measure_rates() {
  const std::chrono::duration<double> elapsed = Clock::now() - measured_at_;
  if (elapsed.count() < 1) return;
  measured_at_ = Clock::now();
  for (Pipeline& pipeline : current_) {
    if (!pipeline.route) continue;
    const route::Report report = pipeline.route->report();
    const uint64_t settled = report.acked + report.dropped + report.dead_lettered;
    const auto fresh = static_cast<double>(settled - std::exchange(pipeline.settled, settled));
    pipeline.rate = std::round(fresh / elapsed.count());
  }
}

void Fleet::request_stop() {
  for (const Pipeline& pipeline : current_) {
    if (pipeline.route) pipeline.route->request_stop();
  }
}

void Fleet::drain(Clock::time_point deadline) {
  for (const auto* pipelines : {&current_, &draining_}) {
    for (const Pipeline& pipeline : *pipelines) {
      if (pipeline.route && !pipeline.route->wait_until_stopped(deadline))
        log::warn("route `{}`: still busy; its inputs will be delivered again",
                  pipeline.order.settings->name);
    }
  }
}

bool Fleet::watch_calls() {
  bool any = false;
  for (const auto* pipelines : {&current_, &draining_}) {
    for (const Pipeline& pipeline : *pipelines) any |= pipeline.route && pipeline.route->watch_calls();
  }
  return any;
}

std::string Fleet::stalled() const {
  for (const auto* pipelines : {&current_, &draining_}) {
    for (const Pipeline& pipeline : *pipelines) {
      if (pipeline.route && pipeline.route->is_stalled()) return pipeline.order.settings->name;
    }
  }
  return {};
}

std::vector<admin::RouteOverview> Fleet::overview() const {
  const std::lock_guard lock(mutex_);
  std::vector<admin::RouteOverview> routes;
  for (const Pipeline& pipeline : current_) {
    const auto& settings = pipeline.order.settings;
    add_part(routes, settings, pipeline.route ? pipeline.route->report() : route::Report{settings->name},
             pipeline.rate);
  }
  return routes;
}

Result<admin::Steering> Fleet::steering(std::string_view name) const {
  std::vector<route::Plan> plans;
  {
    const std::lock_guard lock(mutex_);
    for (const Pipeline& pipeline : current_) {
      if (pipeline.order.settings->name == name) plans.push_back(pipeline.order.plan);
    }
  }
  if (plans.empty()) return fail(Fault::rejected, "there is no route `{}`", printable(name));
  admin::Steering steering;
  for (const route::Plan& plan : plans) RETURN_IF_FAILED(steering.add(plan.broker, plan.source));
  return steering;
}

}  // namespace ackbridge::cli
