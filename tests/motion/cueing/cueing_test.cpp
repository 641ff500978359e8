#include "cueing/cueing.hpp"

#include <complex>
#include <limits>

#include <gtest/gtest.h>

#include "core/random.hpp"
#include "cueing/planner.hpp"
#include "cueing/rides.hpp"
#include "cueing/sizing.hpp"
#include "rig/guard.hpp"
#include "support/rigs.hpp"

namespace hadley::cueing {
namespace {

using enum AlgorithmKind;

Settings settings_in(const std::string& toml) {
  core::Document document = core::Document::parse(toml, "settings");
  return core::read<Settings>(document);
}

TEST(Manoeuvre, KeepsTheOuterKeysThatItsTableLeavesOut) {
  const Tuning tuning =
      settings_in("washout.tilt_limit_deg = 5\n[[manoeuvres]]\nwashout.tilt_rad_s = 2").tunings().back();
  EXPECT_EQ(tuning.washout.tilt_rad_s, 2);
  EXPECT_DOUBLE_EQ(tuning.washout.tilt_limit_rad, core::radians(5));
}

TEST(Manoeuvre, IsWrittenWithAllThatItGivesAndNoMore) {
  const Settings given = settings_in("[[manoeuvres]]\nalgorithm = 'washout'\nfollow = 'force'\nwashout.tilt_rad_s = 2");
  const Manoeuvre written = settings_in(core::to_toml(given)).manoeuvres.at(0);
  EXPECT_EQ(written.algorithm, kWashout);
  EXPECT_EQ(written.follow, Follow::kForce);
  EXPECT_EQ(written.washout.value().tilt_rad_s, 2);
  EXPECT_FALSE(written.predictive);
}

TEST(Head, FeelsTheSwingAndTheSpinOfItsLever) {
  Head head({0, 0.3, 1.2});
  head.step({.angular_rate_B_rad_s = {0, 0.499, 0}});
  const Vec3 force_m_s2 = head.step({.angular_rate_B_rad_s = {0, 0.5, 0}}).specific_force_B_m_s2;
  EXPECT_TRUE(force_m_s2.isApprox(Vec3(1 * 1.2, 0, -0.5 * 0.5 * 1.2), 1e-9));
}

TEST(Scorer, KnowsAHalfAndAFalseCue) {
  Scorer scorer(Tuning().thresholds_rad_s);
  for (int tick = 1; tick <= 10'000; ++tick) {
    const double wave = std::cos(4 * tick * messages::kTick_s);
    // Surge at 0.4 of its size, and a sway that nobody asked for.
    scorer.add(2 * wave * Sensation::Unit(0), (1 - wave) / 16 * (rig::Pose() << 0.8, 0.6, 0, 0, 0, 0).finished());
  }
  const Score score = scorer.score();
  EXPECT_NEAR(*score.fidelity, 0.4, 0.002);
  EXPECT_NEAR(*score.error, std::hypot(0.6, 0.3), 0.002);
  EXPECT_FALSE(score.rate_error);
  EXPECT_NEAR(score.missing_cues[0], 2 / core::kPi * std::acos(0.17 / 2), 0.03);
  EXPECT_NEAR(score.false_cues[1], 2 / core::kPi * std::acos(0.17 / 0.6), 0.03);
}

TEST(Cueing, AHeldForceOfAnySizeEndsAsATiltThatWasNeverFelt) {
  for (const AlgorithmKind algorithm : {kWashout, kThreeStage}) {
    for (const double force_m_s2 : {0.5, 2.0, 8.0}) {
      rig::Pose end;
      const Trace trace =
          trace_of(50, [&](double time_s) -> Sensation { return (time_s > 1 ? force_m_s2 : 0) * Sensation::Unit(1); });
      const Trial trial = try_out(trace, test::built_in_rig(), forces_by(algorithm),
                                  [&](auto, const auto&, const auto& state) { end = rig::head_pose(state); });
      EXPECT_LT(trial.score.false_tilt, 1) << force_m_s2;
      if (force_m_s2 > 2 && algorithm == kWashout) {
        EXPECT_NEAR(core::degrees(end[3]), 15, 1e-6) << "its limit, which the rig cannot reach about the head";
      }
      if (force_m_s2 > 2) continue;
      EXPECT_LT(end.head<3>().norm(), 1e-4);
      EXPECT_NEAR(end[3], std::asin(force_m_s2 / core::kEarthGravity_m_s2), 1e-5);
    }
  }
}

TEST(ThreeStage, SaraGivesMostOfALaneChange) {
  const Trial trial = try_out(trace_of(15, lane_change), test::built_in_rig("sara"), forces_by(kThreeStage));
  EXPECT_GE(trial.score.fidelity, 0.7);
  EXPECT_LT(trial.score.false_tilt, 1);
  EXPECT_EQ(trial.limited_share, 0);
}

TEST(ThreeStage, VibrationGoesToTheShakerAndNotToTheHexapod) {
  for (const double hertz : {3.0, 5.0, 10.0, 30.0}) {
    for (const int axis : {0, 1, 2}) {
      const double omega = 2 * core::kPi * hertz, size_m = 1 / (omega * omega);
      const Trace trace = trace_of(14, [&](double time_s) -> Sensation {
        return core::smoothstep(time_s / 2) * std::sin(omega * time_s) * Sensation::Unit(axis);
      });
      // The parts at this frequency, over the last second.
      std::complex<double> shaker, leg;
      try_out(trace, test::built_in_rig("sara"), forces_by(kThreeStage),
              [&](messages::Tick tick, const auto&, const auto& state) {
                const auto wave = std::polar(tick > 13'000 ? 2e-3 / size_m : 0, omega * messages::time_at(tick));
                shaker += state.shaker[axis] * wave;
                leg += state.legs_m[0] * wave;
              });
      EXPECT_NEAR(std::abs(shaker), 1, 0.2) << hertz << " Hz, axis " << axis;
      EXPECT_LT(std::abs(leg), hertz < 5 ? 0.15 : 0.03) << hertz << " Hz, axis " << axis;
    }
  }
}

TEST(Sizing, MoreFidelityNeedsALongerSledAndNeverMoreThanTheLaneItself) {
  const Trace trace = trace_of(10, lane_change);
  const RigSize modest = size_rig(trace, 0.4), sara = size_rig(trace, 0.7);
  EXPECT_NEAR(*sara.score.fidelity, 0.705, 0.005);
  EXPECT_LT(modest.excursion.y(), sara.excursion.y());
  EXPECT_NEAR(sara.excursion.y(), 1.3, 0.5);
  EXPECT_LT(sara.speed.y(), 2 * 3.5 / 3.2);
  EXPECT_EQ(sara.excursion.x(), 0);
}

Settings every_algorithm() {
  Settings settings = forces_by(kWashout, 0);
  settings.manoeuvres = {{.algorithm = kThreeStage},
                         {.gain = 0.5, .washout = WashoutSettings{.translation_rad_s = 9}},
                         {.algorithm = kOff},
                         {.algorithm = kPredictive}};
  return settings;
}

TEST(Cueing, ChangesSettingsWithoutABump) {
  const rig::Rig rig = test::built_in_rig();
  Settings settings = every_algorithm();
  for (int index = 0; index < 4; ++index) settings.manoeuvres[index].from_s = 3.3 * (4 - index);
  InlinePlans plans(rig, nullptr);
  Cueing cueing(rig, settings, &plans);
  const Trace trace = trace_of(17, [](double time_s) -> Sensation {
    return core::smoothstep(time_s) * (0.5 + 0.3 * std::sin(3 * time_s)) * Sensation::Unit(0);
  });
  Motion head;
  for (messages::Tick tick = 0; tick < trace.ticks(); ++tick) {
    if (tick == 15'000) cueing.set_gain(0);
    const rig::Pose pose = cueing.step(trace.ride(tick), tick).head, velocity = (pose - head.pose) / messages::kTick_s;
    ASSERT_LT((velocity - head.velocity).head<3>().norm() / messages::kTick_s, 1.5) << tick;
    ASSERT_LT(std::abs(velocity[4]), 1.03 * core::radians(3.6)) << tick;
    if (tick == 9800) {
      EXPECT_LT(pose.dot(velocity), 0) << "off since 6.6 s, and on its way home";
    }
    head = {pose, velocity};
  }
  EXPECT_TRUE(cueing.wanted().isZero());
}

// A million in all.
TEST(Cueing, NoRideTakesAnyRigPastItsLimits) {
  constexpr std::array kNasty{std::numeric_limits<double>::quiet_NaN(), HUGE_VAL, 1e300, -1e12};
  const std::vector<std::string> names = core::built_in_names("rig");
  for (const std::string& name : names) {
    const rig::Rig rig = test::built_in_rig(name);
    InlinePlans plans(rig, nullptr);
    Cueing cueing(rig, every_algorithm(), &plans);
    rig::Guard guard(rig, messages::kTick_s);
    test::RigWatch watch(rig);
    core::RandomStream random(name);
    for (messages::Tick tick = 0; tick < 1'000'000 / std::ssize(names);) {
      const auto any = [&] { return Vec3(random.normal(), random.normal(), random.normal()); };
      const double size = std::pow(10, random.uniform(-1, 2)), kind = random.uniform();
      messages::Ride ride{size * any(), size / 10 * any(), any()};
      if (random.uniform() < 0.5) cueing.change_to(random.uniform() < 0.06 ? 4 : random.bits() % 4);  // plans are dear
      if (random.uniform() < 0.1) cueing.set_gain(random.uniform(0, 10));
      if (kind < 0.1) cueing.reset();
      kind < 0.05 ? guard.park() : guard.engage();
      for (int left = static_cast<int>(random.uniform(1, 1000)); left > 0; --left, ++tick) {
        messages::Ride given = ride;
        if (kind > 0.7) given.specific_force_B_m_s2 += size * any();
        if (kind > 0.95 && left % 300 == 0) given.specific_force_B_m_s2.x() = kNasty.at(random.bits() % 4);
        watch.see(guard.step(cueing.step(given, tick)));
      }
    }
    EXPECT_LT(watch.mismatch, 1e-12) << name;
    EXPECT_GT(watch.use, 0.9) << name;
    EXPECT_LE(std::max({watch.use, watch.speed, watch.acceleration}), 1) << name;
  }
}

}  // namespace
}  // namespace hadley::cueing
