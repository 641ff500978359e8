#include "dataset/place.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "autonomy/chart.hpp"
#include "core/error.hpp"
#include "drive/sky_view.hpp"

namespace hadley::dataset {
namespace {

constexpr int kMostPlaceDraws = 500, kMostStandDraws = 100, kMostPoses = 20;
constexpr double kEdgeMargin_m = 30, kSplitGap_m = 100;
constexpr double kGentleShare = 0.6;  // of the steepest slope that the rover's planner would take
constexpr double kLightFocus_m = 64;
// In the rover's half lengths.
constexpr double kPlaceReach = 5, kTrackLength = 5, kNearestTrack = 2.5, kFurthestTrack = 5;
constexpr double kTrackSpeed_m_s = 1, kLongestTrack_s = 60, kRunUp_s = 2;
constexpr double kMostSteer = 0.3, kTrackBearing_rad = core::radians(25);
constexpr double kStandingShare = 0.25;

// The Moon's axis leans this far to the Sun's path.
constexpr double kSolarDeclination_deg = 1.54;
constexpr double kLowestSun_deg = 2, kNightSun_deg = -20;

// From 0 to 1. Steps of an irrational size cover that evenly, however few the frames are.
double spread(std::int64_t seed, std::string_view purpose, int frame, double step) {
  return std::fmod(core::RandomStream(seed, purpose).uniform() + frame * step, 1.0);
}

drive::Plan plan_of_place(const scenario::Setup& setup, int number) {
  drive::Plan plan = setup.plan;
  plan.lighting.reset();
  if (!plan.terrain->files().empty()) return plan;
  const scenario::Scenario& scenario = setup.scenario;
  core::RandomStream random(scenario.seed, "dataset terrain", number);
  plan.seed = static_cast<std::int64_t>(random.bits() >> 11U);
  const Vec2& rockiness = scenario.dataset.rockiness;
  const double share = spread(scenario.seed, "dataset rocks", number, std::numbers::phi);
  terrain::Settings ground = scenario.terrain;
  ground.rock_scale = std::min(terrain::kRockScales.high,
                               ground.rock_scale * rockiness[0] * std::pow(rockiness[1] / rockiness[0], share));
  plan.terrain = std::make_shared<terrain::Terrain>(ground, plan.seed);
  return plan;
}

// The map is cut across its longer side, with the part for validation at the upper end.
Box2 area_of_split(const Box2& map_m, double val_share, bool validation) {
  Box2 area_m = terrain::widened(map_m, -std::min(kEdgeMargin_m, map_m.sizes().minCoeff() / 4));
  if (val_share == 0 || val_share == 1) return area_m;
  const int axis = area_m.sizes().x() >= area_m.sizes().y() ? 0 : 1;
  const double gap_m = std::min(kSplitGap_m, area_m.sizes()[axis] / 4), usable_m = area_m.sizes()[axis] - gap_m;
  if (validation) {
    area_m.min()[axis] = area_m.max()[axis] - val_share * usable_m;
  } else {
    area_m.max()[axis] = area_m.min()[axis] + (1 - val_share) * usable_m;
  }
  return area_m;
}

// The steepest rise over run round a place; infinite in a hole of the map.
double steepness_at(const terrain::Terrain& terrain, const Vec2& place_m, double cell_m) {
  const autonomy::Survey survey = autonomy::prior_survey(terrain, {place_m - Vec2::Constant(2 * cell_m), cell_m, 5, 5});
  if (std::ranges::count(survey.ground.validity, terrain::Validity::kNoGo) > 0) return HUGE_VAL;
  double steepest = 0;
  for (int node = 0; node < 9; ++node)
    steepest = std::max(steepest, survey.gradient(1 + node % 3, 1 + node / 3, 1).norm());
  return steepest;
}

// The first draw that is gentle, or else the gentlest.
Vec2 draw_centre(const terrain::Terrain& terrain, const autonomy::Mobility& mobility,
                 const scenario::Scenario& scenario, int number) {
  const bool validation = is_for_validation(number, scenario.dataset.val_share);
  const Box2 area_m = area_of_split(terrain.bounds(), scenario.dataset.val_share, validation);
  const double cell_m = std::min(kPlaceReach * mobility.half_body_m / 2, terrain.bounds().sizes().minCoeff() / 10);
  core::RandomStream random(scenario.seed, "dataset place", number);
  Vec2 best_m = area_m.center();
  double least = HUGE_VAL;
  for (int draw = 0; draw < kMostPlaceDraws && least > std::tan(kGentleShare * mobility.max_slope_rad); ++draw) {
    const Vec2 place_m = area_m.min() + area_m.sizes().cwiseProduct(Vec2{random.uniform(), random.uniform()});
    if (const double steepness = steepness_at(terrain, place_m, cell_m); steepness < least)
      std::tie(least, best_m) = std::pair(steepness, place_m);
  }
  if (std::isfinite(least)) return best_m;
  throw core::InputError(
      "the part of the map for {}, from [{:.0f}, {:.0f}] to [{:.0f}, {:.0f}], has hardly any ground; open another with "
      "terrain.centre_lat_lon_deg and terrain.window_m, or change dataset.val_share",
      validation ? "validation" : "training", area_m.min().x(), area_m.min().y(), area_m.max().x(), area_m.max().y());
}

sensors::Plan sensors_of_place(const scenario::Setup& setup, const drive::Plan& drive, const Vec2& centre_m) {
  sensors::Plan plan = setup.sensors;
  plan.terrain = drive.terrain;
  plan.seed = drive.seed;
  const Box2 focus_m = core::box_around(centre_m, kLightFocus_m).intersection(drive.terrain->bounds());
  plan.lighting = std::make_shared<light::Lighting>(drive.terrain, setup.sensors.lighting->sky(), focus_m);
  return plan;
}

}  // namespace

bool is_for_validation(int place, double val_share) {
  const auto among_first = [&](int places) {
    return std::floor(places * val_share + std::clamp(1 - 2 * val_share, 0.0, 1 - 1e-6) + 1e-9);
  };
  return among_first(place + 1) > among_first(place);
}

Place::Place(const scenario::Setup& setup, int number)
    : setup_(setup),
      number_(number),
      mobility_(setup.plan.mobility(0)),
      drive_(plan_of_place(setup, number)),
      centre_m_(draw_centre(*drive_.terrain, mobility_, setup.scenario, number)),
      room_(autonomy::Chart(*drive_.terrain, mobility_)
                .cost_map(core::box_around(centre_m_, 3 * kPlaceReach * mobility_.half_body_m), mobility_.cell_m(),
                          mobility_)),
      sensors_(sensors_of_place(setup, drive_, centre_m_)),
      simulation_(drive_, {}, {.settle = false}),
      blank_(simulation_.snapshot()),
      suite_(sensors_) {}

// The first draw that is clear of hazards for `length_m` ahead, or else the nearest to that.
drive::Stand Place::roomy_stand(double length_m, const std::function<drive::Stand()>& draw) const {
  drive::Stand best;
  double most_room_m = -HUGE_VAL;
  const int steps = static_cast<int>(std::ceil(length_m / mobility_.cell_m()));
  for (int draws = 0; draws < kMostStandDraws && most_room_m < 0; ++draws) {
    const drive::Stand stand = draw();
    const Vec2 heading = core::direction_of(stand.heading_rad);
    double room_m = HUGE_VAL;
    for (int step = 0; step <= steps; ++step) {
      const Vec2 place_m = stand.place_m + step * mobility_.cell_m() * heading;
      room_m = std::min(room_m, room_.body_room_m(mobility_, place_m, heading));
    }
    if (room_m > most_room_m) std::tie(most_room_m, best) = std::pair(room_m, stand);
  }
  return best;
}

void Place::drive_from(const drive::Stand& stand, const cmd::Drive& command, double duration_s) {
  simulation_.put_down(stand, drive_.soils.front());
  const messages::Command renewed = command;
  const messages::Tick end = simulation_.tick() + messages::tick_at(duration_s);
  while (simulation_.tick() < end && simulation_.ready() && simulation_.fault().empty())
    simulation_.step({&renewed, 1});
}

// The rover really drives there, which gives its tracks, the lean of its body and its blur.
bool Place::try_pose(core::RandomStream& random, bool with_tracks) {
  simulation_.restore(blank_);
  const double half_m = mobility_.half_body_m;
  const auto steer = [&] { return random.uniform(-kMostSteer, kMostSteer); };
  const auto turn_rad = [&] { return random.uniform(-core::kPi, core::kPi); };
  std::function<drive::Stand()> draw = [&] {
    const Vec2 aside{random.uniform(-1, 1), random.uniform(-1, 1)};
    return drive::Stand{centre_m_ + kPlaceReach * half_m * aside, turn_rad()};
  };
  if (with_tracks) {
    const double speed_m_s = std::min(kTrackSpeed_m_s, mobility_.cruise_m_s);
    const drive::Stand start = roomy_stand(kTrackLength * half_m, draw);
    drive_from(start, {speed_m_s, steer()}, std::min(kLongestTrack_s, kTrackLength * half_m / speed_m_s));
    const messages::Command stop = cmd::Drive{};
    simulation_.step({&stop, 1});
    draw = [&, middle_m = Vec2((start.place_m + state().pose.position_m.head<2>()) / 2)] {
      const double towards_rad = turn_rad(), distance_m = half_m * random.uniform(kNearestTrack, kFurthestTrack);
      return drive::Stand{middle_m - distance_m * core::direction_of(towards_rad),
                          towards_rad + random.uniform(-kTrackBearing_rad, kTrackBearing_rad)};
    };
  }
  const double share = std::max(0.0, (random.uniform() - kStandingShare) / (1 - kStandingShare));
  const double speed_m_s = share * mobility_.cruise_m_s;
  const drive::Stand start = roomy_stand(speed_m_s * kRunUp_s, draw);
  drive_from(start, {speed_m_s, steer()}, kRunUp_s);
  return simulation_.fault().empty() && state().outcome != messages::Outcome::kRollover && !state().airborne;
}

// Low Suns are drawn more often, since a picture changes most with those.
messages::Conditions Place::draw_sun(int frame) const {
  const scenario::Scenario& scenario = setup_.scenario;
  if (scenario.sensors.sky.sun_azimuth_elevation_deg) return {};
  const double latitude_deg = std::abs(sensors_.lighting->sky().site_lat_lon_deg().x());
  const double noon_deg = std::min(90.0, 90 - latitude_deg + kSolarDeclination_deg);
  const Vec2 range_deg = settings().sun_elevation_deg.value_or(Vec2(std::min(kLowestSun_deg, noon_deg / 3), noon_deg));
  const double by_day = spread(scenario.seed, "dataset sun", frame, std::numbers::phi) - settings().night_share;
  const double elevation_deg =
      by_day < 0 ? kNightSun_deg
                 : std::lerp(range_deg[0], range_deg[1], core::square(by_day / (1 - settings().night_share)));
  return {.sun_set = true,
          .sun_elevation_rad = core::radians(elevation_deg),
          .sun_azimuth_rad = core::RandomStream(scenario.seed, "dataset azimuth", frame).uniform(0, 2 * core::kPi)};
}

core::Json Place::stage(int frame) {
  const std::int64_t seed = setup_.scenario.seed;
  const bool with_tracks =
      drive_.ruts && spread(seed, "dataset tracks", frame, std::numbers::sqrt2) < settings().tracks_share;
  core::RandomStream random(seed, "dataset pose", frame);
  for (int poses = 1; !try_pose(random, with_tracks); ++poses) {
    if (poses < kMostPoses) continue;
    throw core::InputError("the rover cannot stand near [{:.0f}, {:.0f}], for frame {}: {}; choose gentler ground",
                           centre_m_.x(), centre_m_.y(), frame,
                           simulation_.fault().empty() ? "it tips or falls" : simulation_.fault());
  }

  // The tick keys the noise. It is too short a time for the sky to move far.
  const messages::Tick tick = frame;
  messages::VehicleState posed = state();
  posed.conditions = draw_sun(frame);
  const light::Lighting& lighting = *sensors_.lighting;
  const sky::Disc sun = lighting.sky().sun(messages::time_at(tick), posed.conditions);
  const double sunlight =
      lighting.relief().share_in_view(sun, posed.pose.position_m.head<2>(), mobility_.base_height_m);
  posed.console.headlights = posed.console.headlights || sunlight < drive::kLampsBelowSunlight;
  suite_.forget();
  suite_.observe(tick, 0, posed);
  if (simulation_.ruts() != nullptr) suite_.observe(*simulation_.ruts());

  const Vec2 sun_deg = lighting.sky().azimuth_elevation_deg(sun.direction);
  return {{"frame", frame},
          {"place", number_},
          {"split", is_for_validation(number_, settings().val_share) ? "val" : "train"},
          {"terrain_seed", drive_.seed},
          {"rock_scale", drive_.terrain->rock_scale()},
          {"sun_azimuth_deg", sun_deg.x()},
          {"sun_elevation_deg", sun_deg.y()},
          {"sun_direction", core::json_array(sun.direction)},
          {"lamps", posed.console.headlights},
          {"tracks", with_tracks},
          {"rover_position_m", core::json_array(posed.pose.position_m)},
          {"rover_orientation", core::json_array(posed.pose.orientation.coeffs())},
          {"speed_m_s", posed.velocity_B_m_s.norm()}};
}

}  // namespace hadley::dataset
