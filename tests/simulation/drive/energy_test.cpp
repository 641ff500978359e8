#include "support/energy.hpp"

#include <algorithm>
#include <any>
#include <array>
#include <cmath>
#include <functional>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "core/random.hpp"
#include "support/files.hpp"
#include "support/ride.hpp"

namespace hadley::drive {
namespace {

using messages::VehicleState;

// An ESRI ASCII grid, 40 m a side.
std::string grid_of(double cell_m, const std::function<double(const Vec2&)>& height_m) {
  const int half = static_cast<int>(20 / cell_m);
  std::string text =
      fmt::format("ncols {0}\nnrows {0}\nxllcorner 0\nyllcorner 0\ncellsize {1}\n", 2 * half + 1, cell_m);
  for (int row = half; row >= -half; --row) {
    for (int column = -half; column <= half; ++column)
      text += fmt::format("{:.3f} ", height_m(cell_m * Vec2(column, row)));
    text += "\n";
  }
  return text;
}

// Follows the mechanical energy less the motors' work, which is less than the battery gives, for each kilogram.
class Audit {
 public:
  explicit Audit(const test::Ride& ride)
      : rover_(*ride.setup.plan.vehicles.front().rover),
        start_j_kg_(balance_j_kg(ride.state())),
        least_aloft_j_kg_(start_j_kg_) {}

  void operator()(const VehicleState& state) {
    const double now_j_kg = balance_j_kg(state);
    gain_j_kg = std::max(gain_j_kg, now_j_kg - start_j_kg_);
    // In the air no contact holds any energy, so each landing can be judged alone, with no earlier losses to hide
    // behind.
    if (state.airborne) least_aloft_j_kg_ = std::min(least_aloft_j_kg_, now_j_kg);
    gain_since_flight_j_kg = std::max(gain_since_flight_j_kg, now_j_kg - least_aloft_j_kg_);
    flew = flew || state.airborne;
    scraped = scraped || state.chassis_contact;
  }

  double gain_j_kg = 0, gain_since_flight_j_kg = 0;
  bool flew = false, scraped = false;

 private:
  double balance_j_kg(const VehicleState& state) const {
    const double work_j = 3600 * state.totals.energy_wh * rover_.file.motors.efficiency;
    return (test::mechanical_energy_j(rover_, state) - work_j) / rover_.mass_kg;
  }

