#include "autonomy/obstacles.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>
#include <utility>

#include <fmt/format.h>

namespace hadley::autonomy {
namespace {

struct TableRow {
  const char* name;
  double cross_from, bypass_over;
};
// In the order of ObstacleType.
constexpr std::array<TableRow, 3> kBaoTable = {
    {{"rock", 1e-9, 0.25}, {"hole", 0.1, 0.25}, {"slope", core::radians(15), core::radians(30)}}};

constexpr int kHoleReach = 8, kSlopeReach = 4;  // cells

const TableRow& row_of(ObstacleType type) { return kBaoTable.at(static_cast<std::size_t>(type)); }

// How far a node is below the ground on all sides of it. The mean of two opposite sides takes out any slope.
double hole_depth_m(const double* height_m, int columns) {
  double depth_m = 0;
  for (std::ptrdiff_t reach = 2; reach <= kHoleReach; ++reach) {
    const std::ptrdiff_t slant = std::lround(static_cast<double>(reach) / std::numbers::sqrt2);
    double least_m = HUGE_VAL;
    for (const std::ptrdiff_t offset : {reach, reach * columns, slant * (columns + 1), slant * (columns - 1)}) {
      least_m = std::min(least_m, (height_m[offset] + height_m[-offset]) / 2 - *height_m);
      if (least_m <= depth_m) break;
    }
    depth_m = std::max(depth_m, least_m);
  }
  return depth_m;
}

class ObstacleFinder {
 public:
  explicit ObstacleFinder(const Survey& survey)
      : survey_(survey), grid_(survey.grid()), found_{grid_, std::vector(grid_.size(), Verdict::kClear)} {}

  ObstacleMap find() {
    std::vector<double> heights_m(grid_.size()), depths_m(grid_.size());
    gradients_rad_.resize(grid_.size());
    for (const Stone& stone : survey_.stones) {
      visit_disc(grid_, stone.centre_m, std::max(stone.radius_m, 0.71 * grid_.cell_m),
                 [&](int node, double) { heights_m[node] = std::max(heights_m[node], stone.height_m); });
    }
    for (int row = kHoleReach; row < grid_.rows - kHoleReach; ++row) {
      for (int column = kHoleReach; column < grid_.columns - kHoleReach; ++column) {
        const std::size_t node = grid_.index(column, row);
        if (survey_.sight[node] != Sight::kSeen && survey_.sight[node] != Sight::kHidden) continue;
        depths_m[node] = hole_depth_m(&survey_.ground.heights_m[node], grid_.columns);
        if (survey_.sight[node] == Sight::kSeen)
          gradients_rad_[node] = std::atan(survey_.gradient(column, row, kSlopeReach).norm());
      }
    }
    gather(ObstacleType::kRock, std::move(heights_m));
    gather(ObstacleType::kHole, std::move(depths_m));
    gather(ObstacleType::kSlope, gradients_rad_);
    return std::move(found_);
  }

 private:
  // Nodes that touch, and whose sizes are in the table, make one obstacle.
  void gather(ObstacleType type, std::vector<double> sizes) {
    const double least = row_of(type).cross_from;
    std::vector<std::pair<double, int>> patch;
    const auto take = [&](int node, double) {
      if (sizes[node] >= least) patch.emplace_back(std::exchange(sizes[node], 0), node);
    };
    for (int seed = 0; seed < std::ssize(sizes); ++seed) {
      patch.clear();
      take(seed, 0);
      for (std::size_t i = 0; i < patch.size(); ++i)  // NOLINT(modernize-loop-convert): it grows
        visit_disc(grid_, place_of(grid_, patch[i].second), 1.5 * grid_.cell_m, take);
      if (!patch.empty()) add(type, patch);
    }
  }

  void add(ObstacleType type, const std::vector<std::pair<double, int>>& patch) {
    const double size = std::ranges::max(patch).first;
    Eigen::Vector4d worst_m = Eigen::Vector4d::Zero();  // the sum of the places that share that size, and their count
    Eigen::AlignedBox3d bounds_m;
    double gradient_rad = 0;
    bool hidden = false;
    for (const auto& [own_size, node] : patch) {
      bounds_m.extend(point_m(node));
      if (own_size == size) worst_m += point_m(node).homogeneous();
      gradient_rad = std::max(gradient_rad, gradients_rad_[node]);
      hidden = hidden || (type == ObstacleType::kHole && survey_.sight[node] == Sight::kHidden);
    }
    const Verdict verdict = hidden ? Verdict::kBypass : verdict_on(type, size);
    for (const auto& [own_size, node] : patch) {
      // A slope may be long, and too steep only in places.
      const Verdict here = type == ObstacleType::kSlope ? verdict_on(type, own_size) : verdict;
      found_.verdicts[node] = std::max(found_.verdicts[node], here);
    }
    const double altitude_m = type == ObstacleType::kRock   ? size
                              : type == ObstacleType::kHole ? -size
                                                            : bounds_m.sizes().z();
    found_.list.push_back({type, verdict, worst_m.hnormalized(), altitude_m,
                           bounds_m.sizes().head<2>().maxCoeff() + grid_.cell_m,
                           static_cast<double>(patch.size()) * core::square(grid_.cell_m), gradient_rad, hidden});
  }

