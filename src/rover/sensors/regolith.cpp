#include "sensors/regolith.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "core/random.hpp"
#include "terrain/features.hpp"

namespace hadley::sensors {
namespace {

// Repeats in both directions, and is indexed (x, y). Lengths and heights are in the finest texels.
using Field = Eigen::ArrayXXf;

// All of these are chosen by eye, beside Apollo's photographs.
// The slope and the mottle that each octave of noise adds, from 2 texels up.
constexpr std::array kRoughness{0.13F, 0.16F, 0.10F, 0.06F, 0.04F, 0.025F};
constexpr std::array kMottle{0.055F, 0.07F, 0.065F, 0.055F, 0.04F, 0.025F, 0.015F};
constexpr terrain::SizeLaw kClodLaw{0.14, 2.9}, kPitLaw{0.035, 2};
constexpr double kSmallestClod = 1.5, kLargestClod = 6, kSmallestPit = 5, kLargestPit = 80;
// At the scale of the coarser layer on the ground, this is 3 cm.
constexpr double kMostRelief = 2.5;

constexpr int kAzimuths = 120;
constexpr std::array kHorizonSteps{1, 2, 3, 4, 6, 8, 11, 15, 21};

Field shifted(const Field& field, int east, int north) {
  const Eigen::Index side = field.rows(), cut = east & (side - 1);
  Field moved(side, side);
  for (Eigen::Index y = 0; y < side; ++y) {
    const auto from = field.col((y + north) & (side - 1));
    moved.col(y) << from.tail(side - cut), from.head(cut);
  }
  return moved;
}

Field doubled(const Field& field) {
  const auto along_x = [](const Field& coarse, const Field& before, const Field& after) {
    Field fine(2 * coarse.rows(), coarse.cols());
    fine(Eigen::seq(0, Eigen::last, 2), Eigen::all) = 0.75F * coarse + 0.25F * before;
    fine(Eigen::seq(1, Eigen::last, 2), Eigen::all) = 0.75F * coarse + 0.25F * after;
    return fine;
  };
  const Field wide = along_x(field, shifted(field, -1, 0), shifted(field, 1, 0));
  Field fine(wide.rows(), wide.rows());
  for (Eigen::Index y = 0; y < fine.cols(); ++y) {
    fine.col(y) = 0.75F * wide.col(y / 2) + 0.25F * wide.col((y / 2 + (y % 2 == 0 ? -1 : 1)) & (wide.cols() - 1));
  }
  return fine;
}

Field halved(const Field& field) {
  const auto part = [&](int x, int y) { return field(Eigen::seq(x, Eigen::last, 2), Eigen::seq(y, Eigen::last, 2)); };
  return (part(0, 0) + part(1, 0) + part(0, 1) + part(1, 1)) / 4;
}

// The sum of smooth noise with knots every 1, 2, 4 ... texels, each times `deviation(octave)`.
Field octaves_of(core::RandomStream& random, int count, const auto& deviation) {
  Field sum = Field::Zero(Regolith::kSide >> (count - 1), Regolith::kSide >> (count - 1));
  for (int octave = count - 1; octave >= 0; --octave) {
    const double half_range = std::sqrt(3) * deviation(octave);
    for (float& value : sum.reshaped()) value += static_cast<float>(random.uniform(-half_range, half_range));
    if (octave > 0) sum = doubled(sum);
  }
  return sum;
}

// Calls `visit(x, y, offset)` for the texels within `reach` of a place.
void round_about(const Vec2& centre, double reach, const auto& visit) {
  constexpr int kWrap = Regolith::kSide - 1;
  for (int y = terrain::ceil_to_int(centre.y() - reach); y <= centre.y() + reach; ++y) {
    for (int x = terrain::ceil_to_int(centre.x() - reach); x <= centre.x() + reach; ++x) {
      visit(x & kWrap, y & kWrap, Vec2(Vec2(x, y) - centre));
    }
  }
}

struct Pattern {
  std::vector<Field> heights, albedos, mottles;  // of each level

  Pattern() {
    core::RandomStream random("regolith");
    Field height =
        octaves_of(random, kRoughness.size(), [](int octave) { return std::ldexp(kRoughness[octave], octave); });
    Field albedo = octaves_of(random, kMottle.size(), [](int octave) { return kMottle[octave]; });
    const Field mottle = octaves_of(random, 8, [](int octave) { return octave < 2 ? 0.25 : 0.55; });
    // Smooth drifts lie between cloddy patches.
    const Field cloddy = (0.55F + 0.3F * mottle).max(0.1F).min(1.0F);
    height *= 0.45F + 0.75F * cloddy;
    const Box2 all(Vec2::Zero(), Vec2::Constant(Regolith::kSide - 1e-6));
    for (int octave = 0; std::ldexp(kSmallestPit, octave) < kLargestPit; ++octave) {
      terrain::scatter(kPitLaw, std::ldexp(kSmallestPit, octave), 1, all, std::bind_front(dig_pit, std::ref(height)));
    }
    for (int octave = 0; std::ldexp(kSmallestClod, octave) < kLargestClod; ++octave) {
      terrain::scatter(kClodLaw, std::ldexp(kSmallestClod, octave), 2, all,
                       [&](const Vec2& centre, double width, core::RandomStream& own) {
                         const Eigen::Vector2i texel = centre.cast<int>();
                         if (own.uniform() > core::square(cloddy(texel.x(), texel.y()))) return;
                         lay_clod(height, albedo, centre, width, own);
                       });
    }
    heights = levels_of(height);
    albedos = levels_of(albedo - albedo.mean());
    mottles = levels_of(mottle - mottle.mean());
  }

