#include "soil/granular.hpp"

#include <cmath>

#include "soil/granular_soil.hpp"
#include "soil/steady.hpp"
#include "support/draw.hpp"

namespace hadley::soil {
namespace {

using core::kEarthGravity_m_s2;
using core::kMoonGravity_m_s2;
using test::draw;

// A wheel and soil anywhere in, and somewhat beyond, the range that was checked.
struct AnyWheel {
  Soil soil = granular_soil(draw(1200, 1900), draw(27, 44));
  Site site{draw(0.5, 10)};
  double radius_m = draw(0.04, 0.6);
  Wheel wheel{radius_m, radius_m* draw(0.4, 1.2), radius_m* std::max(0.0, draw(-0.1, 0.2)), *rc::gen::inRange(0, 40)};
  double load_n = draw(0.5, 4) * soil.density_kg_m3 * site.gravity_m_s2 * wheel.width_m * radius_m * radius_m;

  SteadyWheel at(const Travel& travel) const { return settle_wheel(soil, wheel, load_n, travel, site); }
};

// One wheel with its share of a rover's mass, turning at a set rate.
struct LoneWheel {
  Soil soil = load_soil("lunar");
  Wheel wheel;
  WheelMass mass;
  double slope_rad = 0;
  bool held = false;  // so that it cannot travel
  WheelMotion motion;
  Working working;
  SeriesSpring spring;
  WheelLoad load;
  double travelled_m = 0;