  Vec3 point_m(int node) const {
    const Vec2 place_m = place_of(grid_, node);
    return {place_m.x(), place_m.y(), survey_.ground.heights_m[node]};
  }

  const Survey& survey_;
  const Grid& grid_;
  ObstacleMap found_;
  std::vector<double> gradients_rad_;
};

using messages::Hazard;
using messages::SlopeClass;

constexpr int kUnjudgedCells = 8, kSlopeClassReach = 2;

}  // namespace

Verdict verdict_on(ObstacleType type, double size) {
  if (size > row_of(type).bypass_over) return Verdict::kBypass;
  return size >= row_of(type).cross_from ? Verdict::kCross : Verdict::kClear;
}

ObstacleMap find_obstacles(const Survey& survey) { return ObstacleFinder(survey).find(); }

std::string to_xml(std::span<const Obstacle> obstacles) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<obstacles format=\"1\">\n";
  for (const Obstacle& obstacle : obstacles) {
    xml += fmt::format(
        R"(  <obstacle type="{}" action="{}" x_m="{:.2f}" y_m="{:.2f}" z_m="{:.2f}" altitude_m="{:.3f}" )"
        R"(diameter_m="{:.2f}" area_m2="{:.2f}" gradient_deg="{:.1f}"{}/>)"
        "\n",
        row_of(obstacle.type).name, obstacle.verdict == Verdict::kBypass ? "bypass" : "cross", obstacle.place_m.x(),
        obstacle.place_m.y(), obstacle.place_m.z(), obstacle.altitude_m, obstacle.diameter_m, obstacle.area_m2,
        core::degrees(obstacle.gradient_rad), obstacle.hidden ? R"( floor="hidden")" : "");
  }
  return xml + "</obstacles>\n";
}

messages::HazardMap hazard_map_of(const Survey& survey, const Vec2& rover_m) {
  const Grid& fine = survey.grid();
  const ObstacleMap obstacles = find_obstacles(survey);
  const Grid grid{fine.node_m(kUnjudgedCells, kUnjudgedCells), 2 * fine.cell_m, fine.columns / 2 - kUnjudgedCells,
                  fine.rows / 2 - kUnjudgedCells};
  messages::HazardMap map{grid.origin_m, grid.cell_m, grid.columns, grid.rows,
                          survey.ground.heights_m[fine.index(fine.columns / 2, fine.rows / 2)]};
  for (int cell = 0; cell < static_cast<int>(grid.size()); ++cell) {
    const Vec2 place_m = place_of(grid, cell);
    const int node = node_at(fine, place_m);
    const bool seen = survey.sight[node] == Sight::kSeen;
    Verdict verdict = Verdict::kClear;
    visit_disc(fine, place_m, 1.5 * fine.cell_m,
               [&](int near, double) { verdict = std::max(verdict, obstacles.verdicts[near]); });
    const Vec2 gradient = survey.gradient(node % fine.columns, node / fine.columns, kSlopeClassReach);
    map.heights_m.push_back(seen ? static_cast<float>(survey.ground.heights_m[node] - map.datum_m)
                                 : std::numeric_limits<float>::quiet_NaN());
    map.slope_classes.push_back(
        seen ? messages::slope_class_of(std::atan(gradient.dot((place_m - rover_m).normalized())))
             : SlopeClass::kUnknown);
    map.hazards.push_back(seen || verdict == Verdict::kBypass ? static_cast<Hazard>(verdict) : Hazard::kUnknown);
  }
  // The ground under a rock may be level, but its face is what the rover would meet.
  for (const Stone& stone : survey.stones) {
    const int cell = node_at(grid, stone.centre_m);
    if (cell >= 0 && verdict_on(ObstacleType::kRock, stone.height_m) == Verdict::kBypass)
      map.slope_classes[cell] = SlopeClass::kSteepUp;
  }
  return map;
}

}  // namespace hadley::autonomy
