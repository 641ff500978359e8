#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "autonomy/cost_map.hpp"

namespace hadley::autonomy {

// The least cost between a source and other nodes of a map, in steps to any of eight neighbours. A diagonal step never
// cuts the corner of a forbidden node. It searches only as far as each question needs, and carries on for the next.
class GridSearch {
 public:
  // A* towards `target`, which makes questions about nodes near the way to it cheap; without one, Dijkstra's method.
  // The map must outlive the search.
  GridSearch(const CostMap& map, int source, std::optional<int> target = {});

  // kForbidden if there is no way.
  float cost_at(int node);
  const std::vector<float>& all_costs();
  // The cheapest way from `node` to the source, or its first `most_nodes`; empty if there is none.
  std::vector<int> way_from(int node, std::size_t most_nodes = SIZE_MAX);

 private:
  // Open nodes wait in buckets by their estimate, each a queue through `entries_`. That is several times quicker than
  // a heap, and as exact, since a node is opened again whenever its cost falls.
  struct Bucket {
    int first = -1, last = -1;
  };
  struct Entry {
    int node, next;
  };

  template <class Visit>
  void visit_steps(int node, Visit visit) const;
  std::size_t bucket_of(int node, int column, int row) const;
  void open(int node, int column, int row);
  void empty_bucket();

  const CostMap& map_;
  const int source_;
  const float cell_m_;
  const float guidance_;  // 1 for A*, 0 for Dijkstra
  const int target_column_, target_row_;
  const float target_height_m_;
  std::vector<float> costs_;
  std::vector<std::uint8_t> is_open_;
  std::vector<Bucket> buckets_;
  std::vector<Entry> entries_;
  int spare_entry_ = -1;
  std::size_t next_bucket_ = 0;
};

}  // namespace hadley::autonomy