  void run(double seconds, double spin_rad_s) {
    constexpr double kStep = 1e-3;
    motion.spin_rad_s = spin_rad_s;
    for (int i = 0; i < seconds / kStep; ++i) {
      const Site site{kMoonGravity_m_s2, std::tan(std::abs(slope_rad))};
      load = granular_contact(soil, site, wheel, mass, spring.share(wheel, motion), kStep, working);
      load = spring.transmit(load, wheel, mass, motion, kStep);
      if (!held) motion.vx_C_m_s += (load.fx_C_n / mass.carried_kg - kMoonGravity_m_s2 * std::sin(slope_rad)) * kStep;
      motion.vz_C_m_s += (load.fz_C_n / mass.carried_kg - kMoonGravity_m_s2 * std::cos(slope_rad)) * kStep;
      motion.sinkage_m -= motion.vz_C_m_s * kStep;
      travelled_m += motion.vx_C_m_s * kStep;
    }
  }
};

TEST(Granular, ARimThatRollsWithoutFrictionMeetsBekkersClosedForm) {
  // Under a pressure k z, a shallow wheel bears 2/3 k b z sqrt(2 r z), and its resistance is k b z^2 / 2.
  GranularConstants slippery = kCalibrated;
  slippery.rim_friction = slippery.rear = 0;
  slippery.grazing = 1;
  Soil soil = load_soil("lunar");
  soil.constants = &slippery;
  const double stiffness = granular_modulus_pa_m(soil, {}, kMoonGravity_m_s2) * 0.23, sinkage_m = 0.002;
  const WheelLoad load =
      steady_granular_load(soil, {}, {}, {.sinkage_m = sinkage_m, .vx_C_m_s = 0.41, .spin_rad_s = 1});
  EXPECT_NEAR(load.fz_C_n / (2.0 / 3 * stiffness * sinkage_m * std::sqrt(2 * 0.41 * sinkage_m)), 1, 0.002);
  EXPECT_NEAR(-load.fx_C_n / (stiffness * sinkage_m * sinkage_m / 2), 1, 1e-6);
}

RC_GTEST_PROP(Granular, AtEqualMassGravityChangesNeitherSinkageNorTheShareThatIsPulled, ()) {
  const AnyWheel any;
  const Travel travel = travel_at(draw(-0.5, 0.9), draw(0, 0.5));
  const double mass_kg = any.load_n / any.site.gravity_m_s2;
  const SteadyWheel earth =
      settle_wheel(any.soil, any.wheel, mass_kg * kEarthGravity_m_s2, travel, {kEarthGravity_m_s2});
  const SteadyWheel moon = settle_wheel(any.soil, any.wheel, mass_kg * kMoonGravity_m_s2, travel);
  RC_ASSERT(std::abs(moon.sinkage_m / earth.sinkage_m - 1) < 1e-4);
  RC_ASSERT(std::abs(moon.drawbar_pull_n / kMoonGravity_m_s2 - earth.drawbar_pull_n / kEarthGravity_m_s2) <
            1e-4 * mass_kg);
}

RC_GTEST_PROP(Granular, AtEqualLoadTheEarthOverratesThePull, ()) {
  AnyWheel any;
  const Travel travel = travel_at(draw(0.1, 0.6));
  const double pull_n = any.at(travel).drawbar_pull_n;
  any.site.gravity_m_s2 *= kEarthGravity_m_s2 / kMoonGravity_m_s2;
  RC_ASSERT(any.at(travel).drawbar_pull_n > pull_n);
}

RC_GTEST_PROP(Granular, NoSteadyWheelGivesOutMoreWorkThanItTakesIn, ()) {
  AnyWheel any;
  any.soil.cohesion_pa = std::max(0.0, draw(-1000, 1000));
  any.site.gradient = draw(0, 0.7);
  if (*rc::gen::arbitrary<bool>()) any.wheel.carcass = {any.load_n / (any.radius_m * draw(0.01, 0.3))};
  const Travel travel = travel_at(draw(-1, 1), std::max(0.0, draw(-1, 1.5)));
  const SteadyWheel steady =
      settle_wheel(any.soil, any.wheel, any.load_n, travel, any.site, any.radius_m * std::max(0.0, draw(-0.2, 0.2)));
  RC_ASSERT(steady.drawbar_pull_n * travel.vx_C_m_s - steady.side_force_n * travel.vy_C_m_s <
            steady.torque_n_m * travel.rim_m_s / rolling_radius_m(any.wheel));
}

RC_GTEST_PROP(Granular, TheTickSettlesOnTheSteadySolutionEitherWay, ()) {
  const AnyWheel any;
  const Travel travel = travel_at(draw(-0.5, 0.9), draw(0, 0.4));
  const SteadyWheel steady = any.at(travel);
  const double ahead = *rc::gen::element(1, -1), speed_m_s = 8 * any.radius_m;
  const WheelMotion motion{.sinkage_m = steady.sinkage_m,
                           .vx_C_m_s = ahead * speed_m_s * travel.vx_C_m_s,
                           .vy_C_m_s = speed_m_s * travel.vy_C_m_s,
                           .spin_rad_s = ahead * speed_m_s * travel.rim_m_s / rolling_radius_m(any.wheel)};
  Working working;
  WheelLoad load;
  for (int i = 0; i < 3000; ++i) load = granular_contact(any.soil, any.site, any.wheel, {}, motion, 1e-3, working);
  RC_ASSERT(std::abs(load.fz_C_n + steady.unborne_n - any.load_n) < 1e-3 * any.load_n);
  RC_ASSERT(std::abs(load.fx_C_n - ahead * steady.drawbar_pull_n) < 1e-3 * any.load_n);
  RC_ASSERT(std::abs(load.fy_C_n + steady.side_force_n) < 1e-3 * any.load_n);
}

TEST(Granular, ASpinningWheelDigsInStaysThereAndClimbsOut) {
  LoneWheel lone{.wheel = {0.41, 0.23, 0.01}, .held = true};
  lone.run(5, 0);
  const double parked_m = lone.motion.sinkage_m;
  lone.run(10, 2);
  const double dug_m = lone.motion.sinkage_m;
  EXPECT_GT(dug_m, 2.5 * parked_m);
  lone.run(10, 0);
  EXPECT_NEAR(lone.motion.sinkage_m, dug_m, 1e-3);
  lone.held = false;
  lone.run(30, 2);
  EXPECT_LT(lone.motion.sinkage_m, 1.2 * parked_m);
}

TEST(Granular, DownhillAWheelSkidsToHoldBack) {
  LoneWheel lone{.slope_rad = core::radians(-15)};
  lone.run(40, 1);
  EXPECT_LT(slip_ratio(lone.wheel, lone.motion), -0.02);
  EXPECT_GT(lone.load.torque_y_C_n_m, 0);
  EXPECT_NEAR(lone.load.fx_C_n / lone.load.fz_C_n, std::tan(lone.slope_rad), 1e-3);
}

TEST(Granular, CohesionHelpsMostWhereGravityIsLow) {
  const auto gain = [](double gravity_m_s2) {
    const auto pull_n = [&](double cohesion_pa) {
      return steady_wheel(granular_soil(1500, 35, cohesion_pa), {0.2, 0.15, 0.01}, 20 * gravity_m_s2, 0.3, 0,
                          {gravity_m_s2})
          ->drawbar_pull_n;
    };
    return pull_n(300) / pull_n(0);
  };
  EXPECT_GT(gain(kEarthGravity_m_s2), 1);
  EXPECT_GT(gain(kMoonGravity_m_s2), gain(kEarthGravity_m_s2));
}

TEST(Granular, ASmoothRimGripsNoBetterThanItsOwnFriction) {
  const Soil firm = granular_soil(1700, 44);
  const SteadyWheel smooth = *steady_wheel(firm, {}, 50, 0.6);
  EXPECT_NEAR(smooth.torque_n_m / (50 * 0.41), kCalibrated.rim_friction, 0.05);
  EXPECT_GT(steady_wheel(firm, {0.41, 0.23, 0.03}, 50, 0.6)->drawbar_pull_n, 1.5 * smooth.drawbar_pull_n);
}

TEST(FlexibleWheel, DeflectsByItsLoadOverItsStiffnessInSeriesWithTheSoil) {
  LoneWheel lone{.wheel = {.carcass = Carcass{.stiffness_n_m = 8000, .damping_n_s_m = 1000}}};
  lone.run(40, 2);
  const double load_n = 175 * kMoonGravity_m_s2;
  EXPECT_NEAR(lone.motion.sinkage_m - lone.spring.sinkage_m(), load_n / 8000, 1e-5);
  const SteadyWheel steady = *steady_wheel(lone.soil, lone.wheel, load_n, slip_ratio(lone.wheel, lone.motion));
  EXPECT_NEAR(lone.spring.sinkage_m(), steady.sinkage_m, 1e-5);
  EXPECT_NEAR(steady.drawbar_pull_n, 0, 0.01);
}

TEST(FlexibleWheel, SinksLessAndPullsMoreTheSofterItIsOnEitherModel) {
  for (const char* name : {"lunar", "lunar-sourcebook"}) {
    const auto on = [&](double stiffness_n_m) {
      return *steady_wheel(load_soil(name), {.carcass = Carcass{stiffness_n_m, {}, 0}}, 283, 0.2);
    };
    const SteadyWheel rigid = *steady_wheel(load_soil(name), {}, 283, 0.2);
    EXPECT_NEAR(on(1e12).sinkage_m, rigid.sinkage_m, 1e-5) << name;
    EXPECT_NEAR(on(1e12).drawbar_pull_n, rigid.drawbar_pull_n, 0.05) << name;
    EXPECT_LT(on(6000).sinkage_m, on(20'000).sinkage_m) << name;
    EXPECT_GT(on(6000).drawbar_pull_n, on(20'000).drawbar_pull_n) << name;
  }
}

TEST(Grousers, HaveABestHeightOnTheLevel) {
  // Work for each metre, to tow a tenth of the load and to roll free.
  for (const double towed_n : {0, 6}) {
    std::vector<double> works_j_m;
    for (int mm = 0; mm <= 40; mm += 2) {
      const Wheel wheel{0.2, 0.15, mm / 1000.0, 24};
      double low = -0.2, high = 0.6;
      for (int halving = 0; halving < 30; ++halving) {
        const double slip = (low + high) / 2;
        (steady_wheel(load_soil("lunar"), wheel, 60, slip)->drawbar_pull_n < towed_n ? low : high) = slip;
      }
      const Travel travel = travel_at(low);
      works_j_m.push_back(steady_wheel(load_soil("lunar"), wheel, 60, low)->torque_n_m / rolling_radius_m(wheel) *
                          travel.rim_m_s / travel.vx_C_m_s);
    }
    const double best_j_m = std::ranges::min(works_j_m);
    EXPECT_LT(best_j_m, 0.99 * works_j_m.front()) << towed_n;
    EXPECT_LT(best_j_m, 0.99 * works_j_m.back()) << towed_n;
  }
}

}  // namespace
}  // namespace hadley::soil
