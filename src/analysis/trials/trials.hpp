#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "capture/bounce.hpp"
#include "core/json.hpp"
#include "scenario/scenario.hpp"
#include "soil/trials.hpp"
#include "urdf/import.hpp"

// Standard tests of a wheel, a rover or a contact. Each returns what its command prints, and writes its `out` unless
// that is empty.
namespace hadley::trials {

using core::Json;

inline constexpr double kApolloLoad_n = 283;

// A single wheel at steady slips; or, with `fit`, the soil that best explains that table of measured runs.
struct WheelRequest {
  soil::Wheel wheel;
  std::optional<double> load_n;
  std::optional<double> gravity_m_s2;  // by default the Moon's, and for a fit the Earth's
  double slip_angle_deg = 0;
  std::vector<double> slips{0, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8};
  std::string soil = "lunar";
  std::filesystem::path fit, out;
};
Json test_wheel(const WheelRequest& request);

// Steady driving up and across ever steeper planes.
struct SlopeRequest {
  std::string model, soil;    // by default, three lunar soils
  std::filesystem::path out;  // a page; or one picture if it ends in .svg, or the rows if in .csv
  urdf::ModelAccess access;
  double gravity_m_s2 = core::kMoonGravity_m_s2;
  std::vector<std::string> overrides;  // as rover.KEY=VALUE or soil.KEY=VALUE
  std::optional<double> step_s;
};
Json test_slopes(const SlopeRequest& request);

// SHREW's trials start from a scenario such as split-traction: its first patch lies under the right of a rover that
// drives east at driver.speed_m_s.

// On the scenario's soils, and then on the paper's friction values under the Earth's gravity: `rigid_model` with
// and without its heading hold, and the scenario's rover with each of the paper's three gains.
struct SplitRequest {
  std::string rigid_model = "shrew-rigid";
  std::filesystem::path out;  // a folder
};
Json test_split_traction(const scenario::Scenario& scenario, const SplitRequest& request);

// `runs` with the patch on one side or the other, and as many on one soil or the other throughout. Each has its own
// seed, speed and sensor errors. A detection counts within a second of the front wheel's entering, on the right side.
Json test_imbalance_detection(const scenario::Scenario& scenario, int runs);

// One bounce through the hybrid loop, beside the same with no delay.
Json test_contact(const capture::BounceSettings& settings, const std::filesystem::path& out);

// Captures at many speeds and offsets, to find where they fail.
Json sweep_captures(const capture::Settings& settings, const std::filesystem::path& folder);

}  // namespace hadley::trials
