#include "terrain/ground.hpp"

#include <limits>
#include <utility>

namespace hadley::terrain {
namespace {

// A rock belongs to the tile of its centre, and may reach this far out of it.
constexpr double kRockOverhang_m = 8;

}  // namespace

Ground::Ground(TileSupply supply, double reach_m)
    : supply_(std::move(supply)), reach_m_(reach_m), slots_(std::make_unique<decltype(slots_)::element_type>()) {
  for (Tile& tile : *slots_) tile.column = std::numeric_limits<int>::min();
}

bool Ground::stock(int column, int row) noexcept {
  Tile& tile = slot(column, row);
  if (!tile.filled.load(std::memory_order_acquire)) return false;
  if (tile.column == column && tile.row == row) return true;
  tile.column = column;
  tile.row = row;
  tile.filled.store(false, std::memory_order_relaxed);
  supply_(tile);
  return tile.filled.load(std::memory_order_acquire);
}

bool Ground::move_to(const Vec2& centre_m) noexcept {
  const Box2 area_m = core::box_around(centre_m, reach_m_ + kRockOverhang_m);
  const auto tile_of = [](const Vec2& place_m) { return (place_m / kTileSize_m).unaryExpr(&floor_to_int).eval(); };
  const TileSpan needed(tile_of(area_m.min()), tile_of(area_m.max()));
  if (stocked_ && needed.min() == needed_.min() && needed.max() == needed_.max()) return true;
  needed_ = needed;
  first_cell_ = kTileCells * needed.min().cast<double>();
  last_cell_ = kTileCells * (needed.max().cast<double>().array() + 1) - 1e-6;

  const auto stock_all = [&](int margin) {
    bool all = true;
    for (int row = needed.min().y() - margin; row <= needed.max().y() + margin; ++row) {
      for (int column = needed.min().x() - margin; column <= needed.max().x() + margin; ++column) {
        const bool there = stock(column, row);
        if (there && margin == 0 && !slot(column, row).failure.empty()) failure_ = slot(column, row).failure;
        all = all && there;
      }
    }
    return all;
  };
  const bool ready = stock_all(0);
  stocked_ = stock_all(1) && ready;
  return ready;
}

int Ground::soil(const Vec2& place_m) const noexcept {
  const Spot spot = locate(place_m + Vec2::Constant(kFineCell_m / 2));
  return spot.tile.soils.empty() ? 0 : spot.tile.soils[spot.node];
}

Validity Ground::validity(const Vec2& place_m) const noexcept {
  const Spot spot = locate(place_m + Vec2::Constant(kFineCell_m / 2));
  return spot.tile.validity[spot.node];
}

}  // namespace hadley::terrain
