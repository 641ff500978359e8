#include "training/choice.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/document.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "scenario/idle_keys.hpp"

namespace hadley::training {

bool Choice::names_files() const {
  return !core::is_built_in("scenario", scenario) || (!rover.empty() && !core::is_built_in("rover", rover)) ||
         (!rig.empty() && !core::is_built_in("rig", rig)) || !dem.empty() || !keys.empty();
}

std::vector<std::string> Choice::overrides() const {
  std::vector<std::string> all;
  // Most built-in scenarios last only a minute, which is too short for a person.
  if ((driver == "human" || !trainee.empty()) && core::is_built_in("scenario", scenario))
    all.emplace_back("duration_s=7200");
  // The keys may be left over from the command line, so what is picked comes after them.
  all.insert(all.end(), keys.begin(), keys.end());
  // A string in JSON is one in TOML too.
  for (const auto& [key, text] : {std::pair{"rover.model", rover}, {"motion.rig", rig}, {"driver.kind", driver}}) {
    if (!text.empty()) all.push_back(fmt::format("{}={}", key, nlohmann::json(text).dump()));
  }
  if (!trainee.empty() && driver.empty()) all.emplace_back("driver.kind=human");
  if (cold_start) all.emplace_back("rover.cold_start=true");
  if (delay_s != 0) all.push_back(fmt::format("world.delay_s={}", delay_s));
  return all;
}

scenario::Scenario Choice::load() const {
  scenario::Scenario loaded = scenario::load(scenario, overrides(), dem);
  scenario::warn_of_idle_overrides(loaded, scenario::Use::kCockpit);
  return loaded;
}

std::string trainee_named(std::string_view typed) {
  constexpr std::size_t kMostBytes = 120;
  const std::string_view name = core::trimmed(typed);
  if (name.size() > kMostBytes || std::ranges::any_of(name, [](unsigned char letter) { return std::iscntrl(letter); }))
    throw core::InputError("a trainee's name is one line of up to {} bytes", kMostBytes);
  return std::string(name);
}

}  // namespace hadley::training
