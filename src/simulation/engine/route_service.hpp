#pragma once

#include <atomic>
#include <deque>
#include <filesystem>
#include <mutex>
#include <optional>
#include <variant>
#include <vector>

#include "autonomy/navigator.hpp"
#include "engine/observer.hpp"
#include "engine/sensor_service.hpp"
#include "realtime/worker.hpp"
#include "scenario/setup.hpp"

namespace hadley::engine {

// Maps what the sensors see, plans routes and watches the way home, on a worker. Its routes reach the simulation as
// commands, and are kept for as long as those may point to them.
class RouteService final : public sensors::Listener {
 public:
  // A route lasts this long after the next has replaced it.
  static constexpr messages::Tick kKeptTicks = 30'000;

  RouteService(const scenario::Setup& setup, const Options& options);

  // Before the run. The observer must last until `finish`.
  void report_to(Observer& observer);

  // Before the run, for a vehicle that starts on a route.
  void adopt(int vehicle, const messages::Route& route, const SensorService& sensors);

  // After every step: passes on its requests, and twice a second has the routes reviewed.
  void follow(const messages::Simulation& simulation, const SensorService& sensors) noexcept;
  // Waits until every request and review has its answer.
  void wait() const noexcept;
  std::optional<messages::Command> take_answer(messages::Tick tick) noexcept;

  // Once the sensors have stopped: waits for the jobs that are left.
  void finish() const noexcept;
  // After that. Lists what the first vehicle has seen, if it has looked.
  void write_obstacles(const std::filesystem::path& path);

  // For a headless run, once the sensors are idle.
  struct Snapshot;
  Snapshot snapshot();
  void restore(const Snapshot& snapshot);

  bool wants_scan(int vehicle, messages::Tick tick) const noexcept override;
  bool wants_stereo(int vehicle, messages::Tick) const noexcept override {
    return maps_stereo_ && members_[vehicle].planner->mapping;
  }
  double scan_range_m() const noexcept override { return scan_range_m_; }
  void take(const sensors::Scan& scan) override;
  void take(const sensors::StereoFrame& frame) override;

 private:
  struct Review {
    core::Pose pose;
    int route_point = -1;
    double driving_wh = 0, battery_share = 1;
  };
  struct Job {
    int vehicle = 0;
    messages::Tick tick = 0;
    messages::Tick delivered = 0;  // later sightings are left for the next job, so that timing changes nothing
    autonomy::Senses senses = autonomy::Senses::kNone;
    double cruise_m_s = 0;
    std::variant<messages::RouteRequest, Review> task;
  };
  struct KeptRoute {
    messages::Route route;
    int vehicle = 0;
    std::atomic<messages::Tick> given = std::numeric_limits<messages::Tick>::max();  // to the simulation
  };
  // All that changes in a member. Snapshots share the routes, which keeps them for the simulation's own.
  struct PlannerState {
    autonomy::Navigator navigator;
    std::deque<std::pair<messages::Tick, autonomy::Sighting>> sightings;  // under the member's mutex
    std::deque<std::shared_ptr<KeptRoute>> routes;
    bool mapping = false;  // on the tick; the rest is on the worker
    bool warned = false;
  };
  struct Member {
    Member(const drive::Plan& plan, int vehicle);

    const std::string name;
    const double reach_m;
    std::mutex mutex;
    std::optional<PlannerState> planner;
  };

  autonomy::Senses senses_of(int vehicle, const SensorService& sensors) const noexcept;
  template <class Frame, class... More>
  void sight(const Frame& frame, More... more);
  void post(const Job& job, bool answered) noexcept;
  void work(const Job& job);
  void absorb(Member& member, messages::Tick delivered);
  void answer(const Job& job, const std::function<std::optional<messages::Route>()>& plan);
  void report(const Job& job, const Review& review);

  const messages::Tick scan_ticks_, ticks_per_step_;
  const bool cameras_, on_demand_, maps_stereo_, paced_, advises_;
  const sensors::Threads threads_;
  double scan_range_m_ = 0;
  std::deque<Member> members_;
  Observer* observer_ = nullptr;

  realtime::Queue<KeptRoute*> answers_;  // null if the route is still good
  std::size_t owed_ = 0;
  realtime::Worker<Job> worker_;
};

struct RouteService::Snapshot {
  std::vector<PlannerState> planners;
  std::vector<KeptRoute*> answers;
};

}  // namespace hadley::engine
