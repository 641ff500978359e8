#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "core/keys.hpp"
#include "core/units.hpp"

namespace hadley::soil {

enum class Model { kBekker, kGranular };

struct GranularConstants;
extern const GranularConstants kCalibrated;

// The tests that a soil was fitted to, if it was. It is only known to hold near them.
struct FittedTo {
  std::optional<double> radius_m, width_m, grouser_height_m, grouser_count;
  std::optional<std::array<double, 2>> load_n;  // the least and the greatest
};

// The defaults are the Lunar Sourcebook's regolith, in Bekker's model.
struct Soil {
  std::string description;
  double n = 1;
  double kc = 1400;  // the units of kc and kphi depend on n
  double kphi = 820'000;
  double cohesion_pa = 170;
  double friction_rad = core::radians(35);
  double shear_modulus_m = 0.0178;
  double a0 = 0.4;
  double a1 = 0.15;
  double exit_ratio = 0;

  // Beyond Wong and Reece; the defaults turn each off.
  double slip_sinkage = 0;
  double backfill = 0;
  double rim_grip = 1;
  bool bulldozing = false;
  double heap_ratio = 0;
  double unit_weight_n_m3 = 1600 * core::kMoonGravity_m_s2;

  // Of all the above, the granular model reads only friction and cohesion: see granular.hpp.
  Model model = Model::kBekker;
  double density_kg_m3 = 1500;
  const GranularConstants* constants = &kCalibrated;  // others only while they are being calibrated

  // Hard ground does not yield, so none of the above applies: see tyre.hpp.
  std::optional<double> hard_friction;
  double hard_slip_m_s_n = 0;

  double spread_rad = core::radians(4);
  FittedTo fitted_to;
};

void declare(core::Keys& keys, FittedTo& tests);
void declare(core::Keys& keys, Soil& soil);

// A built-in soil or a TOML file.
Soil load_soil(const std::string& name_or_path);
// The same as a document, with each KEY=VALUE applied. A key that only Bekker's model has selects that model.
core::Document changed_soil(const std::string& name_or_path, std::span<const std::string> assignments);

// The ends of a soil's spread.
Soil weakest(const Soil& soil);
Soil strongest(const Soil& soil);

}  // namespace hadley::soil
