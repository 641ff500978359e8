#include "sensors/stones.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "terrain/lattice.hpp"

namespace hadley::sensors {
namespace {

// Above a wheel's reach, weathering goes deeper.
constexpr double kWheelReach_m = 0.5, kWearPerHeight = 0.15;
// As shares of a rock's radius.
constexpr double kKnobs = 0.11, kFilletHeight = 0.16;
constexpr double kFilletWidthPerHeight = 4.5;
constexpr int kFilletRows = 3;
// Assumed: stone is this much brighter than the soil that it wears down to.
constexpr double kDarkestStone = 1.15, kBrightestStone = 2;
constexpr double kHighestPebble_m = 0.025, kFewSidesBelow_m = 0.04;

Vec3 direction_at(double polar_rad, const Vec2& around) {
  return {std::sin(polar_rad) * around.x(), std::sin(polar_rad) * around.y(), std::cos(polar_rad)};
}

// How far a shape's surface is from its centre in each direction: as it is, and with its edges worn round.
class Outline {
  using Radii = terrain::Lattice<double>;

 public:
  explicit Outline(const terrain::RockShape& shape) {
    for (const terrain::RockLobe& lobe : shape.lobes) add(lobe);
    worn_ = sharp_;
    for (int pass = 0; pass < kRoundingPasses; ++pass) {
      const Radii last = worn_;
      for_each_direction([&](int column, int row) {
        const auto beside = [&](int east, int south) {
          return last.at((column + east + kAround) % kAround, std::clamp(row + south, 0, kDown));
        };
        worn_.at(column, row) = (beside(0, 0) + beside(1, 0) + beside(-1, 0) + beside(0, 1) + beside(0, -1)) / 5;
      });
    }
  }

  // `turn` is from 0 to 1.
  Vec2 sharp_and_worn(double polar_rad, double turn) const {
    const auto along = [&](const Radii& radii) {
      return terrain::bilinear(turn * kAround, polar_rad / core::kPi * kDown,
                               [&](int column, int row) { return radii.at(column, row); });
    };
    return {along(sharp_), along(worn_)};
  }

 private:
  static constexpr int kAround = 80, kDown = 40, kRoundingPasses = 12;

  static void for_each_direction(const auto& visit) {
    for (int row = 0; row <= kDown; ++row) {
      for (int column = 0; column <= kAround; ++column) visit(column, row);
    }
  }

  void add(const terrain::RockLobe& lobe) {
    std::vector<Eigen::Hyperplane<double, 3>> planes;
    for (const auto& [a, b, c] : lobe.faces) {
      const Vec3& corner = lobe.vertices[a];
      planes.emplace_back((lobe.vertices[b] - corner).cross(lobe.vertices[c] - corner), corner);
    }
    for_each_direction([&](int column, int row) {
      const Vec3 direction =
          direction_at(core::kPi * row / kDown, core::direction_of(2 * core::kPi * column / kAround));
      double enter = 0, leave = HUGE_VAL;
      for (const auto& plane : planes) {
        const double rate = plane.normal().dot(direction), distance = -plane.offset() / rate;
        if (rate > 0) leave = std::min(leave, distance);
        if (rate < 0) enter = std::max(enter, distance);
      }
      if (enter < leave) sharp_.at(column, row) = std::max(sharp_.at(column, row), leave);
    });
  }

  Radii sharp_{{0, kAround + 1}, {0, kDown + 1}}, worn_ = sharp_;
};

const Outline& outline_of(int shape) {
  static const std::vector<Outline> outlines(terrain::rock_shapes().begin(), terrain::rock_shapes().end());
  return outlines[shape];
}

// From -1 to 1, with knots 1 apart.
double solid_noise(std::uint64_t key, const Vec3& place) {
  const Eigen::Array3i cell = place.array().unaryExpr(&terrain::floor_to_int);
  const Eigen::Array3d share = place.array() - cell.cast<double>(), eased = share * share * (3 - 2 * share);
  double sum = 0;
  for (unsigned corner = 0; corner < 8; ++corner) {
    const Eigen::Array3i step = Eigen::Array3<unsigned>(corner & 1U, corner >> 1U & 1U, corner >> 2U).cast<int>();
    const std::int64_t knot =
        ((cell + step).cast<std::int64_t>() * Eigen::Array3<std::int64_t>(1, 4099, 16'785'407)).sum();
    sum += (step == 1).select(eased, 1 - eased).prod() * static_cast<double>(core::scramble(key + knot) >> 11U);
  }
  return sum * 0x1p-52 - 1;
}

// One rock's own surface.
class Weathered {
 public:
  Weathered(const terrain::Rock& rock, int sides, double age)
      : rock_(rock), outline_(outline_of(rock.shape)), to_world_(rock.to_world()), sides_(sides), age_(age) {}

