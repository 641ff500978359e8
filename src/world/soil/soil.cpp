#include "soil/soil.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "core/idle_keys.hpp"

namespace hadley::soil {
namespace {

constexpr std::array<std::string_view, 13> kBekkerKeys{
    "n",        "kc",         "kphi",       "shear_modulus_m", "a0", "a1", "exit_ratio", "slip_sinkage", "backfill",
    "rim_grip", "bulldozing", "heap_ratio", "unit_weight_n_m3"};
constexpr double kMostFriction_deg = 60;
// Below this, the granular model's bearing is far from the frictions that its formula was made for.
constexpr double kLeastGranularFriction_deg = 10;

void declare_bekker(core::Keys& keys, Soil& soil) {
  keys.number("n", soil.n, {0.05, 3}, "Bekker's sinkage exponent");
  keys.number("kc", soil.kc, {-1e9, 1e9}, "Bekker's cohesive modulus, in N/m^(n+1)");
  keys.number("kphi", soil.kphi, {0, 1e11}, "Bekker's frictional modulus, in N/m^(n+2)");
  keys.number("shear_modulus_m", soil.shear_modulus_m, {1e-4, 0.5}, "Janosi's shear deformation modulus");
  keys.number("a0", soil.a0, {0, 1}, "The stress peaks at (a0 + a1 slip) times the entry angle");
  keys.number("a1", soil.a1, {-1, 1}, "See a0");
  keys.number("exit_ratio", soil.exit_ratio, {0, 1}, "Depth regained behind the wheel, as a share of the sinkage");
  keys.number(
      "slip_sinkage", soil.slip_sinkage, {0, 10},
      "How far a slipping wheel digs in: at 1, soil under one that spins on the spot bears as at 1/4 the depth");
  keys.number("backfill", soil.backfill, {0, 1},
              "How fully a spinning wheel heaps up soil behind itself, which its grousers dig from under it");
  keys.number("rim_grip", soil.rim_grip, {0.05, 1},
              "The share of the soil's strength that a rim without grousers gets");
  keys.flag("bulldozing", soil.bulldozing,
            "Whether soil resists the side of a sliding wheel and the front of a skidding one");
  keys.number("heap_ratio", soil.heap_ratio, {0, 10},
              "The height of the heap that a bulldozing wheel pushes, as a share of its sinkage");
  keys.number("unit_weight_n_m3", soil.unit_weight_n_m3, {0, 1e5}, "Density times gravity, for bulldozing");
  keys.require(soil.kphi > 0 || soil.kc > 0, "kphi", "and kc give the soil no strength; make one of them positive");
}

// A soil with more friction is also packed tighter: 4 degrees go with a tenth of its density, or twice Bekker's moduli.
Soil shifted(Soil soil, double by_rad) {
  const double steps = by_rad / core::radians(4);
  soil.friction_rad = std::clamp(soil.friction_rad + by_rad, soil.friction_rad / 2, core::radians(kMostFriction_deg));
  soil.density_kg_m3 *= 1 + 0.1 * steps;
  soil.kc *= std::exp2(steps);
  soil.kphi *= std::exp2(steps);
  return soil;
}

}  // namespace

void declare(core::Keys& keys, FittedTo& tests) {
  keys.number("radius_m", tests.radius_m, {0.005, 5}, "Of the wheel whose tests `wheel --fit` fitted the soil to");
  keys.number("width_m", tests.width_m, {0.002, 5}, "Of that wheel");
  keys.number("grouser_height_m", tests.grouser_height_m, {0, 0.5}, "Of that wheel");
  keys.number("grouser_count", tests.grouser_count, {0, 500}, "Of that wheel");
  keys.numbers("load_n", tests.load_n, {0.01, 1e6}, "The least and the greatest load in those tests");
}

void declare(core::Keys& keys, Soil& soil) {
  keys.format(1);
  keys.text("description", soil.description, "What the soil is, and where its figures come from");
  const bool names_model = keys.given("model");
  keys.choice("model", soil.model, {"bekker", "granular"},
              "The keys from n to unit_weight_n_m3 are only for Bekker's, and the density only for the granular one");
  const bool granular = soil.model == Model::kGranular;

  std::optional<double> density_kg_m3 = granular ? std::optional(soil.density_kg_m3) : std::nullopt;
  keys.number("density_kg_m3", density_kg_m3, {100, 5000}, "Bulk density; 1500 if left out");
  keys.require(granular || !density_kg_m3, "density_kg_m3", "is not in Bekker's model; give model = \"granular\"");
  soil.density_kg_m3 = density_kg_m3.value_or(soil.density_kg_m3);
  keys.angle("friction_deg", soil.friction_rad, {granular ? kLeastGranularFriction_deg : 0, kMostFriction_deg},
             "Angle of internal friction. For the granular model, that of the loose soil, or its angle of repose");
  if (granular && names_model) soil.cohesion_pa = 0;
  keys.number("cohesion_pa", soil.cohesion_pa, {0, 1e6}, "Cohesion; for the granular model, 0 if left out");
  keys.angle("spread_deg", soil.spread_rad, {0, 15}, "How far the friction may be off, either way, for ranges");

  const auto stray = std::ranges::find_if(kBekkerKeys, [&](std::string_view key) { return keys.given(key); });
  if (!granular || stray != kBekkerKeys.end()) declare_bekker(keys, soil);
  if (granular && stray != kBekkerKeys.end()) {
    keys.require(false, *stray, "is only in Bekker's model; leave it out, or give model = \"bekker\"");
  }
  keys.number("hard_friction", soil.hard_friction, {0.01, 3},
              "Makes the ground hard, with this peak friction: wheels meet it as tyres, and the keys above are idle");
  keys.number("hard_slip_m_s_n", soil.hard_slip_m_s_n, {0, 100},
              "On hard ground a wheel slides at least this fast for each newton, as with Gazebo's slip coefficient");
  keys.table_of("fitted_to", soil.fitted_to);
}

Soil load_soil(const std::string& name_or_path) {
  core::Document document = core::Document::open("soil", name_or_path);
  return core::read<Soil>(document);
}

core::Document changed_soil(const std::string& name_or_path, std::span<const std::string> assignments) {
  const Model model = load_soil(name_or_path).model;
  Model wanted = model;
  core::Document choice = core::Document::parse("", name_or_path);
  for (const std::string& assignment : assignments) {
    if (std::ranges::count(kBekkerKeys, core::key_of(assignment)) > 0) wanted = Model::kBekker;
    if (core::key_of(assignment) == "model") choice.set(assignment);
  }
  if (choice.has("model")) wanted = core::read<Soil>(choice).model;

  const char* typical = wanted == Model::kBekker ? "lunar-sourcebook" : "lunar";
  core::Document document = core::Document::open("soil", wanted == model ? name_or_path : typical);
  for (const std::string& assignment : assignments) document.set(assignment);
  core::read<Soil>(document);
  return document;
}

Soil weakest(const Soil& soil) { return shifted(soil, -soil.spread_rad); }
Soil strongest(const Soil& soil) { return shifted(soil, soil.spread_rad); }

}  // namespace hadley::soil
