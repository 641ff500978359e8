#include "cueing/settings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cueing/forecast.hpp"

namespace hadley::cueing {
namespace {

constexpr core::Range kCorner_rad_s{0.01, 100};
constexpr core::Range kGain{0, 10};
constexpr std::size_t kMostManoeuvres = 64;
const std::vector<std::string> kFollowNames{"posture", "force"};

}  // namespace

static void declare(core::Keys& keys, WashoutSettings& settings) {
  keys.number("translation_rad_s", settings.translation_rad_s, kCorner_rad_s, "Second-order high pass of the force");
  keys.number("return_rad_s", settings.return_rad_s, kCorner_rad_s, "First-order high pass that centres the platform");
  keys.number("tilt_rad_s", settings.tilt_rad_s, kCorner_rad_s, "Low pass of the force, for tilt coordination");
  keys.number("rotation_rad_s", settings.rotation_rad_s, kCorner_rad_s, "Splits the roll and pitch rates");
  keys.number("yaw_rad_s", settings.yaw_rad_s, kCorner_rad_s, "Splits the yaw rate");
  keys.angle("tilt_limit_deg", settings.tilt_limit_rad, {0, 45}, "Most roll or pitch from the slow channels");
  keys.angle("yaw_limit_deg", settings.yaw_limit_rad, {0, 45}, "Most yaw from the slow channel");
}

static void declare(core::Keys& keys, ThreeStageSettings& settings) {
  keys.number("tilt_rad_s", settings.tilt_rad_s, kCorner_rad_s, "First-order low pass of the force, for the tilt");
  keys.number("sled_rad_s", settings.sled_rad_s, kCorner_rad_s,
              "Second-order high pass of the rest; by default it suits the rig's reach");
  keys.number("sled_damping", settings.sled_damping, {0.1, 10}, "Its damping ratio");
  keys.number("heave_rad_s", settings.heave_rad_s, kCorner_rad_s, "High pass of the vertical force");
  keys.number("rotation_rad_s", settings.rotation_rad_s, kCorner_rad_s, "High pass of the body rates");
  keys.angle("tilt_limit_deg", settings.tilt_limit_rad, {0, 45}, "Most roll or pitch that shows a force");
}

static void declare(core::Keys& keys, PredictiveSettings& settings) {
  keys.number("preview_s", settings.preview_s, {0, kLongestPreview_s}, "How far ahead the ride is simulated or read");
  keys.number("caution", settings.caution, {0.05, 20}, "More keeps the rig nearer its centre, against the unforeseen");
  keys.number("rate_weight", settings.rate_weight, {0, 100},
              "How much a share of error in the rates counts against the same in the force");
  keys.angle("tilt_limit_deg", settings.tilt_limit_rad, {0, 45}, "Most roll or pitch");
}

static void declare(core::Keys& keys, Manoeuvre& manoeuvre, const Tuning& outer) {
  auto& [from_s, algorithm, follow, gain, washout, three_stage, predictive] = manoeuvre;
  keys.number("from_s", from_s, {0, 1e7},
              "When it starts by itself. It may give algorithm, follow, gain and each algorithm's table");
  keys.number("gain", gain, kGain, "");
  // A part is declared only if the file gives it or it is being written. Its defaults are the outer settings.
  const auto has = [&](core::Keys::Name name, auto& part, const auto& outer_part) {
    if (!part && keys.given(name)) part = outer_part;
    return part.has_value();
  };
  if (has("algorithm", algorithm, outer.algorithm)) keys.choice("algorithm", *algorithm, kAlgorithmNames, "");
  if (has("follow", follow, outer.follow)) keys.choice("follow", *follow, kFollowNames, "");
  if (has("washout", washout, outer.washout)) keys.table_of("washout", *washout);
  if (has("three-stage", three_stage, outer.three_stage)) keys.table_of("three-stage", *three_stage);
  if (has("predictive", predictive, outer.predictive)) keys.table_of("predictive", *predictive);
}

void declare(core::Keys& keys, Settings& settings) {
  keys.choice("algorithm", settings.algorithm, kAlgorithmNames,
              "How the ride becomes motion: auto is predictive, but washout in a run that is not in real time");
  keys.choice("follow", settings.follow, kFollowNames, "Lean as the rover does, or match the force felt");
  keys.number("gain", settings.gain, kGain, "Scales every cue");
  Vec3 thresholds_deg_s = (1e6 * core::degrees(1) * settings.thresholds_rad_s).array().round() / 1e6;
  keys.numbers("thresholds_deg_s", thresholds_deg_s, {0.1, 100}, "Fastest roll, pitch and yaw that the ride lacks");
  settings.thresholds_rad_s = core::radians(1) * thresholds_deg_s;
  keys.table_of("washout", settings.washout);
  keys.table_of("three-stage", settings.three_stage);
  keys.table_of("predictive", settings.predictive);
  keys.tables_of("manoeuvres", settings.manoeuvres, kMostManoeuvres, settings);
  keys.require(settings.algorithm != AlgorithmKind::kOff || settings.manoeuvres.empty(), "manoeuvres",
               "need a rig, and algorithm is off; give gain = 0 instead");
}

void declare(core::Keys& keys, SettingsFile& file) {
  keys.format(1);
  keys.table("motion", [&](core::Keys& motion) {
    motion.built_in_or_path("rig", "rig", file.rig, "A built-in rig or a file");
    declare(motion, file.motion);
  });
}

std::vector<core::IdleKey> idle_keys(const Settings& settings) {
  using enum AlgorithmKind;
  std::vector<core::IdleKey> idle;
  const std::vector<Tuning> tunings = settings.tunings();
  for (const AlgorithmKind kind : {kWashout, kThreeStage, kPredictive}) {
    if (std::ranges::count(tunings, kind, &Tuning::algorithm) > 0) continue;
    if (settings.algorithm == kAuto && kind != kThreeStage) continue;
    idle.push_back(
        {"motion." + name_of(kind), fmt::format("with the algorithm {}; set motion.algorithm = \"{}\", or leave it out",
                                                name_of(settings.algorithm), name_of(kind))});
  }
  if (settings.algorithm != kOff) return idle;
  for (const char* key : {"motion.follow", "motion.gain", "motion.thresholds_deg_s"}) {
    idle.push_back({key, "while motion.algorithm is off; choose another, or leave it out"});
  }
  return idle;
}

std::vector<Tuning> Settings::tunings() const {
  std::vector<Tuning> all{*this};
  for (const Manoeuvre& manoeuvre : manoeuvres) {
    const AlgorithmKind kind = manoeuvre.algorithm.value_or(AlgorithmKind::kAuto);
    all.push_back({kind == AlgorithmKind::kAuto ? algorithm : kind, manoeuvre.follow.value_or(follow),
                   manoeuvre.gain.value_or(gain), thresholds_rad_s, manoeuvre.washout.value_or(washout),
                   manoeuvre.three_stage.value_or(three_stage), manoeuvre.predictive.value_or(predictive)});
  }
  return all;
}

Settings Settings::resolved(AlgorithmKind automatic) const {
  Settings settings = *this;
  if (algorithm == AlgorithmKind::kAuto) settings.algorithm = automatic;
  return settings;
}

std::optional<double> Settings::preview_s() const {
  std::optional<double> longest_s;
  for (const Tuning& tuning : tunings()) {
    if (tuning.algorithm == AlgorithmKind::kPredictive)
      longest_s = std::max(longest_s.value_or(0), tuning.predictive.preview_s);
  }
  return longest_s;
}

}  // namespace hadley::cueing
