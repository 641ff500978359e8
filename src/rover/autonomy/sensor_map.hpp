#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include "autonomy/mobility.hpp"
#include "autonomy/sighting.hpp"
#include "autonomy/survey.hpp"

namespace hadley::autonomy {

// The ground as the sensors have seen it, over the DEM as its prior. It never asks the terrain for rocks or detail.
// Its memory is bounded: the parts that were seen longest ago are forgotten.
class SensorMap {
 public:
  // The height that a cell surely reaches.
  struct Top {
    float height_m = 0, sigma_m = std::numeric_limits<float>::infinity();

    void raise(const Top& other);
    void blend(const Top& other);
  };
  // Heights are above the prior, which takes the lie of the land out of every comparison between cells.
  struct Cell {
    float weight = 0;  // of its points, each by how sure it is
    float mean_m = 0;
    Top top;
    float ceiling_m = std::numeric_limits<float>::infinity();  // of the lowest ray that passed over it

    bool looked_at = false, driven = false;  // as cameras' outlooks tell

    bool seen() const { return weight > 0; }
  };

  SensorMap(const terrain::Terrain& terrain, double cell_m) : terrain_(terrain), cell_m_(cell_m) {}

  // Returns the area that it touched.
  Box2 add(const Sighting& sighting);
  Box2 add(const Sighting::Outlook& outlook, const Mobility& mobility);

  // The squares of which something has been seen.
  std::vector<Box2> seen_squares() const;
  // `grid` is from grid_over, with the map's own cell.
  Survey survey(const Grid& grid, double least_stone_m) const;

 private:
  using Key = std::pair<int, int>;
  struct Square {
    terrain::HeightGrid prior;  // with one more row and column than there are cells
    std::vector<Cell> cells;
    std::uint64_t last_sighting = 0;
  };

  Grid grid_of(const Key& key) const;
  Square& square_at(const Key& key);
  // The cell under a point, and the point's height above the prior.
  std::pair<Cell&, float> locate(const Vec3& point_m);

  const terrain::Terrain& terrain_;
  double cell_m_;
  std::map<Key, Square> squares_;
  std::pair<Key, Square*> latest_{};  // points come in runs
  std::uint64_t sightings_ = 0;
};

}  // namespace hadley::autonomy
