#include "mcap/run_metadata.hpp"

#include <charconv>

#include <fmt/format.h>

#include "core/error.hpp"
#include "messages/state.hpp"

namespace hadley::mcap {
namespace {

void put_list(Fields& fields, const std::string& prefix, const std::vector<std::string>& items) {
  for (std::size_t i = 0; i < items.size(); ++i) fields[prefix + std::to_string(i)] = items[i];
}

std::vector<std::string> get_list(const Fields& fields, const std::string& prefix, std::size_t most) {
  std::vector<std::string> items;
  while (items.size() < most) {
    const auto found = fields.find(prefix + std::to_string(items.size()));
    if (found == fields.end()) break;
    items.push_back(found->second);
  }
  return items;
}

Fields get_map(const Fields& fields, std::string_view prefix) {
  Fields map;
  for (const auto& [key, value] : fields) {
    if (key.starts_with(prefix)) map[key.substr(prefix.size())] = value;
  }
  return map;
}

}  // namespace

Fields to_metadata(const messages::RunInfo& info) {
  Fields fields = {{"format", fmt::to_string(kFormat)},
                   {"title", info.title},
                   {"step_s", fmt::to_string(info.step_s)},
                   {"scene", info.scene_json}};
  for (const auto& [name, text] : info.documents) fields["document/" + name] = text;
  for (const auto& [name, text] : info.provenance) fields["provenance/" + name] = text;
  put_list(fields, "camera/", info.cameras);
  for (std::size_t i = 0; i < info.vehicles.size(); ++i) {
    const std::string key = fmt::format("vehicle/{}", i);
    fields[key] = info.vehicles[i].name;
    put_list(fields, key + "/wheel/", info.vehicles[i].wheel_names);
    put_list(fields, key + "/joint/", info.vehicles[i].joint_names);
  }
  return fields;
}

messages::RunInfo from_metadata(const Fields& fields, const std::string& file) {
  const auto damaged = [&](std::string_view key) {
    return core::InputError("{} is damaged: its description of the run has no valid '{}'; use another copy", file, key);
  };
  const auto text = [&](const std::string& key) -> const std::string& {
    if (!fields.contains(key)) throw damaged(key);
    return fields.at(key);
  };
  const auto number = [&](const std::string& key, double low, double high) {
    double value = 0;
    std::from_chars(text(key).data(), text(key).data() + text(key).size(), value);
    if (value >= low && value <= high) return value;
    throw damaged(key);
  };

  if (const double format = number("format", 1, 1e9); format > kFormat) {
    throw core::InputError("{} is a recording in format {}, and this release reads up to format {}; update Hadley",
                           file, format, kFormat);
  }
  messages::RunInfo info{.title = text("title"),
                         .step_s = number("step_s", 1e-7, 1),
                         .documents = get_map(fields, "document/"),
                         .provenance = get_map(fields, "provenance/"),
                         .scene_json = text("scene"),
                         .cameras = get_list(fields, "camera/", messages::kMaxCameras)};
  for (const std::string& name : get_list(fields, "vehicle/", messages::kMaxVehicles)) {
    const std::string key = fmt::format("vehicle/{}", info.vehicles.size());
    info.vehicles.push_back({name, get_list(fields, key + "/wheel/", messages::kMaxWheels),
                             get_list(fields, key + "/joint/", messages::kMaxJoints)});
  }
  if (info.vehicles.empty()) throw damaged("vehicle/0");
  return info;
}

}  // namespace hadley::mcap