  Vec3 hull_m(double polar_rad, double turn) const {
    return rock_.centre_m + outline_.sharp_and_worn(polar_rad, turn).x() * outwards_m(polar_rad, turn);
  }

  Vec3 surface_m(double polar_rad, double turn) const {
    const Vec2 radii = outline_.sharp_and_worn(polar_rad, turn);
    const Vec3 out_m = outwards_m(polar_rad, turn), sharp_m = radii.x() * out_m;
    // Creased noise gives hollows with sharp lips, as chips and pits do.
    double knobs = 0, size = 1;
    for (int knots = 10; knots <= 2 * sides_; knots *= 2, size *= 0.62) {
      const Vec3 place = sharp_m * (knots / (2 * core::kPi * rock_.radius_m()));
      knobs += size * (0.3 - std::abs(solid_noise(rock_.id + knots, place)));
    }
    const double wear_m = out_m.norm() * (age_ * (radii.y() - radii.x()) + kKnobs * (1.6 - age_) * knobs);
    const double above_ground_m = sharp_m.z() - rock_.half_size_m.z() + rock_.height_m;
    const double most_m = 0.85 * kMostUnfelt_m + kWearPerHeight * std::max(0.0, above_ground_m - kWheelReach_m);
    return rock_.centre_m + sharp_m + most_m * std::tanh(wear_m / most_m) * out_m.normalized();
  }

 private:
  Vec3 outwards_m(double polar_rad, double turn) const {
    return to_world_ * direction_at(polar_rad, core::direction_of(2 * core::kPi * turn));
  }

