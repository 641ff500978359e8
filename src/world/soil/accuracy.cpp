#include "soil/accuracy.hpp"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hadley::soil {
namespace {

// Within this factor of what was tested.
bool near(double value, double low, double high) {
  constexpr double kNear = 1.25;
  return value >= low / kNear && value <= high * kNear;
}

bool is_fitted(const Soil& soil) { return soil.fitted_to.radius_m && soil.fitted_to.width_m && soil.fitted_to.load_n; }

std::optional<std::string> beyond_fit(const FittedTo& tests, const Wheel& wheel, double load_n) {
  const auto [least_n, most_n] = *tests.load_n;
  const double grousers_m = tests.grouser_height_m.value_or(0);
  if (near(wheel.radius_m, *tests.radius_m, *tests.radius_m) && near(wheel.width_m, *tests.width_m, *tests.width_m) &&
      near(wheel.grouser_height_m, grousers_m, grousers_m) && near(load_n, least_n, most_n)) {
    return std::nullopt;
  }
  return fmt::format(
      "a soil fitted to a wheel of radius {:g} m, width {:g} m and grousers {:g} m at {:g} to {:g} N also holds for "
      "one of {:.3g}, {:.3g} and {:.3g} m at {:.0f} N",
      *tests.radius_m, *tests.width_m, grousers_m, least_n, most_n, wheel.radius_m, wheel.width_m,
      wheel.grouser_height_m, load_n);
}

// The ranges are those of the wheels in docs/validation.md, with Apollo's.
std::optional<std::string> beyond_calibration(const Soil& soil, const Wheel& wheel, double load_n,
                                              double gravity_m_s2) {
  std::vector<std::string> faults;
  const auto check = [&](const char* what, double value, double low, double high, bool within) {
    if (!within) faults.push_back(fmt::format("{} is {:.3g} (checked from {} to {})", what, value, low, high));
  };
  const auto check_near = [&](const char* what, double value, double low, double high) {
    check(what, value, low, high, near(value, low, high));
  };
  const double radius_m = wheel.radius_m, friction_deg = core::degrees(soil.friction_rad);
  check_near("the radius in metres", radius_m, 0.058, 0.41);
  check_near("width over radius", wheel.width_m / radius_m, 0.56, 1.1);
  check_near("grouser height over radius", wheel.grouser_height_m / radius_m, 0, 0.2);
  check_near("load over density, gravity, width and radius squared",
             load_n / (soil.density_kg_m3 * gravity_m_s2 * wheel.width_m * core::square(radius_m)), 1.1, 12);
  check("the friction in degrees", friction_deg, 29, 38, friction_deg > 24.5 && friction_deg < 42.5);
  if (faults.empty()) return std::nullopt;
  return fmt::format("the soil model holds outside the range that it was checked on: {}", fmt::join(faults, "; "));
}

}  // namespace

double slope_error_deg(const Soil& soil) {
  if (is_fitted(soil)) return kFittedSlopeError_deg;
  return soil.model == Model::kGranular ? kGranularSlopeError_deg : kBekkerSlopeError_deg;
}

std::optional<std::string> beyond_checks(const Soil& soil, const Wheel& wheel, double load_n, double gravity_m_s2) {
  if (soil.hard_friction) return std::nullopt;
  if (is_fitted(soil)) return beyond_fit(soil.fitted_to, wheel, load_n);
  return soil.model == Model::kGranular ? beyond_calibration(soil, wheel, load_n, gravity_m_s2) : std::nullopt;
}

}  // namespace hadley::soil
