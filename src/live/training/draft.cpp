#include "training/draft.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "core/document.hpp"
#include "core/error.hpp"
#include "core/toml.hpp"
#include "terrain_io/feature_file.hpp"
#include "terrain_io/load.hpp"

namespace hadley::training {
namespace {

using nlohmann::json;
namespace fs = std::filesystem;

scenario::Setup set_up_with(scenario::Scenario scenario, const urdf::ModelAccess& access) {
  scenario.model_access = access;
  return scenario::set_up(std::move(scenario));
}

// The resolved text has every path made absolute, but also hundreds of keys that nobody gave.
void copy_resolved_strings(toml::node& given, const toml::node* resolved) {
  if (resolved == nullptr || given.type() != resolved->type()) return;
  if (auto* text = given.as_string()) *text = resolved->as_string()->get();
  if (auto* table = given.as_table()) {
    for (auto&& [key, value] : *table) copy_resolved_strings(value, resolved->as_table()->get(key));
  }
  if (auto* list = given.as_array()) {
    for (std::size_t i = 0; i < list->size(); ++i) copy_resolved_strings((*list)[i], resolved->as_array()->get(i));
  }
}

template <class Formatter>
std::string formatted(const Formatter& formatter) {
  std::ostringstream text;
  text << Formatter(formatter) << '\n';
  return text.str();
}

std::string source_of(const Choice& choice, const scenario::Setup& setup) {
  const core::Document document = scenario::open_document(choice.scenario, choice.overrides(), choice.dem);
  toml::table given = toml::parse(document.text());
  const toml::table resolved = toml::parse(setup.scenario.documents.at("scenario"));
  copy_resolved_strings(given, &resolved);
  return formatted(toml::toml_formatter(given, toml::format_flags::allow_unicode_strings));
}

bool is_movable(const terrain::FeatureTree& tree) {
  const auto is_disc = [](const terrain::SoilPatch& patch) {
    return patch.outline_m.empty() && core::is_built_in("soil", patch.soil);
  };
  return !tree.base && tree.hills.empty() && tree.valleys.empty() &&
         tree.craters_by_law == terrain::ByLaw::kEverywhere && tree.rocks_by_law == terrain::ByLaw::kEverywhere &&
         std::max({tree.rocks.size(), tree.craters.size(), tree.patches.size()}) <= kMostDrafted &&
         std::ranges::all_of(tree.patches, is_disc) &&
         std::ranges::all_of(tree.rocks, [](const auto& rock) { return rock.width_m == rock.diameter_m; });
}

json pair_of(const Vec2& place_m) { return {place_m.x(), place_m.y()}; }
Vec2 place_of(const json& item) { return {item.at("at_m").at(0).get<double>(), item.at("at_m").at(1).get<double>()}; }

const json& limited_list(const json& draft, const char* kind) {
  const json& list = draft.at(kind);
  if (list.is_array() && list.size() <= kMostDrafted) return list;
  throw core::InputError("a draft may have a list of at most {} {}; remove some", kMostDrafted, kind);
}

// Of a scenario's [driver].
json itinerary_keys(const json& waypoints) {
  json keys = json::object();
  for (int number = 1; const json& waypoint : waypoints) {
    keys["waypoints_m"].push_back(pair_of(place_of(waypoint)));
    for (const auto& [time, times] : {std::pair("dwell_s", "dwells_s"), {"departure_s", "departures_s"}}) {
      if (waypoint.value(time, 0.0) != 0) keys[times].push_back({number, waypoint[time]});
    }
    ++number;
  }
  if (waypoints.size() == 1 && keys.size() == 1) return {{"goal_m", keys["waypoints_m"].front()}};
  return keys;
}

// Their ranges are checked when the file is read back.
void add_features(const json& draft, terrain::FeatureTree& tree) {
  for (const json& item : limited_list(draft, "rocks")) {
    const double diameter_m = item.at("diameter_m");
    const auto shape = item.at("shape").get<std::size_t>() % terrain::rock_shapes().size();
    tree.rocks.push_back(
        {place_of(item), diameter_m, diameter_m, item.at("height_m"), item.at("yaw_deg"), static_cast<int>(shape)});
  }
  for (const json& item : limited_list(draft, "craters")) {
    tree.craters.push_back({place_of(item), item.at("diameter_m"), item.at("freshness")});
  }
  for (const json& item : limited_list(draft, "soils")) {
    const std::string soil = item.at("soil");
    if (!core::is_built_in("soil", soil)) throw core::InputError("there is no built-in soil \"{}\"", soil);
    const Vec2 centre_m = place_of(item);
    const double diameter_m = item.at("diameter_m");
    tree.patches.push_back({soil, centre_m, diameter_m});
  }
}

void merge_json(toml::table& table, const json& object);

toml::array toml_array_of(const json& list) {
  toml::array items;
  for (const json& item : list) {
    if (item.is_null()) throw core::InputError("the draft has a value that TOML cannot hold (null)");
    if (item.is_object()) merge_json(items.emplace_back<toml::table>(), item);
    if (item.is_array()) items.push_back(toml_array_of(item));
    if (item.is_string()) items.push_back(item.get<std::string>());
    if (item.is_boolean()) items.push_back(item.get<bool>());
    if (item.is_number_integer()) items.push_back(item.get<std::int64_t>());
    if (item.is_number_float()) items.push_back(item.get<double>());
  }
  return items;
}

// An object adds to the table of its name, and any other value replaces what is there.
void merge_json(toml::table& table, const json& object) {
  for (const auto& item : object.items()) {
    if (toml::table* inner = table[item.key()].as_table(); inner != nullptr && item.value().is_object()) {
      merge_json(*inner, item.value());
    } else {
      table.insert_or_assign(item.key(), toml_array_of(json::array({item.value()})).front());
    }
  }
}

// Without what the editor is there to mend, such as an event for a wheel that this rover lacks.
scenario::Scenario without_lesson(scenario::Scenario scenario) {
  scenario.events.clear();
  scenario.assessment = {};
  return scenario;
}

// A draft that has no `pass` leaves the scenario's own assessment as it is.
void assess_as_drafted(const json& draft, core::Document& document, json& keys) {
  if (!draft.contains("pass")) return;
  for (const char* key : {"pass", "briefing", "corridor.width_m"}) document.erase(key);
  keys["end_at_goal"] = draft.value("end_at_goal", false);
  if (!draft.value("briefing", "").empty()) keys["briefing"] = draft["briefing"];
  if (!draft["pass"].empty()) keys["pass"] = draft["pass"];
  if (draft.contains("corridor_width_m")) {
    keys["corridor"]["width_m"] = draft["corridor_width_m"];
  } else {
    document.erase("corridor.route");
  }
  if (draft.at("waypoints").empty() && draft.at("driver") == "human" && draft["pass"].value("goal", false))
    throw core::InputError("to pass, the driver must reach the goal, and there is none; place a waypoint");
}

}  // namespace

BaseScenario::BaseScenario(Choice choice, urdf::ModelAccess access)
    : choice_(std::move(choice)),
      access_(std::move(access)),
      setup_(set_up_with(without_lesson(choice_.load()), access_)),
      source_(source_of(choice_, setup_)),
      ground_(setup_.plan.terrain) {
  if (!core::is_built_in("scenario", choice_.scenario)) own_files_.emplace_back(choice_.scenario);
  terrain::Settings settings = setup_.scenario.terrain;
  if (settings.features.empty()) return;
  fixed_ = terrain_io::read_features(std::exchange(settings.features, {}));
  if (!is_movable(fixed_)) return;
  std::swap(fixed_, movable_);
  ground_ = std::make_shared<terrain::Terrain>(terrain_io::load_terrain(settings, setup_.scenario.seed));
}

json BaseScenario::describe() const {
  const drive::VehiclePlan& first = setup_.plan.vehicles.front();
  const drive::RoverSettings& rover = first.settings.rover;
  const json source = json::parse(formatted(toml::json_formatter(toml::parse(source_))));
  json draft{{"description", setup_.scenario.description},
             {"duration_s", setup_.scenario.duration_s},
             {"driver", name_of(first.settings.driver.kind)},
             {"start", {{"at_m", pair_of(rover.start_m)}, {"heading_deg", core::degrees(rover.heading_rad)}}},
             {"events", source.value("events", json::array())},
             {"briefing", source.value("briefing", "")},
             {"end_at_goal", source.value("end_at_goal", false)},
             {"pass", source.value("pass", json::object())}};
  if (const auto width = "/corridor/width_m"_json_pointer; source.contains(width))
    draft["corridor_width_m"] = source[width];
  for (const char* kind : {"waypoints", "rocks", "craters", "soils"}) draft[kind] = json::array();
  for (const auto& [place_m, dwell_s, departure_s, name] : first.itinerary()) {
    json& waypoint = draft["waypoints"].emplace_back(json{{"at_m", pair_of(place_m)}});
    if (dwell_s > 0) waypoint["dwell_s"] = dwell_s;
    if (departure_s > 0) waypoint["departure_s"] = departure_s;
  }
  for (const terrain::LooseRock& rock : movable_.rocks) {
    draft["rocks"].push_back({{"at_m", pair_of(rock.centre_m)},
                              {"diameter_m", rock.diameter_m},
                              {"height_m", rock.height_m},
                              {"yaw_deg", rock.yaw_deg},
                              {"shape", rock.shape}});
  }
  for (const terrain::Crater& crater : movable_.craters) {
    draft["craters"].push_back(
        {{"at_m", pair_of(crater.centre_m)}, {"diameter_m", crater.diameter_m}, {"freshness", crater.freshness}});
  }
  for (const terrain::SoilPatch& patch : movable_.patches) {
    draft["soils"].push_back(
        {{"at_m", pair_of(patch.centre_m)}, {"diameter_m", patch.diameter_m}, {"soil", patch.soil}});
  }
  // Refused on opening, rather than on saving an edit.
  for (const char* kind : {"waypoints", "events"}) limited_list(draft, kind);

  const Box2& map_m = ground_->bounds();
  json described{{"draft", draft}, {"bounds_m", {map_m.min().x(), map_m.min().y(), map_m.max().x(), map_m.max().y()}}};
  described["north_rad"] = ground_->placement().north_rad;
  described["meridian_spread_per_m"] = ground_->placement().meridian_spread_per_m;
  described["rover_length_m"] = first.rover->bounds_m.sizes().x();
  for (const messages::VehicleInfo& vehicle : setup_.info.vehicles) {
    described["vehicles"].push_back({{"name", vehicle.name}, {"wheels", vehicle.wheel_names}});
  }
  return described;
}

std::string BaseScenario::scenario_text(const json& draft, const std::string& features) const {
  core::Document document = core::Document::parse(source_, "the draft");
  for (const char* key : {"driver.goal_m", "driver.route", "driver.waypoints_m", "driver.dwells_s",
                          "driver.departures_s", "events", "terrain.features"}) {
    document.erase(key);
  }
  if (draft.at("driver") != "script") document.erase("driver.script");
  const json& start = draft.at("start");
  json keys{{"format", 1},
            {"description", draft.at("description")},
            {"duration_s", draft.at("duration_s")},
            {"driver", {{"kind", draft.at("driver")}}},
            {"rover", {{"start_m", pair_of(place_of(start))}, {"heading_deg", start.at("heading_deg")}}}};
  keys["driver"].update(itinerary_keys(limited_list(draft, "waypoints")));
  if (!features.empty()) keys["terrain"]["features"] = features;
  // A best route that was given for another trip would mislead.
  if (const json opened = describe()["draft"];
      draft["waypoints"] != opened["waypoints"] || start["at_m"] != opened["start"]["at_m"])
    document.erase("corridor.waypoints_m");
  assess_as_drafted(draft, document, keys);
  for (const json& event : limited_list(draft, "events")) {
    if (!event.is_object()) throw core::InputError("each event of a draft must be an object");
    keys["events"].push_back(event);
  }
  toml::table table = toml::parse(document.text());
  merge_json(table, keys);
  return formatted(toml::toml_formatter(table, toml::format_flags::allow_unicode_strings));
}

fs::path BaseScenario::save(const json& draft, const LessonPlace& place,
                            const std::function<void(const scenario::Setup&)>& check) {
  try {
    terrain::FeatureTree tree = fixed_;
    add_features(draft, tree);
    const bool has_features = !setup_.scenario.terrain.features.empty() || !tree.rocks.empty() ||
                              !tree.craters.empty() || !tree.patches.empty();
    const LessonFiles files{has_features ? &tree : nullptr,
                            [&](const std::string& features) { return scenario_text(draft, features); },
                            [&](const fs::path& path) { check(set_up_with(scenario::load(path), access_)); }};
    return own_files_.emplace_back(save_lesson(place, files, own_files_));
  } catch (const json::exception& error) {
    throw core::InputError("the draft is malformed ({})", error.what());
  }
}

}  // namespace hadley::training
