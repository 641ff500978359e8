#include "autonomy/sensor_map.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <unordered_map>

#include <opencv2/imgproc.hpp>

#include "terrain/lattice.hpp"

namespace hadley::autonomy {
namespace {

constexpr int kSquareShift = 6, kSquareSide = 1 << kSquareShift;
constexpr std::size_t kMostSquares = 400;  // 55 MB
constexpr float kSigmasBelowTop = 1.5;

constexpr int kStoneReach = 3;  // cells
// Regolith stands no steeper than about 40 degrees, so a steeper face is a rock's.
constexpr float kSteepestGround = 1;
// A stone has this share of its height within its first cell; a mound falls away gently.
constexpr float kAbruptShare = 0.4F;
// Ground counts as seen this near a point, in cells. A wheel would bridge a smaller gap.
constexpr int kSeenReach = 2;
constexpr double kLeastUpright = 0.5;  // the cosine of the rover's tilt

// The ground on one side of a cell, as far below that cell's top.
struct Side {
  float drop_m = -1, first_drop_m = 0;  // the most, and to the nearest cell that was seen
  float face_m = 0;                     // of a drop that is too steep to be ground
};

Side side_of(const SensorMap::Cell* cell, int stride, float step_m, float least_stone_m) {
  Side side;
  for (int k = kStoneReach; k >= 1; --k) {
    const SensorMap::Cell& other = cell[static_cast<std::ptrdiff_t>(k) * stride];
    if (!other.seen()) continue;
    const float drop_m = cell->top.height_m - other.mean_m;
    side.drop_m = std::max(side.drop_m, drop_m);
    side.first_drop_m = k < kStoneReach ? drop_m : 0;
    if (drop_m > kSteepestGround * step_m * static_cast<float>(k) + least_stone_m)
      side.face_m = std::max(side.face_m, drop_m);
  }
  return side;
}

// A stone falls away abruptly on both sides, which a slope or a crater's rim does not. A boulder is too wide for that,
// and hides its far side, but it has a face.
float stone_height_m(const SensorMap::Cell* cell, const Grid& grid, float least_stone_m) {
  float height_m = 0;
  const std::array strides = {1, grid.columns, grid.columns + 1, grid.columns - 1};
  for (std::size_t line = 0; line < strides.size(); ++line) {
    const auto step_m = static_cast<float>(grid.cell_m * (line < 2 ? 1 : std::numbers::sqrt2));
    const Side one = side_of(cell, strides[line], step_m, least_stone_m);
    const Side other = side_of(cell, -strides[line], step_m, least_stone_m);
    const float both_m = std::min(one.drop_m, other.drop_m);
    const bool abrupt =
        std::max(one.first_drop_m, other.first_drop_m) >= kAbruptShare * std::max(one.drop_m, other.drop_m);
    height_m = std::max({height_m, abrupt ? both_m : 0, one.face_m, other.face_m});
  }
  return height_m;
}

// The mean of the known values round each cell, near ones first, fading to 0 far from all of them.
cv::Mat1f spread(const cv::Mat1f& values, const cv::Mat1f& known) {
  cv::Mat1f sums = cv::Mat1f::zeros(values.size()), weights(values.size(), 1e-6F);
  cv::Mat1f wide_values = values.clone(), wide_known = known.clone();
  for (const auto& [side, weight] : {std::pair(3, 1.0), {5, 0.03}, {11, 1e-3}, {23, 3e-5}}) {
    cv::blur(wide_values, wide_values, {side, side});
    cv::blur(wide_known, wide_known, {side, side});
    cv::scaleAdd(wide_values, weight, sums, sums);
    cv::scaleAdd(wide_known, weight, weights, weights);
  }
  cv::divide(sums, weights, sums);
  return sums;
}

// Tells stones from ground in the cells of a sensor map, and gives a height to the ground that was not seen: between
// what was seen round it, and under every ray that passed over it.
Survey interpret(terrain::HeightGrid prior, std::span<const SensorMap::Cell> cells, double least_stone_m) {
  const Grid grid = prior.grid;
  Survey survey{std::move(prior), std::vector(grid.size(), Sight::kUnseen)};
  // Each is one block of memory in the order of the nodes.
  cv::Mat1f heights_m(grid.rows, grid.columns), is_ground(heights_m.size()), lowest_m(heights_m.size());
  cv::Mat1b is_seen(heights_m.size());
  for (std::size_t node = 0; node < grid.size(); ++node) {
    const SensorMap::Cell& cell = cells[node];
    heights_m[0][node] = cell.mean_m;
    is_ground[0][node] = is_seen[0][node] = cell.seen() ? 1 : 0;
    lowest_m[0][node] = cell.seen() ? cell.mean_m : std::numeric_limits<float>::max();
  }
  cv::erode(lowest_m, lowest_m, cv::Mat1b::ones(2 * kStoneReach + 1, 2 * kStoneReach + 1));
  cv::dilate(is_seen, is_seen, cv::getStructuringElement(cv::MORPH_ELLIPSE, {2 * kSeenReach + 1, 2 * kSeenReach + 1}));

  for (int row = kStoneReach; row < grid.rows - kStoneReach; ++row) {
    for (int column = kStoneReach; column < grid.columns - kStoneReach; ++column) {
      const SensorMap::Cell& cell = cells[grid.index(column, row)];
      if (!cell.seen() || cell.top.height_m - lowest_m(row, column) < least_stone_m) continue;
      const float height_m = stone_height_m(&cell, grid, static_cast<float>(least_stone_m));
      if (height_m < least_stone_m) continue;
      survey.stones.push_back({grid.node_m(column, row), 0.7 * grid.cell_m, height_m});
      heights_m(row, column) = is_ground(row, column) = 0;
    }
  }

  const cv::Mat1f likely_m = spread(heights_m, is_ground);
  for (std::size_t node = 0; node < grid.size(); ++node) {
    const float ceiling_m = cells[node].ceiling_m;
    survey.ground.heights_m[node] +=
        is_ground[0][node] > 0 ? heights_m[0][node] : std::min(likely_m[0][node], ceiling_m);
    if (cells[node].looked_at) survey.sight[node] = Sight::kDark;
    if (std::isfinite(ceiling_m)) survey.sight[node] = Sight::kHidden;
    if (cells[node].driven) survey.sight[node] = Sight::kDriven;
    if (is_seen[0][node] > 0) survey.sight[node] = Sight::kSeen;
  }
  return survey;
}

}  // namespace

// A far surer point starts afresh.
void SensorMap::Top::raise(const Top& other) {
  constexpr float kFarSurer = 0.25F;
  if (other.height_m > height_m || other.sigma_m < kFarSurer * sigma_m) *this = other;
}

void SensorMap::Top::blend(const Top& other) {
  const float weight = 1 / (other.sigma_m * other.sigma_m), both = weight + 1 / (sigma_m * sigma_m);
  *this = {height_m + (other.height_m - height_m) * weight / both, 1 / std::sqrt(both)};
}

Grid SensorMap::grid_of(const Key& key) const {
  return {cell_m_ * kSquareSide * Vec2(key.first, key.second), cell_m_, kSquareSide + 1, kSquareSide + 1};
}

SensorMap::Square& SensorMap::square_at(const Key& key) {
  if (latest_.second != nullptr && latest_.first == key) return *latest_.second;
  Square& square = squares_[key];
  if (square.cells.empty()) {
    square.prior = terrain_.source_heights(grid_of(key));
    square.cells.resize(square.prior.grid.size());
  }
  square.last_sighting = sightings_;
  latest_ = {key, &square};
  return square;
}

std::pair<SensorMap::Cell&, float> SensorMap::locate(const Vec3& point_m) {
  const Vec2 cells = point_m.head<2>() / cell_m_;
  const int column = terrain::floor_to_int(cells.x() + 0.5), row = terrain::floor_to_int(cells.y() + 0.5);
  Square& square = square_at({column >> kSquareShift, row >> kSquareShift});
  const std::size_t node = square.prior.grid.index(column & (kSquareSide - 1), row & (kSquareSide - 1));
  const std::vector<double>& prior_m = square.prior.heights_m;
  const double under_m = prior_m[node] + (cells.x() - column) * (prior_m[node + 1] - prior_m[node]) +
                         (cells.y() - row) * (prior_m[node + kSquareSide + 1] - prior_m[node]);
  return {square.cells[node], static_cast<float>(point_m.z() - under_m)};
}

Box2 SensorMap::add(const Sighting& sighting) {
  ++sightings_;
  Box2 area_m;
  std::unordered_map<Cell*, Top> tops;
  for (const Sighting::Point& point : sighting.points) {
    area_m.extend(point.place_m.head<2>());
    const auto [cell, height_m] = locate(point.place_m);
    const auto sigma_m = static_cast<float>(point.sigma_m);
    const float weight = 1 / (sigma_m * sigma_m);
    cell.weight += weight;
    cell.mean_m += (height_m - cell.mean_m) * weight / cell.weight;
    (sighting.outlook ? tops[&cell] : cell.top).raise({height_m - kSigmasBelowTop * sigma_m, sigma_m});
  }
  // Each pair has some false matches, and the highest of many pairs would be one. So pairs are averaged.
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): each cell is changed once, by itself
  for (const auto& [cell, top] : tops) cell->top.blend(top);
  for (const auto& [from_m, to_m] : sighting.clear_rays) {
    area_m.extend(from_m.head<2>()).extend(to_m.head<2>());
    const int steps = static_cast<int>((to_m - from_m).head<2>().norm() / cell_m_);
    // The first part is high above the ground, and says nothing of it.
    for (int step = steps; 5 * step > 2 * steps; --step) {
      const auto [cell, height_m] = locate(from_m + (to_m - from_m) * step / steps);
      cell.ceiling_m = std::min(cell.ceiling_m, height_m);
    }
  }
  latest_ = {};
  while (squares_.size() > kMostSquares) {
    squares_.erase(
        std::ranges::min_element(squares_, {}, [](const auto& entry) { return entry.second.last_sighting; }));
  }
  return area_m;
}