  static void dig_pit(Field& height, const Vec2& centre, double width, core::RandomStream& random) {
    const double depth = std::min(kMostRelief, width * (0.03 + 0.2 * std::pow(random.uniform(), 3)));
    round_about(centre, 0.8 * width, [&](int x, int y, const Vec2& offset) {
      const double r = 2 * offset.norm() / width, rim = 0.2 * depth;
      const double rise = r < 1 ? rim - depth * (1 - r * r) : rim * core::square(std::max(0.0, (1.6 - r) / 0.6));
      height(x, y) += static_cast<float>(rise);
    });
  }

  static void lay_clod(Field& height, Field& albedo, const Vec2& centre, double width, core::RandomStream& random) {
    const Vec2 along = core::direction_of(random.uniform(0, core::kPi));
    const double top = std::min(kMostRelief, width * random.uniform(0.25, 0.5)), squeeze = random.uniform(0, 0.8);
    const double brighter = 0.5 * std::pow(random.uniform(), 3);
    round_about(centre, width / 2, [&](int x, int y, const Vec2& offset) {
      const double inside =
          1 - 4 * (offset.squaredNorm() + squeeze * core::square(offset.dot(along))) / (width * width);
      if (inside <= 0) return;
      height(x, y) += static_cast<float>(top * std::sqrt(inside));
      albedo(x, y) += static_cast<float>(brighter * std::min(1.0, 2 * inside));
    });
  }

  static std::vector<Field> levels_of(const Field& finest) {
    std::vector levels{finest};
    while (std::ssize(levels) <= Regolith::kCoarsestLevel) levels.push_back(halved(levels.back()));
    return levels;
  }
};

const Pattern& pattern() {
  static const Pattern made;
  return made;
}

void bake(int level, const Vec2& to_light, Regolith& regolith) {
  const Field height = pattern().heights[level] / static_cast<float>(1 << level);
  Field horizon = Field::Zero(height.rows(), height.cols());
  for (const int step : kHorizonSteps) {
    const Eigen::Vector2i away = (step * to_light).array().round().cast<int>();
    horizon = horizon.max((shifted(height, away.x(), away.y()) - height) * (1 / away.cast<float>().norm()));
  }
  const auto byte = [](const auto& value, float scale, int zero) {
    return (value * scale + (0.5F + zero)).max(0.0F).min(255.0F).template cast<int>().template cast<std::uint32_t>();
  };
  constexpr int kZero = Regolith::kZero;
  const Field east = shifted(height, 1, 0) - shifted(height, -1, 0);
  const Field north = shifted(height, 0, 1) - shifted(height, 0, -1);
  Eigen::Map<Eigen::ArrayXX<std::uint32_t>>(&regolith.texels[height.size()], height.rows(), height.cols()) =
      byte(east, Regolith::kPerSlope / 2, kZero) + (1U << 8U) * byte(north, Regolith::kPerSlope / 2, kZero) +
      (1U << 16U) * byte(pattern().albedos[level], Regolith::kPerAlbedo, kZero) +
      (1U << 24U) * byte(horizon, Regolith::kPerHorizon, 0);
}

}  // namespace

std::shared_ptr<const Regolith> Regolith::lit_from(double azimuth_rad) {
  static std::mutex mutex;
  static std::array<std::weak_ptr<const Regolith>, kAzimuths> held;
  constexpr double kStep_rad = 2 * core::kPi / kAzimuths;
  const auto step = (std::lround(std::remainder(azimuth_rad, 2 * core::kPi) / kStep_rad) + kAzimuths) % kAzimuths;
  const std::scoped_lock lock(mutex);
  if (auto found = held[step].lock()) return found;
  auto made = std::make_shared<Regolith>(Regolith{std::vector<std::uint32_t>(std::size_t{2} * kSide * kSide)});
  for (int level = 0; level <= kCoarsestLevel; ++level) {
    bake(level, core::direction_of(kStep_rad * static_cast<double>(step)), *made);
  }
  held[step] = made;
  return made;
}

float mottle_at(const Vec2& place, double finest) {
  const int level = finest < 2 ? 0 : std::ilogb(finest);
  if (level > Regolith::kCoarsestLevel) return 0;
  const Field& field = pattern().mottles[level];
  const Vec2 at = (place.array() + 0.5) / (1 << level) - 0.5;
  const int x = terrain::floor_to_int(at.x()), y = terrain::floor_to_int(at.y()), wrap = (Regolith::kSide >> level) - 1;
  const auto east = static_cast<float>(at.x() - x), north = static_cast<float>(at.y() - y);
  const auto along = [&](int row) {
    return (1 - east) * field(x & wrap, row & wrap) + east * field((x + 1) & wrap, row & wrap);
  };
  return (1 - north) * along(y) + north * along(y + 1);
}

}  // namespace hadley::sensors