  const terrain::Rock& rock_;
  const Outline& outline_;
  Mat3 to_world_;
  int sides_;
  double age_;
};

}  // namespace

void Stones::add(int sides, int rows, Stone stone, const auto& vertex) {
  const std::size_t first = vertices_m_.size();
  const auto width = static_cast<unsigned short>(sides + 1);
  stone.grid = {static_cast<unsigned>(first), width, width, static_cast<unsigned short>(rows)};
  stones_.push_back(stone);
  const auto index = [&](int side, int row) {
    return first + std::size_t{width} * std::clamp(row, 0, rows - 1) + (side + sides) % sides;
  };
  vertices_m_.resize(first + std::size_t{width} * rows);
  points_.resize(vertices_m_.size());
  for (int row = 0; row < rows; ++row) {
    for (int side = 0; side < sides; ++side) {
      const auto [place_m, bare] = vertex(side, row);
      vertices_m_[index(side, row)] =
          row == 0 && side > 0 ? vertices_m_[first] : (place_m - origin_m_).template cast<float>();
      points_[index(side, row)].w() = static_cast<std::int8_t>(INT8_MAX * bare);
    }
  }
  const auto at_m = [&](int side, int row) -> const Vec3f& { return vertices_m_[index(side, row)]; };
  for (int row = 0; row < rows; ++row) {
    for (int side = 0; side < sides; ++side) {
      const int ring = std::max(row, 1);
      const Vec3f down_m = at_m(side, row + 1) - (row == 0 ? at_m(side + sides / 2, 1) : at_m(side, row - 1));
      const Vec3f normal = down_m.cross(at_m(side + 1, ring) - at_m(side - 1, ring)).normalized();
      Packed& point = points_[index(side, row)];
      point.head<3>() = (INT8_MAX * normal).cast<std::int8_t>();
    }
    vertices_m_[index(0, row) + sides] = at_m(0, row);
    points_[index(0, row) + sides] = points_[index(0, row)];
  }
}

void Stones::add_rock(const terrain::Rock& rock, int sides, const Ground& ground) {
  core::RandomStream random(rock.id);
  const double age = random.uniform(), albedo = std::lerp(kBrightestStone, kDarkestStone, (age + random.uniform()) / 2);
  const Weathered surface(rock, sides, age);
  const int rock_rows = sides / 3 + 1, rows = rock_rows + (ground ? kFilletRows : 0);
  const auto above_ground_m = [&](const Vec3& point_m) { return point_m.z() - ground(point_m.head<2>()); };
  const auto turn_of = [&](int side) { return static_cast<double>(side) / sides; };

  // Where each side meets its fillet, which is banked higher to one side.
  std::vector<double> feet_rad(sides, 0.85 * core::kPi);
  const double bank = random.uniform(), fillet_m = std::min(0.8 * kMostUnfelt_m, kFilletHeight * rock.radius_m());
  for (int side = 0; side < sides && ground; ++side) {
    const double height_m = fillet_m * (0.75 + 0.25 * std::cos(2 * core::kPi * (turn_of(side) + bank)));
    double& foot_rad = feet_rad[side] = core::kPi / 2;
    for (int halving = 2; halving < 10; ++halving) {
      const bool above = above_ground_m(surface.hull_m(foot_rad, turn_of(side))) > height_m;
      foot_rad += std::ldexp(above ? core::kPi : -core::kPi, -halving);
    }
  }

  const float fillet_from = ground ? static_cast<float>(rock_rows - 1) / static_cast<float>(rows - 1) : 2;
  add(sides, rows, {{}, rock_tag(rock), static_cast<float>(albedo), fillet_from}, [&](int side, int row) {
    const double down = std::min(1.0, static_cast<double>(row) / (rock_rows - 1));
    Vec3 point_m = surface.surface_m(down * feet_rad[side], turn_of(side));
    if (row < rock_rows) return std::pair(point_m, std::min(1.0, (6 - 4 * age) * (1 - down)) * (1 - 0.4 * age));
    // A hollow slope, whose edge goes just under the ground.
    const double out = static_cast<double>(row - rock_rows + 1) / kFilletRows;
    const double height_m = std::min(above_ground_m(point_m), kMostUnfelt_m);
    point_m.head<2>() += out * kFilletWidthPerHeight * fillet_m * (point_m - rock.centre_m).head<2>().normalized();
    point_m.z() = ground(point_m.head<2>()) + height_m * std::pow(1 - out, 1.6) - 2e-3 * out * out;
    return std::pair(point_m, 0.0);
  });
}

void Stones::add_pebble(const Vec3& foot_m, double diameter_m, core::RandomStream& random) {
  const int sides = diameter_m < kFewSidesBelow_m ? 7 : 12, rows = sides / 2;
  const Vec3 half_size_m(diameter_m / 2, diameter_m * random.uniform(0.3, 0.5),
                         std::min(kHighestPebble_m, diameter_m * random.uniform(0.3, 0.6)));
  const Mat3 to_world = core::rotation_of({0, 0, random.uniform(0, core::kPi)}) * half_size_m.asDiagonal();
  // Most are clods of the soil itself.
  const double bare = core::square(random.uniform());
  add(sides, rows, {{}, 0, static_cast<float>(kBrightestStone), 0}, [&](int side, int row) {
    const Vec2 around = core::direction_of(2 * core::kPi * (side + random.uniform(-0.2, 0.2)) / sides);
    const Vec3 point = random.uniform(1 - 1.7 / sides, 1) * direction_at(0.6 * core::kPi * row / (rows - 1), around);
    return std::pair(Vec3(foot_m + to_world * point), bare);
  });
}

void Stones::attach_to(RTCDevice device, RTCScene scene) {
  if (stones_.empty()) return;
  std::vector<RTCGrid> grids(stones_.size());
  std::ranges::transform(stones_, grids.begin(), &Stone::grid);
  attach(device, scene, std::exchange(vertices_m_, {}), grids);
}

Stones::Point Stones::at(unsigned stone, float u, float v) const {
  const RTCGrid& grid = stones_[stone].grid;
  const Eigen::Array2f cells(grid.width - 1, grid.height - 1);
  const Eigen::Array2f place = (Eigen::Array2f(u, v) * cells).max(0).min(cells - 1e-3F);
  const Eigen::Array2i cell = place.cast<int>();
  const Eigen::Array2f share = place - cell.cast<float>();
  const auto along = [&](int row) -> Eigen::Array4f {
    const Packed* node = &points_[grid.startVertexID + row * grid.stride + cell.x()];
    return (1 - share.x()) * node[0].cast<float>() + share.x() * node[1].cast<float>();
  };
  const Eigen::Array4f point = (1 - share.y()) * along(cell.y()) + share.y() * along(cell.y() + 1);
  return {point.head<3>().matrix().normalized(), point.w() / INT8_MAX};
}

}  // namespace hadley::sensors