// Ground that gave no points is taken to lie in the plane of the rover's wheels.
Box2 SensorMap::add(const Sighting::Outlook& outlook, const Mobility& mobility) {
  const Mat3 axes = outlook.rover.orientation.toRotationMatrix();
  if (axes(2, 2) < kLeastUpright) return {};
  const Vec3 under_rover_m = outlook.rover * Vec3(0, 0, -mobility.base_height_m);
  const Box2 area_m = core::box_around(under_rover_m.head<2>(), 1.5 * outlook.depth_m + mobility.half_body_m);
  terrain::for_nodes_in(grid_over(area_m, cell_m_), area_m, [&](const Vec2& place_m, std::size_t) {
    Vec3 offset_m;
    offset_m.head<2>() = place_m - under_rover_m.head<2>();
    offset_m.z() = -offset_m.head<2>().dot(axes.col(2).hnormalized());
    const bool driven = std::abs(offset_m.dot(axes.col(0))) <= mobility.half_body_m &&
                        std::abs(offset_m.dot(axes.col(1))) <= mobility.half_width_m;
    if (!driven && !outlook.covers(under_rover_m + offset_m)) return;
    Cell& cell = locate(under_rover_m + offset_m).first;
    (driven ? cell.driven : cell.looked_at) = true;
  });
  latest_ = {};
  return area_m;
}

