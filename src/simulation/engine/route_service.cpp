#include "engine/route_service.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/log.hpp"

namespace hadley::engine {
namespace {

constexpr std::size_t kMostRouteJobs = 1024;
// Room for the answer to every job, and for those that the tick has yet to take.
constexpr std::size_t kMostAnswers = 2 * kMostRouteJobs;
constexpr std::size_t kMostWaitingSightings = 64;
constexpr messages::Tick kTicksPerReview = 500;
// The way home, and the recorded hazard map.
constexpr messages::Tick kTicksPerReport = 1000;

}  // namespace

RouteService::Member::Member(const drive::Plan& plan, int vehicle)
    : name(plan.vehicles[vehicle].settings.name),
      reach_m(autonomy::sensor_reach_m(plan.mobility(vehicle))),
      planner(PlannerState{.navigator = {*plan.terrain,
                                         plan.mobility(vehicle),
                                         plan.vehicles[vehicle].settings.driver.planner,
                                         {*plan.vehicles[vehicle].rover, plan.soils.front(), plan.world.gravity_m_s2},
                                         plan.vehicles[vehicle].settings.rover.start_m,
                                         plan.vehicles[vehicle].true_map},
                           .mapping = plan.vehicles[vehicle].settings.driver.kind == messages::Mode::kAutopilot}) {}

RouteService::RouteService(const scenario::Setup& setup, const Options& options)
    : scan_ticks_(sensors::period_of(setup.sensors.lidar.rate_hz)),
      ticks_per_step_(setup.plan.ticks_per_step()),
      cameras_(setup.sensors.settings.stereo.enabled),
      on_demand_(options.maps_on_demand),
      maps_stereo_(!on_demand_ || !setup.sensors.settings.lidar.enabled),
      paced_(options.paced),
      advises_(options.advises),
      threads_(threads_of(options)),
      answers_(kMostAnswers),
      worker_("hadley-routes", kMostRouteJobs, [this](const Job& job) { work(job); }, options.threading) {
  for (int vehicle = 0; vehicle < std::ssize(setup.plan.vehicles); ++vehicle) {
    scan_range_m_ = std::max(scan_range_m_, members_.emplace_back(setup.plan, vehicle).reach_m);
  }
}

void RouteService::report_to(Observer& observer) {
  observer_ = &observer;
  for (Member& member : members_) member.planner->mapping = member.planner->mapping || !on_demand_;
}

autonomy::Senses RouteService::senses_of(int vehicle, const SensorService& sensors) const noexcept {
  using enum autonomy::Senses;
  return sensors.lidar_on(vehicle) ? kLidar : cameras_ ? kCameras : kNone;
}

void RouteService::adopt(int vehicle, const messages::Route& route, const SensorService& sensors) {
  autonomy::Navigator& navigator = members_[vehicle].planner->navigator;
  navigator.rely_on(senses_of(vehicle, sensors));
  navigator.adopt(route);
}

RouteService::Snapshot RouteService::snapshot() {
  finish();
  Snapshot snapshot;
  for (const Member& member : members_) snapshot.planners.push_back(*member.planner);
  for (KeptRoute* kept = nullptr; answers_.try_dequeue(kept);) snapshot.answers.push_back(kept);
  for (KeptRoute* kept : snapshot.answers) answers_.try_enqueue(kept);
  return snapshot;
}

void RouteService::restore(const Snapshot& snapshot) {
  finish();
  for (std::size_t vehicle = 0; vehicle < members_.size(); ++vehicle)
    members_[vehicle].planner.emplace(snapshot.planners[vehicle]);
  while (answers_.peek() != nullptr) answers_.pop();
  for (KeptRoute* kept : snapshot.answers) answers_.try_enqueue(kept);
  owed_ = snapshot.answers.size();
}

bool RouteService::wants_scan(int vehicle, messages::Tick tick) const noexcept {
  return members_[vehicle].planner->mapping && tick % kTicksPerReview < scan_ticks_;
}

template <class Frame, class... More>
void RouteService::sight(const Frame& frame, More... more) {
  Member& member = members_[frame.vehicle];
  autonomy::Sighting sighting = autonomy::sighting_of(frame, member.reach_m, more...);
  const std::scoped_lock lock(member.mutex);
  if (member.planner->sightings.size() == kMostWaitingSightings) member.planner->sightings.pop_front();
  member.planner->sightings.emplace_back(frame.tick, std::move(sighting));
}

void RouteService::take(const sensors::Scan& scan) { sight(scan); }
void RouteService::take(const sensors::StereoFrame& frame) { sight(frame, threads_); }

void RouteService::follow(const messages::Simulation& simulation, const SensorService& sensors) noexcept {
  // Only frames that were waited for before this step. Whether a later one is ready depends on the threads' timing.
  const messages::Tick awaited =
      std::max<messages::Tick>(0, simulation.tick() - ticks_per_step_ - SensorService::kDeliveryTicks);
  const auto job_for = [&](int vehicle, auto task) {
    return Job{vehicle,
               simulation.tick(),
               std::min(awaited, sensors.delivered()),
               senses_of(vehicle, sensors),
               simulation.state()[vehicle].console.cruise_m_s,
               task};
  };
  for (const messages::RouteRequest& request : simulation.route_requests()) {
    members_[request.vehicle].planner->mapping = true;
    post(job_for(request.vehicle, request), true);
  }
  // While a route is on its way, the rover's progress is along the one before.
  if (simulation.tick() % kTicksPerReview != SensorService::kDeliveryTicks || (paced_ && !worker_.idle())) return;
  const bool up_to_date = owed_ == 0;
  for (int vehicle = 0; vehicle < std::ssize(members_); ++vehicle) {
    const messages::VehicleState& state = simulation.state()[vehicle];
    const Review review{state.pose, up_to_date ? state.route_point : -1, state.totals.driving_wh, state.battery_share};
    post(job_for(vehicle, review), review.route_point >= 0);
  }
}

void RouteService::post(const Job& job, bool answered) noexcept {
  if (answered) ++owed_;
  worker_.post(job);
}

void RouteService::wait() const noexcept {
  while (answers_.size() < owed_) realtime::sleep_briefly();
}

std::optional<messages::Command> RouteService::take_answer(messages::Tick tick) noexcept {
  for (KeptRoute* kept = nullptr; owed_ > 0 && answers_.try_dequeue(kept);) {
    --owed_;
    if (kept == nullptr) continue;
    kept->given = tick;
    return messages::Command{cmd::FollowRoute{&kept->route}, messages::Source::kPlanner, kept->vehicle};
  }
  return std::nullopt;
}

void RouteService::absorb(Member& member, messages::Tick delivered) {
  for (std::unique_lock lock(member.mutex);
       !member.planner->sightings.empty() && member.planner->sightings.front().first <= delivered; lock.lock()) {
    const autonomy::Sighting sighting = std::move(member.planner->sightings.front().second);
    member.planner->sightings.pop_front();
    lock.unlock();
    member.planner->navigator.see(sighting);
  }
}

void RouteService::work(const Job& job) {
  autonomy::Navigator& navigator = members_[job.vehicle].planner->navigator;
  navigator.rely_on(job.senses);
  navigator.set_cruise(job.cruise_m_s);
  if (const auto* request = std::get_if<messages::RouteRequest>(&job.task)) {
    answer(job, [&] { return navigator.answer(*request); });
  } else if (const auto* review = std::get_if<Review>(&job.task)) {
    const autonomy::FlatPose pose{review->pose.position_m.head<2>(),
                                  core::roll_pitch_yaw(review->pose.orientation).z()};
    if (review->route_point >= 0) answer(job, [&] { return navigator.review(pose, review->route_point); });
    try {
      report(job, *review);
    } catch (const std::exception& error) {
      if (!std::exchange(members_[job.vehicle].planner->warned, true))
        core::warn(fmt::format("the way home is unknown: {}", error.what()));
    }
  }
}

void RouteService::answer(const Job& job, const std::function<std::optional<messages::Route>()>& plan) {
  Member& member = members_[job.vehicle];
  std::optional<messages::Route> route;
  try {
    absorb(member, job.delivered);
    route = plan();
  } catch (const std::exception& error) {
    route = {.goal_m = member.planner->navigator.goal_m(), .reason = error.what()};
  }
  if (route && route->points_m.empty() && advises_) core::warn("no route: " + route->reason);
  // A slow disk may leave the observer far behind the tick.
  const messages::Tick done_with =
      (observer_ != nullptr ? std::min(job.tick, observer_->sent_tick()) : job.tick) - kKeptTicks;
  while (member.planner->routes.size() > 1 && member.planner->routes[1]->given < done_with)
    member.planner->routes.pop_front();
  KeptRoute* kept = nullptr;
  if (route)
    kept = member.planner->routes.emplace_back(std::make_shared<KeptRoute>(*std::move(route), job.vehicle)).get();
  answers_.try_enqueue(kept);
}

void RouteService::report(const Job& job, const Review& review) {
  Member& member = members_[job.vehicle];
  absorb(member, job.delivered);
  const bool recorded = job.tick % kTicksPerReport < kTicksPerReview;
  if (observer_ != nullptr && member.planner->navigator.chart().sensing() && (recorded || observer_->has_viewers())) {
    observer_->on_hazards(job.vehicle, job.tick, member.planner->navigator.hazard_map(review.pose.position_m.head<2>()),
                          recorded);
  }
  if (!recorded || !advises_) return;

  autonomy::Homing& homing = member.planner->navigator.homing();
  homing.log(review.pose.position_m, review.driving_wh, review.battery_share);
  if (observer_ == nullptr && !homing.battery_in_question()) return;
  const messages::SafeReturn way = homing.safe_return();
  if (observer_ != nullptr) observer_->on_way_home(job.vehicle, job.tick, way);
  if (!std::exchange(member.planner->warned, way.warning) && way.warning) {
    core::warn(
        fmt::format("at {:.0f} s, {} should turn for home: the {:.0f} m take about {:.3g} Wh, and {:.3g} Wh are left",
                    messages::time_at(job.tick), member.name, way.length_m, way.energy_wh, way.battery_wh));
  }
}

void RouteService::finish() const noexcept {
  while (!worker_.idle()) realtime::sleep_briefly();
}

void RouteService::write_obstacles(const std::filesystem::path& path) {
  Member& first = members_.front();
  absorb(first, std::numeric_limits<messages::Tick>::max());
  first.planner->navigator.rely_on(autonomy::Senses::kLidar);
  if (const auto seen = first.planner->navigator.chart().seen_obstacles())
    core::write_text(path, autonomy::to_xml(*seen));
}

}  // namespace hadley::engine
