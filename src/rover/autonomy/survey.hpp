#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "terrain/terrain.hpp"

namespace hadley::autonomy {

using terrain::area_of;
using terrain::Grid;
using terrain::widened;

// Its nodes are at whole multiples of the cell, so that all grids of one cell agree.
inline Grid grid_over(const Box2& area_m, double cell_m) {
  const Vec2 first = (area_m.min() / cell_m).array().floor();
  const Eigen::Vector2i nodes = ((area_m.max() / cell_m).array().ceil() - first.array()).cast<int>() + 1;
  return {cell_m * first, cell_m, nodes.x(), nodes.y()};
}

inline Box2 box_of(const Vec2& a_m, const Vec2& b_m, double margin_m) {
  return widened(Box2(a_m).extend(b_m), margin_m);
}

// The nearest node, or -1 outside the grid.
inline int node_at(const Grid& grid, const Vec2& place_m) {
  const Vec2 cells = ((place_m - grid.origin_m) / grid.cell_m).array() + 0.5;
  const bool inside = cells.x() >= 0 && cells.y() >= 0 && cells.x() < grid.columns && cells.y() < grid.rows;
  return inside ? static_cast<int>(grid.index(static_cast<int>(cells.x()), static_cast<int>(cells.y()))) : -1;
}

inline Vec2 place_of(const Grid& grid, int node) { return grid.node_m(node % grid.columns, node / grid.columns); }

// Calls visit(node, distance_m).
template <class Visit>
void visit_disc(const Grid& grid, const Vec2& centre_m, double radius_m, Visit visit) {
  const Vec2 first = ((centre_m - grid.origin_m).array() - radius_m) / grid.cell_m;
  const int span = static_cast<int>(2 * radius_m / grid.cell_m) + 1;
  const auto from = [](double cells) { return std::max(0, static_cast<int>(std::clamp(cells, -1e9, 1e9))); };
  for (int row = from(first.y()); row <= std::min(grid.rows - 1, from(first.y()) + span); ++row) {
    for (int column = from(first.x()); column <= std::min(grid.columns - 1, from(first.x()) + span); ++column) {
      const double distance_m = (grid.node_m(column, row) - centre_m).norm();
      if (distance_m <= radius_m) visit(static_cast<int>(grid.index(column, row)), distance_m);
    }
  }
}

enum class Sight : std::uint8_t {
  kSeen,
  kUnseen,  // not looked at yet: the height is the prior's, bent to meet what was seen nearby
  kHidden,  // looked over and still not seen, like the floor of a crater: it may be far deeper than its height says
  kDark,    // in the cameras' view, but lost in shadow or glare. Its height is as for kUnseen
  kDriven,  // not seen, but the rover has stood on it
};

// A rock, or the part of one that fills a cell.
struct Stone {
  Vec2 centre_m;
  double radius_m, height_m;
};

// What is known of a piece of ground, whether from the truth, the prior or the sensors.
struct Survey {
  terrain::HeightGrid ground;  // without its stones
  std::vector<Sight> sight;
  std::vector<Stone> stones;

  const Grid& grid() const { return ground.grid; }
  // Between the nodes `reach` to either side, or those at the edge.
  Vec2 gradient(int column, int row, int reach) const;
  // Every `stride`-th node.
  Survey thinned(int stride) const;
};

// Stones that are far smaller than a cell are left to a finer grid.
Survey true_survey(const terrain::Terrain& terrain, const Grid& grid, double least_stone_m);
// The DEM alone, with no rocks, small craters or roughness.
Survey prior_survey(const terrain::Terrain& terrain, const Grid& grid);

}  // namespace hadley::autonomy