  const vehicle::Rover& rover_;
  double start_j_kg_, least_aloft_j_kg_;
};

// Two wheels, and a ball to lean on.
constexpr std::string_view kTricycle = R"(
steering.mode = "skid"
motors = { torque_n_m = 4, power_w = 40, top_speed_m_s = 2, inertia_kg_m2 = 0.005, brake_torque_n_m = 6, acceleration_m_s2 = 1 }
[[links]]
name = "base_link"
mass_kg = 8
centre_of_mass_m = [-0.07, 0, 0.03]
inertia_kg_m2 = [0.07, 0.17, 0.22]
shapes = [{ type = "box", size_m = [0.5, 0.3, 0.1], position_m = [-0.1, 0, 0.05] },
          { type = "sphere", radius_m = 0.05, position_m = [-0.3, 0, -0.07], use = "caster" }]
[[links]]
name = "wheel"
parent = "base_link"
joint = "wheel"
mirror = "y"
position_m = [0, 0.2, 0]
mass_kg = 0.5
inertia_kg_m2 = [0.002, 0.004, 0.002]
shapes = [{ type = "cylinder", radius_m = 0.12, length_m = 0.06, roll_pitch_yaw_deg = [90, 0, 0] }]
)";

// A shelf, with a drop on one side of the start and a wall on the other, at any angle to the grid and the rover.
std::vector<std::string> shelf(const test::Scratch& scratch, int site, core::RandomStream& random) {
  const std::array<std::string, 7> models{"lrv",
                                          "rocker",
                                          "rocker-bogie",
                                          "shrew",
                                          "shrew-rigid",
                                          "car",
                                          scratch.write("tricycle.toml", std::string(kTricycle)).string()};
  const std::array soils{"asphalt", "lunar", "gazebo-loam", "lunar-nominal", "lunar-fluffy"};
  const std::string& model = models[site % models.size()];
  const double edge_m = site % models.size() < 3 || model == "car" ? random.uniform(3.2, 5) : random.uniform(1.2, 2);
  const double bearing_rad = random.uniform(-core::kPi, core::kPi);
  const double drop_m = 0.2 * std::pow(30, random.uniform()), wall_m = 0.1 * std::pow(40, random.uniform());
  const double trench_m = site % 4 == 0 ? random.uniform(0.4, 3) : 100;
  const std::string grid =
      grid_of(site % 3 == 0   ? 0.125
              : site % 3 == 1 ? 0.25
                              : 0.5,
              [&](const Vec2& place_m) {
                const double ahead_m = place_m.dot(core::direction_of(bearing_rad));
                return ahead_m < -edge_m ? wall_m : ahead_m > edge_m && ahead_m < edge_m + trench_m ? -drop_m : 0;
              });
  const bool on_earth = random.uniform() < (model == "car" ? 0.7 : 0.2);
  return {
      "terrain.source=dem",
      "terrain.path=" + scratch.write(fmt::format("shelf{}.asc", site), grid).string(),
      fmt::format("seed={}", site),
      "rover.model=" + model,
      fmt::format("terrain.soil={}", soils[site % soils.size()]),
      fmt::format("terrain.rock_scale={}", site % 2 * 20),
      fmt::format("world.gravity_m_s2={}", on_earth ? 9.81 : 1.62),
      fmt::format("rover.heading_deg={}", core::degrees(core::wrap_angle(bearing_rad + random.uniform(-0.7, 0.7))))};
}

TEST(Energy, NoDriveOffALedgeIntoAWallOrOverRocksGainsAny) {
  const test::Scratch scratch;
  int drives = 0, flights = 0, scrapes = 0;
  double most_j_kg = 0, most_since_flight_j_kg = 0;
  for (int site = 0; site < 70; ++site) {
    core::RandomStream random(site, "shelf");
    const std::vector<std::string> overrides = shelf(scratch, site, random);
    test::Ride ride(overrides);
    const std::any start = ride.simulation.snapshot();
    const double top_m_s = std::min(8.0, ride.setup.plan.vehicles.front().rover->file.motors.top_speed_m_s);
    for (const double way : {1, -1, site % 4 < 2 ? 1 : -1}) {
      ride.simulation.restore(start);
      const double speed_m_s = way * top_m_s * random.uniform(0.6, 1), steer = random.uniform(-0.2, 0.2);
      SCOPED_TRACE(fmt::format("{} at {} m/s, steer {}", fmt::join(overrides, " "), speed_m_s, steer));
      Audit audit(ride);
      ride.drive(speed_m_s, steer, 9, [&](const VehicleState& state) {
        if (ride.simulation.tick() % 10 == 0) audit(state);
      });
      EXPECT_EQ(ride.simulation.fault(), "");
      EXPECT_LT(audit.gain_j_kg, 1);
      EXPECT_LT(audit.gain_since_flight_j_kg, 1);
      most_j_kg = std::max(most_j_kg, audit.gain_j_kg);
      most_since_flight_j_kg = std::max(most_since_flight_j_kg, audit.gain_since_flight_j_kg);
      ++drives;
      flights += audit.flew ? 1 : 0;
      scrapes += audit.scraped ? 1 : 0;
    }
  }
  fmt::print("{} drives, {} in the air, {} on the hull; gained at most {:.3f} J/kg, or {:.3f} since a flight\n", drives,
             flights, scrapes, most_j_kg, most_since_flight_j_kg);
  EXPECT_GT(flights, drives / 4);
  EXPECT_GT(scrapes, drives / 3);
}

std::vector<std::string> by_a_step(const test::Scratch& scratch, double rise_m, const std::string& soil) {
  const std::string grid = grid_of(0.5, [&](const Vec2& place_m) { return place_m.x() > 5 ? rise_m : 0; });
  return {"terrain.source=dem", "terrain.path=" + scratch.write("step.asc", grid).string(), "terrain.soil=" + soil,
          "rover.start_m=[-5,0]"};
}

TEST(Energy, OffALedgeARoverFallsAndIsNotThrown) {
  const test::Scratch scratch;
  for (const char* soil : {"asphalt", "lunar"}) {
    test::Ride ride(by_a_step(scratch, -2.03, soil));
    const double start_m = ride.place_m().z();
    ride.drive(2, 0, 11, [&](const VehicleState& state) {
      const double fallen_m = start_m - state.pose.position_m.z();
      ASSERT_GT(fallen_m, -0.02) << soil;
      ASSERT_LT(state.velocity_B_m_s.norm(), std::sqrt(2 * 2 + 2 * 1.62 * fallen_m) + 0.15) << soil;
    });
    EXPECT_GT(ride.place_m().x(), 6) << soil;
    EXPECT_LT(ride.place_m().z(), start_m - 1) << soil;
  }
}

TEST(Energy, AWallStopsARover) {
  const test::Scratch scratch;
  for (const char* soil : {"asphalt", "lunar"}) {
    test::Ride ride(by_a_step(scratch, 4, soil));
    ride.drive(3, 0, 12, [&](const VehicleState& state) {
      ASSERT_LT(state.pose.position_m.x(), 5) << soil;
      ASSERT_LT(state.pose.position_m.z(), 2.5) << soil;
    });
  }
}

TEST(Energy, ARoverThatIsSetUprightAgainstAWallIsNotThrownOff) {
  const test::Scratch scratch;
  for (const char* model : {"car", "lrv"}) {
    std::vector<std::string> overrides = by_a_step(scratch, 4, "asphalt");
    overrides.push_back(fmt::format("rover.model={}", model));
    // It stands so near the way that there is no room to put the rover back.
    overrides.emplace_back(R"(others=[{name="beside", rover={start_m=[-1.5,3]}, driver={kind="human"}}])");
    test::Ride ride(overrides);
    ride.drive(5, 0, 3);
    // At every stage of rearing up it.
    for (int stage = 0; stage < 12; ++stage) {
      ride.wait(0.75);
      const std::any before = ride.simulation.snapshot();
      const double x_m = ride.place_m().x();
      ride.command(cmd::Recover{});
      Audit audit(ride);
      ride.drive(0, 0, 0.3, std::ref(audit));
      EXPECT_LT(audit.gain_j_kg, 0.05) << model << ", stage " << stage;
      EXPECT_NEAR(ride.place_m().x(), x_m, 0.3) << model << ", stage " << stage;
      ride.simulation.restore(before);
    }
  }
}

}  // namespace
}  // namespace hadley::drive
