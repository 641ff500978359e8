#include "dataset/manifest.hpp"

#include <sstream>

#include "core/hash.hpp"
#include "core/toml.hpp"
#include "sweep/provenance.hpp"

namespace hadley::dataset {
namespace {

using core::Json;

// Raise it with any change to this room that changes a frame.
constexpr int kDatasetFormat = 1;

void add_keys(const Json& value, const std::string& key, Json& keys) {
  const bool lists_tables = value.is_array() && !value.empty() && value.front().is_object();
  if (!value.is_object() && !lists_tables) {
    keys[key] = value;
    return;
  }
  for (const auto& [name, item] : value.items())
    add_keys(item, key.empty() ? name : fmt::format("{}.{}", key, name), keys);
}

// The resolved scenario, by dotted keys. A key that names a file is left to that file's digest.
Json keys_of(const scenario::Setup& setup) {
  core::Document document = core::Document::parse(setup.scenario.documents.at("scenario"), "the scenario");
  for (const char* key : {"description", "terrain.path", "terrain.surround", "terrain.features", "terrain.soil",
                          "rover.model", "driver.route", "lidar.model", "motion", "others", "events"}) {
    document.erase(key);
  }
  // The text has the values from before a data set's own defaults.
  const auto add_camera = [&](const sensors::CameraSettings& camera, const std::string& table) {
    document.set(fmt::format("{}.samples={}", table, camera.samples));
    document.set(fmt::format("{}.motion_blur={}", table, camera.motion_blur));
  };
  const sensors::Settings& sensors = setup.sensors.settings;
  add_camera(sensors.stereo, "stereo");
  document.erase("stereo.enabled");
  for (std::size_t i = 0; i < sensors.cameras.size(); ++i) add_camera(sensors.cameras[i], fmt::format("cameras.{}", i));
  const toml::table table = toml::parse(document.text());
  std::stringstream text;
  text << toml::json_formatter(table);
  Json keys;
  add_keys(Json::parse(text), "", keys);
  return keys;
}

std::string digest_of(const scenario::Setup& setup, std::string_view prefix) {
  core::Hash hash;
  for (const auto& [name, text] : setup.scenario.documents) {
    if (name.starts_with(prefix)) hash.add(text);
  }
  return core::to_hex(hash.digest());
}

}  // namespace

Json manifest_of(const scenario::Setup& setup) {
  return {{kManifestKey, kDatasetFormat},        {"physics", sweep::physics_digest()},
          {"scenario", keys_of(setup)},          {"terrain_files", setup.plan.terrain->fingerprint()},
          {"rover", digest_of(setup, "rover/")}, {"soils", digest_of(setup, "soil/")}};
}

std::string difference_between(const Json& held, const Json& wanted) {
  const auto differs = [&](const char* key) { return held.value(key, Json()) != wanted[key]; };
  if (differs(kManifestKey) || differs("physics") || !held.value("scenario", Json()).is_object())
    return "another build of Hadley";
  const Json &before = held["scenario"], &now = wanted["scenario"];
  for (const Json* keys : {&before, &now}) {
    for (const auto& [key, ignored] : keys->items()) {
      const auto text_in = [&, name = key](const Json& all) {
        return all.contains(name) ? core::json_text(all[name]) : "none";
      };
      if (text_in(before) != text_in(now)) return fmt::format("{} = {}, not {}", key, text_in(before), text_in(now));
    }
  }
  if (differs("terrain_files")) return "other terrain files";
  if (differs("rover")) return "another rover";
  return differs("soils") ? "another soil" : "";
}

}  // namespace hadley::dataset
