#include "report/stored.hpp"

#include <nlohmann/json.hpp>

namespace hadley::report {

Stored::Stored(const std::string& text) : json_(std::make_shared<nlohmann::json>()) {
  constexpr std::size_t kMostBytes = 64 << 20;
  constexpr int kDeepest = 4;  // the shapes of a scene are deeper, and large
  const auto shallow = [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) { return depth <= kDeepest; };
  if (text.size() <= kMostBytes) *json_ = nlohmann::json::parse(text, shallow, false);
}

const nlohmann::json* Stored::find(const std::string& pointer) const {
  const nlohmann::json::json_pointer path(pointer);
  return json_->contains(path) ? &json_->at(path) : nullptr;
}

std::optional<double> Stored::number(const std::string& pointer) const {
  const nlohmann::json* value = find(pointer);
  return value != nullptr && value->is_number() ? std::optional(value->get<double>()) : std::nullopt;
}

std::string Stored::text(const std::string& pointer) const {
  const nlohmann::json* value = find(pointer);
  return value != nullptr && value->is_string() ? value->get<std::string>() : "";
}

std::size_t Stored::size(const std::string& pointer) const {
  const nlohmann::json* value = find(pointer);
  return value != nullptr && value->is_array() ? value->size() : 0;
}

std::vector<Vec2> Stored::points(const std::string& pointer) const {
  constexpr std::size_t kMostPoints = 10'000;
  std::vector<Vec2> points;
  if (size(pointer) == 0 || size(pointer) > kMostPoints) return points;
  for (const nlohmann::json& point : *find(pointer)) {
    if (point.is_array() && point.size() == 2 && point[0].is_number() && point[1].is_number()) {
      points.emplace_back(point[0].get<double>(), point[1].get<double>());
    }
  }
  return points;
}

}  // namespace hadley::report
