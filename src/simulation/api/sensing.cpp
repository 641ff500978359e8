// What a Simulation tells of its surroundings: through the sensors, or as the truth.
#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "api/parts.hpp"

namespace hadley {
namespace {

constexpr double kNearGround_m = 8;
constexpr int kMostGridNodes = 1 << 24;

// A rock is taken as the ellipsoid in its box.
double top_of(const terrain::Rock& rock, const Vec2& place_m) {
  const Vec2 own_m = Eigen::Rotation2Dd(-rock.yaw_rad) * (place_m - rock.centre_m.head<2>());
  const double outwards = own_m.cwiseQuotient(rock.half_size_m.head<2>()).squaredNorm();
  return outwards < 1 ? rock.centre_m.z() + rock.half_size_m.z() * std::sqrt(1 - outwards) : -HUGE_VAL;
}

}  // namespace

sensors::Suite& Simulation::Parts::posed_sensors() {
  if (!suite) suite.emplace(setup->sensors);
  suite->forget_postures();
  for (int vehicle = 0; vehicle < std::ssize(members); ++vehicle) {
    suite->observe(physics().tick(), vehicle, physics().state()[vehicle]);
  }
  if (physics().ruts() != nullptr) suite->observe(*physics().ruts());
  return *suite;
}

const sensors::Scan* Simulation::scan(int vehicle) {
  return state(vehicle).faults.failed(messages::Sensor::kLidar) ? nullptr : &parts_->posed_sensors().scan(vehicle);
}

const sensors::StereoFrame* Simulation::stereo(int vehicle) {
  return state(vehicle).faults.failed(messages::Sensor::kCameras) ? nullptr : &parts_->posed_sensors().stereo(vehicle);
}

const sensors::Picture* Simulation::camera(std::string_view name, int vehicle) {
  std::vector<std::string_view> names;
  for (const sensors::CameraSettings& each : parts_->setup->sensors.settings.cameras) names.push_back(each.name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw InputError("the scenario's [[cameras]] have none named {}; they are: {}", name,
                     names.empty() ? "none" : fmt::to_string(fmt::join(names, ", ")));
  }
  if (state(vehicle).faults.failed(messages::Sensor::kCameras)) return nullptr;
  return &parts_->posed_sensors().picture(vehicle, static_cast<int>(found - names.begin()));
}

std::optional<sensors::ImuReading> Simulation::imu(int vehicle) const {
  if (state(vehicle).faults.failed(messages::Sensor::kImu)) return std::nullopt;
  return parts_->members[vehicle].felt;
}

std::optional<sensors::OdometryReading> Simulation::odometry(int vehicle) const {
  if (state(vehicle).faults.failed(messages::Sensor::kOdometer)) return std::nullopt;
  return parts_->engine.odometry(vehicle);
}

Box2 Simulation::bounds_m() const { return parts_->setup->plan.terrain->bounds(); }

std::vector<double> Simulation::relief(std::span<const Vec2> places_m, int vehicle) const {
  const core::Pose& pose = state(vehicle).pose;
  const terrain::Ground& ground = parts_->physics().ground(vehicle);
  const Vec2 rover_m = pose.position_m.head<2>();
  const Eigen::Rotation2Dd heading(core::roll_pitch_yaw(pose.orientation).z());
  std::vector<Vec2> places_W_m;
  std::vector<double> heights_m;
  for (const Vec2& place_m : places_m) {
    if (!(place_m.norm() <= kNearGround_m)) {
      throw InputError("a place is over {} m from the rover; use heights for those", kNearGround_m);
    }
    heights_m.push_back(ground.height_m(places_W_m.emplace_back(rover_m + heading * place_m)));
  }
  ground.visit_rocks([&](const terrain::Rock& rock) {
    if ((rock.centre_m.head<2>() - rover_m).norm() > kNearGround_m + rock.radius_m()) return;
    for (std::size_t i = 0; i < heights_m.size(); ++i)
      heights_m[i] = std::max(heights_m[i], top_of(rock, places_W_m[i]));
  });
  const double under_rover_m = ground.height_m(rover_m);
  for (double& height_m : heights_m) height_m -= under_rover_m;
  return heights_m;
}

std::vector<double> Simulation::heights(const Vec2& corner_m, double cell_m, int columns, int rows) const {
  const bool valid = corner_m.lpNorm<1>() < 1e7 && cell_m >= terrain::kFineCell_m && cell_m <= 4096 && columns > 0 &&
                     rows > 0 && columns <= kMostGridNodes / rows;
  if (!valid)
    throw InputError("a grid needs a corner within 10,000 km, a cell of 0.125 to 4096 m, and 1 to 2^24 nodes");
  const auto heights_m = parts_->setup->plan.terrain->heights({corner_m, cell_m, columns, rows}).heights_m;
  return {heights_m.begin(), heights_m.end()};
}

}  // namespace hadley
