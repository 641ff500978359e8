#include "soil/validation/studies.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/csv.hpp"
#include "soil/granular_soil.hpp"

namespace hadley::soil::validation {
namespace {

namespace fs = std::filesystem;
using core::kEarthGravity_m_s2;
using core::radians;

// Its width and grousers are assumed; the source gives only the diameter.
const Wheel kViperWheel{0.225, 0.2, 0.025, 24};

class Table : public core::Csv {
 public:
  explicit Table(const fs::path& path) : Csv(path, {"slip"}, {}) {}
  double at(std::size_t row, std::string_view name) const { return number(row, column(name)); }
};

// Bekker's values for the two simulants.
const Soil kFjs1{.kc = 1370,
                 .kphi = 814'000,
                 .cohesion_pa = 800,
                 .friction_rad = radians(37.2),
                 .shear_modulus_m = 0.026,
                 .exit_ratio = 1};
const Soil kGrc1{
    .n = 1.23, .kc = 0, .kphi = 4'332'000, .cohesion_pa = 500, .friction_rad = radians(33.7), .shear_modulus_m = 0.024};

void add_trial(Study& study, const std::string& curve, Trial trial, const std::function<Travel(double)>& travel) {
  trial.travel = travel(trial.slip);
  const auto add = [&](Quantity quantity, std::optional<double> measured, double SteadyWheel::* field, double whole) {
    if (!measured) return;
    const auto model = [=](const Soil& soil, double slip) {
      return settle_wheel(soil, trial.wheel, trial.load_n, travel(slip), trial.site).*field / whole;
    };
    study.points.push_back({study.measurements.size(), quantity, curve, trial.slip, *measured / whole, model});
  };
  add(Quantity::kPull, trial.drawbar_pull_n, &SteadyWheel::drawbar_pull_n, trial.load_n);
  add(Quantity::kSideForce, trial.side_force_n, &SteadyWheel::side_force_n, trial.load_n);
  add(Quantity::kTorque, trial.torque_n_m, &SteadyWheel::torque_n_m, trial.load_n * trial.wheel.radius_m);
  add(Quantity::kSinkage, trial.sinkage_m, &SteadyWheel::sinkage_m, trial.wheel.radius_m);
  study.measurements.push_back(measurement_of(trial));
}

Travel straight(double slip) { return travel_at(slip); }

Study paddle_wheel(const fs::path& path) {
  Study study{"Paddle wheel", "paddle-wheel", "paddle", load_soil("fjs-1"), kFjs1};
  for (const Trial& trial : read_trials(path, {0.09, 0.1, 0.01}, 64.7)) {
    const double angle_rad = std::atan2(trial.travel.vy_C_m_s, trial.travel.vx_C_m_s);
    add_trial(study, fmt::format("{:.0f}°", core::degrees(angle_rad)), trial,
              [=](double slip) { return travel_at(slip, angle_rad); });
  }
  return study;
}

std::vector<Study> cmu(const Table& table) {
  const Soil sand = granular_soil(1330, 29);
  const Soil bekker{
      .n = 1.46, .kc = 0, .kphi = 8e6, .cohesion_pa = 1000, .friction_rad = radians(29), .shear_modulus_m = 0.021};
  // A rover spends its life driving, so that counts most.
  std::vector<Study> studies = {{"CMU, driving", "cmu-driving", "cmu", sand, bekker},
                                {"CMU, braking", "cmu-braking", "cmu", sand, bekker, Motion::kBraking, 0.15},
                                {"CMU, sideways", "cmu-sideways", "cmu", sand, bekker, Motion::kSideways, 0.075}};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string rim = table.text(row, table.column("wheel"));
    const double angle_deg = table.at(row, "slip_angle_deg");
    Trial trial{.wheel = {0.058, 0.05, rim == "smooth" ? 0 : 0.005},
                .load_n = table.at(row, "load_n"),
                .slip = table.at(row, "slip"),
                .sinkage_m = table.at(row, "sinkage_m"),
                .drawbar_pull_n = table.at(row, "drawbar_pull_n")};
    // Slip here is against the carriage's whole speed, not its part along the heading.
    const auto travel = [angle_rad = radians(angle_deg)](double slip) {
      const Travel along = travel_at(slip);
      return Travel{along.rim_m_s, along.vx_C_m_s * std::cos(angle_rad), along.vx_C_m_s * std::sin(angle_rad)};
    };
    if (angle_deg == 0) {
      add_trial(studies[trial.slip > -0.1 ? 0 : 1], rim, trial, travel);
    } else {
      trial.side_force_n = table.at(row, "side_force_n");
      add_trial(studies[2], fmt::format("{}°", angle_deg), trial, travel);
    }
  }
  return studies;
}

Study viper_wheel(const Table& table) {
  Study study{"VIPER wheel", "viper-wheel", "viper", granular_soil(1627, 37.8), kGrc1};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    add_trial(study, "",
              {.wheel = kViperWheel,
               .load_n = 172,
               .slip = table.at(row, "slip"),
               .drawbar_pull_n = 172 * std::tan(radians(table.at(row, "traction_slope_deg")))},
              straight);
  }
  return study;
}

