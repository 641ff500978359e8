#include "autonomy/grid_search.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

namespace hadley::autonomy {
namespace {

constexpr float kBucketsPerCell = 4;
// Dearer nodes share the last bucket, which is slower but no less exact.
constexpr float kMostBuckets = 1e6;
constexpr float kDiagonal = std::numbers::sqrt2_v<float>;

}  // namespace

GridSearch::GridSearch(const CostMap& map, int source, std::optional<int> target)
    : map_(map),
      source_(source),
      cell_m_(static_cast<float>(map.grid.cell_m)),
      guidance_(target ? 1 : 0),
      target_column_(target.value_or(0) % map.grid.columns),
      target_row_(target.value_or(0) / map.grid.columns),
      target_height_m_(map.heights_m[target.value_or(0)]),
      costs_(map.grid.size(), kForbidden),
      is_open_(map.grid.size()) {
  costs_[source] = 0;
  open(source, source % map.grid.columns, source / map.grid.columns);
}

// Calls visit(neighbour, column, row, distance_m).
template <class Visit>
void GridSearch::visit_steps(int node, Visit visit) const {
  const int columns = map_.grid.columns;
  const int column = node % columns, row = node / columns;
  const auto step = [&](bool allowed, int east, int north, float distance_m) {
    const int next = node + north * columns + east;
    if (!allowed || (map_.unit_cost[next] == kForbidden && next != source_)) return false;
    visit(next, column + east, row + north, distance_m);
    return map_.unit_cost[next] != kForbidden;
  };
  const bool west = step(column > 0, -1, 0, cell_m_), east = step(column + 1 < columns, 1, 0, cell_m_);
  const bool south = step(row > 0, 0, -1, cell_m_), north = step(row + 1 < map_.grid.rows, 0, 1, cell_m_);
  step(south && west, -1, -1, kDiagonal * cell_m_);
  step(south && east, 1, -1, kDiagonal * cell_m_);
  step(north && west, -1, 1, kDiagonal * cell_m_);
  step(north && east, 1, 1, kDiagonal * cell_m_);
}

// What remains is at least the shortest way in eight directions, and the difference of height.
inline std::size_t GridSearch::bucket_of(int node, int column, int row) const {
  const int across = std::abs(column - target_column_), along = std::abs(row - target_row_);
  const float remaining = cell_m_ * (static_cast<float>(std::max(across, along)) +
                                     (kDiagonal - 1) * static_cast<float>(std::min(across, along))) +
                          kClimbWeight * std::abs(map_.heights_m[node] - target_height_m_);
  return static_cast<int>(std::min(kMostBuckets, (costs_[node] + guidance_ * remaining) * (kBucketsPerCell / cell_m_)));
}

inline void GridSearch::open(int node, int column, int row) {
  const std::size_t index = std::max(next_bucket_, bucket_of(node, column, row));
  if (index >= buckets_.size()) buckets_.resize(index + 1);
  int entry = spare_entry_;
  if (entry < 0) {
    entry = static_cast<int>(entries_.size());
    entries_.emplace_back();
  } else {
    spare_entry_ = entries_[entry].next;
  }
  entries_[entry] = {node, -1};
  Bucket& bucket = buckets_[index];
  (bucket.first < 0 ? bucket.first : entries_[bucket.last].next) = entry;
  bucket.last = entry;
  is_open_[node] = 1;
}

void GridSearch::empty_bucket() {
  while (buckets_[next_bucket_].first >= 0) {
    const int entry = buckets_[next_bucket_].first;
    const int node = entries_[entry].node;
    buckets_[next_bucket_].first = std::exchange(entries_[entry].next, std::exchange(spare_entry_, entry));
    if (std::exchange(is_open_[node], 0) == 0) continue;
    const float cost = costs_[node];
    visit_steps(node, [&](int next, int column, int row, float distance_m) {
      const float through = cost + map_.cost(node, next, distance_m);
      if (through >= costs_[next]) return;
      costs_[next] = through;
      open(next, column, row);
    });
  }
  ++next_bucket_;
}

float GridSearch::cost_at(int node) {
  if (map_.unit_cost[node] == kForbidden) return costs_[node];
  const int column = node % map_.grid.columns, row = node / map_.grid.columns;
  while (next_bucket_ < buckets_.size() && bucket_of(node, column, row) >= next_bucket_) empty_bucket();
  return costs_[node];
}

const std::vector<float>& GridSearch::all_costs() {
  while (next_bucket_ < buckets_.size()) empty_bucket();
  return costs_;
}

std::vector<int> GridSearch::way_from(int node, std::size_t most_nodes) {
  if (cost_at(node) == kForbidden) return {};
  std::vector<int> way{node};
  while (way.back() != source_ && way.size() < most_nodes) {
    const int here = way.back();
    std::pair best(kForbidden, source_);
    visit_steps(here, [&](int next, int, int, float distance_m) {
      if (costs_[next] < costs_[here]) best = std::min(best, {costs_[next] + map_.cost(next, here, distance_m), next});
    });
    way.push_back(best.second);
  }
  return way;
}

}  // namespace hadley::autonomy