std::vector<Box2> SensorMap::seen_squares() const {
  std::vector<Box2> boxes_m;
  boxes_m.reserve(squares_.size());
  for (const auto& [key, square] : squares_) boxes_m.push_back(area_of(square.prior.grid));
  return boxes_m;
}

Survey SensorMap::survey(const Grid& grid, double least_stone_m) const {
  terrain::HeightGrid prior{grid, std::vector<double>(grid.size()), std::vector<terrain::Validity>(grid.size())};
  std::vector<Cell> cells(grid.size());
  const Eigen::Array2i first = (grid.origin_m / cell_m_).array().round().cast<int>();
  const Eigen::Array2i last = first + Eigen::Array2i(grid.columns - 1, grid.rows - 1);
  for (int north = first.y() >> kSquareShift; north <= last.y() >> kSquareShift; ++north) {
    for (int east = first.x() >> kSquareShift; east <= last.x() >> kSquareShift; ++east) {
      const Eigen::Array2i corner = kSquareSide * Eigen::Array2i(east, north);
      const Eigen::Array2i from = first.max(corner), count = last.min(corner + kSquareSide - 1) - from + 1;
      const auto found = squares_.find({east, north});
      const bool seen = found != squares_.end();
      terrain::HeightGrid unseen;
      if (!seen) unseen = terrain_.source_heights({cell_m_ * from.cast<double>(), cell_m_, count.x(), count.y()});
      const terrain::HeightGrid& source = seen ? found->second.prior : unseen;
      const Eigen::Array2i offset = from - (seen ? corner : from);
      for (int row = 0; row < count.y(); ++row) {
        const std::size_t in = source.grid.index(offset.x(), offset.y() + row);
        const std::size_t out = grid.index(from.x() - first.x(), from.y() - first.y() + row);
        std::copy_n(&source.heights_m[in], count.x(), &prior.heights_m[out]);
        std::copy_n(&source.validity[in], count.x(), &prior.validity[out]);
        if (seen) std::copy_n(&found->second.cells[in], count.x(), &cells[out]);
      }
    }
  }
  return interpret(std::move(prior), cells, least_stone_m);
}

}  // namespace hadley::autonomy