Study mgru3(const Table& table) {
  Study study{"MGRU3", "mgru3", "mgru3", load_soil("grc-1"), kGrc1};
  const auto model = [](const Soil& soil, double slip) {
    return steady_climb(soil, kViperWheel, 88.0 / 4, kEarthGravity_m_s2, slip).slope_rad;
  };
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double slip = table.at(row, "slip"), slope_rad = radians(table.at(row, "slope_deg"));
    study.points.push_back({row, Quantity::kSlope, "", slip, slope_rad, model});
    study.measurements.push_back(
        {kViperWheel, slip, [=](const Soil& soil) { return std::vector{model(soil, slip) - slope_rad}; }});
  }
  return study;
}

// Each row describes its own wheel.
Study with_wheels(Study study, const Table& table) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const Wheel wheel{table.at(row, "radius_m"), table.at(row, "width_m"), table.at(row, "grouser_height_m"),
                      static_cast<int>(table.at(row, "grousers"))};
    add_trial(study, wheel.grouser_height_m > 0 ? "grouser" : "smooth",
              {.wheel = wheel,
               .load_n = table.at(row, "load_n"),
               .slip = table.at(row, "slip"),
               .sinkage_m = table.at(row, "sinkage_m"),
               .drawbar_pull_n = table.at(row, "drawbar_pull_n"),
               .torque_n_m = table.optional_number(row, table.column("torque_nm"))},
              straight);
  }
  return study;
}

}  // namespace

std::vector<Study> read_studies(const fs::path& folder) {
  const Soil kls1{.n = 1.2594, .kc = -44'055, .kphi = 3'581'811, .cohesion_pa = 1716, .friction_rad = radians(40.6)};
  std::vector<Study> studies = {
      paddle_wheel(folder / "ishigami_paddle_wheel_forces.csv"),
      viper_wheel(Table(folder / "viper_wheel_grc3_traction.csv")),
      // Five points, read off a plot at second hand.
      with_wheels({"Rashid-1 wheel", "rashid-wheel", "rashid", granular_soil(1740, 38), kFjs1, Motion::kDriving, 0.6},
                  Table(folder / "rashid_fjs1_single_wheel.csv")),
      mgru3(Table(folder / "viper_mgru3_grc1_slope.csv")),
  };
  std::ranges::move(cmu(Table(folder / "cmu_single_wheel.csv")), std::back_inserter(studies));
  studies.push_back(
      with_wheels({"Wang and Han", "wang-han", "wang", granular_soil(1600, 40.6), kls1, Motion::kDriving, 0},
                  Table(folder / "wang_han2016_kls1_single_wheel.csv")));
  return studies;
}

}  // namespace hadley::soil::validation
