#include <fmt/ranges.h>

#include "support/errors.hpp"
#include "traces/logs.hpp"

namespace hadley::traces {
namespace {

using test::refuses;

// A vehicle that rolls to and fro, with its rate in `unit`.
Logger rolling(double amplitude_deg, double rad_s, double gravity_m_s2, double unit) {
  return [=](double time_s) {
    const double amplitude_rad = core::radians(amplitude_deg), roll_rad = amplitude_rad * std::sin(rad_s * time_s);
    return Sensation(0, gravity_m_s2 * std::sin(roll_rad), gravity_m_s2 * std::cos(roll_rad),
                     amplitude_rad * rad_s * std::cos(rad_s * time_s) / unit, 0, 0);
  };
}

Logger steady(const Sensation& sample) {
  return [=](double) { return sample; };
}

Sensation ramp(double time_s) { return {time_s / 10, 0, 9.81, 0, 0, 0.1}; }

// A table of `ramp`, whose row for each step has the stamp and the sample of these times.
std::string stamped(const std::function<std::pair<double, double>(int step)>& stamp_and_time_s) {
  std::string text = "time_s,ax,ay,az\n";
  for (int step = 0; step <= 1000; ++step) {
    const auto [stamp_s, time_s] = stamp_and_time_s(step);
    text += fmt::format("{},{},0,9.81\n", stamp_s, ramp(time_s).x());
  }
  return text;
}

TEST_F(TraceFile, TheRidesOwnTiltTellsSlowDegreesFromRadians) {
  for (const double gravity_m_s2 : {1.62, 9.81}) {
    for (const auto& [amplitude_deg, rad_s] : {std::pair(0.1, 1.0), {1.0, 0.5}, {4.0, 0.2}, {10.0, 2.0}}) {
      for (const double unit : {1.0, core::radians(1)}) {
        const cueing::Trace trace = read(table_of(rolling(amplitude_deg, rad_s, gravity_m_s2, unit)));
        EXPECT_NEAR(sensed_at(trace, 0)[3], core::radians(amplitude_deg) * rad_s, 1e-5) << unit;
      }
    }
  }
}

TEST_F(TraceFile, RatesThatTheForceBeliesNeedTheirUnit) {
  const Logger level = [](double time_s) { return Sensation(std::sin(time_s), 0, 1.62, 0.5 * std::sin(time_s), 0, 0); };
  EXPECT_THAT([&] { read(table_of(level)); }, refuses("unit of wx and wy is unclear", "deg/s"));
  EXPECT_NEAR(sensed_at(read(table_of(level, "t,ax,ay,az,wx_rad_s,wy_rad_s,wz_rad_s")), 1)[3], 0.42, 1e-3);
}

TEST_F(TraceFile, AForceWithNoUnitIsInSiUnlessItsWeightIsNot) {
  const auto weight_m_s2 = [&](double written, const char* header = "t,ax,ay,az,wx,wy,wz") {
    return sensed_at(read(table_of(steady({0, 0, written, 0, 0, 0}), header)), 1).z();
  };
  EXPECT_NEAR(weight_m_s2(1.6), 1.6, 1e-9);
  EXPECT_NEAR(weight_m_s2(1, "t,ax (m/s2),ay (m/s2),az (m/s2),wx,wy,wz"), 1, 1e-9);
  EXPECT_THAT(warnings(), testing::IsEmpty());
  EXPECT_NEAR(weight_m_s2(1), 9.80665, 1e-9);
  EXPECT_THAT(warnings(), warned("to be in g"));
  for (const double written : {0.165, 3.7, 32.2, 1024.0})
    EXPECT_THAT([&] { weight_m_s2(written); }, refuses("unit of az is unclear"));
}

TEST_F(TraceFile, ASensorFarFromLevelIsTurnedByItsMeanForce) {
  for (const double gravity_m_s2 : {1.62, 9.81}) {
    const Logger ride = [&](double time_s) {
      return Sensation(0.3 * std::sin(core::kPi * time_s), 0, gravity_m_s2, 0, 0, 0.1);
    };
    for (const Vec3& mount_deg : {Vec3(80, 0, 0), Vec3(0, -35, 0), Vec3(180, 0, 0), Vec3(0, 90, 0), Vec3(-120, 0, 0)}) {
      const core::WarningScope scope;
      const Mat3 to_sensor = core::rotation_of(core::radians(1) * mount_deg).transpose();
      const cueing::Trace trace = read(table_of([&](double time_s) { return turned(to_sensor, ride(time_s)); }));
      EXPECT_LT((sensed_at(trace, 2.5) - ride(2.5)).norm(), 1e-3) << mount_deg.transpose();
      EXPECT_THAT(warnings().back(),
                  testing::HasSubstr(fmt::format("--mount={}", fmt::join(mount_deg.begin(), mount_deg.end(), ","))));
    }
  }
}

TEST_F(TraceFile, AGivenMountIsFinal) {
  const Sensation ride(0.3, -0.2, 9.81, 0, 0, 0.1);
  for (const auto& mount_deg : {std::array{10.0, 0.0, 0.0}, {90, 0, -90}, {20, 60, 135}}) {
    const Mat3 to_sensor = core::rotation_of(core::radians(1) * Vec3(mount_deg.data())).transpose();
    EXPECT_TRUE(
        sensed_at(read(table_of(steady(turned(to_sensor, ride))), {.mount_deg = mount_deg}), 5).isApprox(ride, 1e-9));
  }
  EXPECT_THAT([&] { read(table_of(steady(ride)), {.mount_deg = {{180, 0, 0}}}); }, refuses("+g at rest", "--mount"));
}

TEST_F(TraceFile, ASteadyPushOrASlopeIsNoMount) {
  for (const Sensation& ride : {Sensation(0, 7, 9.81, 0, 0, 0), Sensation(2, 0, 1.62, 0, 0, 0),
                                Sensation(1.62 * std::sin(0.5), 0, 1.62 * std::cos(0.5), 0, 0, 0),
                                Sensation(0, 9.81 * std::sin(0.5), 9.81 * std::cos(0.5), 0, 0, 0)}) {
    EXPECT_TRUE(sensed_at(read(table_of(steady(ride))), 5).isApprox(ride, 1e-9));
  }
}

TEST_F(TraceFile, AForceWithoutGravityNeedsItsMount) {
  // Its mean is the Moon's weight, along x.
  const std::string text = table_of(steady({1.62, 0, 0, 0, 0, 0}),
                                    "Time (s),Linear Acceleration x (m/s^2),Linear Acceleration y (m/s^2),Linear "
                                    "Acceleration z (m/s^2),wx,wy,wz");
  EXPECT_THAT([&] { read(text); }, refuses("gravity has been taken out", "--mount"));
  EXPECT_TRUE(
      sensed_at(read(text, {.mount_deg = {{0, 0, 90}}}), 5).isApprox(Sensation(0, 1.62, 9.80665, 0, 0, 0), 1e-9));
}

TEST_F(TraceFile, ColumnsByOtherNamesAreAskedFor) {
  const std::string text = table_of(ramp, "clock,Surge [g],sway_g,Heave,roll_rate,pitch_rate,yaw_rate");
  EXPECT_THAT([&] { read(text); }, refuses("no header", "--columns"));
  std::vector<std::string> columns{"ax=Surge [g]", "ay=sway_g", "az_m_s2=heave"};
  EXPECT_THAT([&] { read(text, {.columns = columns}); }, refuses("no column time_s", "--rate-hz"));
  columns.emplace_back("time=clock");
  EXPECT_THAT([&] { read(text, {.columns = columns}); }, refuses("roll_rate", "seems to be a body rate"));
  columns.insert(columns.end(), {"wx=roll_rate", "wy=pitch_rate", "wz=yaw_rate"});
  const Request request{.columns = columns, .mount_deg = {{0, 0, 0}}};
  EXPECT_TRUE(sensed_at(read(text, request), 1).isApprox(Sensation(0.980665, 0, 9.81, 0, 0, 0.1), 1e-9));
  EXPECT_NEAR(sensed_at(read(table_of(ramp), {.columns = {"ax=ay", "ay=ax"}}), 1).y(), 0.1, 1e-9);
  EXPECT_NEAR(sensed_at(read(table_of(ramp, "n,ax,ay,az,wx,wy,wz"), {.rate_hz = 100}), 1).x(), 0.2, 1e-9);
  EXPECT_THAT([&] { read(table_of(ramp, "t,ax,ay,az,t,speed,lap")); }, refuses("two columns of time"));
  EXPECT_THAT([&] { read(table_of(ramp, "t,ax,ay,az,p (deg/s),q (deg/s),r (deg/s)")); },
              refuses("seems to be a body rate"));
  EXPECT_THAT([&] { read(table_of(ramp), {.columns = {"surge=ax"}}); }, refuses("--columns surge=ax"));
  EXPECT_EQ(sensed_at(read(table_of(ramp, "t,ax,ay,az,speed,lap,gear")), 1)[5], 0);
}

TEST_F(TraceFile, AShortGapIsBridgedButNotMuchOfTheRide) {
  const auto without = [&](double gap_s, double each_s) {
    return read(table_of([=](double time_s) {
      const double since_s = std::fmod(time_s, each_s);
      return since_s > 1 && since_s < 1 + gap_s ? Sensation::Constant(NAN).eval() : ramp(time_s);
    }));
  };
  EXPECT_NEAR(sensed_at(without(2, 30), 2).x(), 0.2, 1e-9);
  EXPECT_THAT([&] { without(8, 30); }, refuses("gaps", "8 s after 1 s"));
  EXPECT_THAT([&] { without(2, 4); }, refuses("gaps", "over a quarter"));
}

TEST_F(TraceFile, ALoggersFaultsLeaveTheRideAsItWas) {
  const auto with_stamp = [](int wrong_step, double stamp_s) {
    return stamped(
        [=](int step) { return std::pair(step == wrong_step ? stamp_s : 1.7e9 + step / 50.0, step / 50.0); });
  };
  const auto changed = [](const std::string& from, const std::string& to) {
    std::string text = table_of(ramp);
    return text.replace(text.find(from), from.size(), to);
  };
  const std::vector<std::pair<std::string, const char*>> faults{
      {with_stamp(100, 1.7e9 + 1.979), ":102: the time goes back"},
      {with_stamp(100, 0), "out of order"},
      {with_stamp(100, 2e9), "out of order"},
      {with_stamp(1000, 2e9), "at its ends"},
      {stamped([](int step) { return std::pair((step ^ 1) / 50.0, (step ^ 1) / 50.0); }), "sorted"},
      {stamped([](int step) { return std::pair(20 - step / 50.0, 20 - step / 50.0); }), "sorted"},
      {stamped([](int step) { return std::pair((step - step % 4) / 50.0, step / 50.0); }), "spread evenly"},
      {changed("\n2,0.2,", "\n2,,"), ":102: a cell is empty"},
      {changed("\n2,0.2,", "\n,0.2,"), ":102: a cell is empty"},
      {changed("wz\n", "wz\ns,m/s^2,m/s^2,m/s^2,rad/s,rad/s,rad/s\n"), ":2: the row is read as the columns' units"}};
  for (const auto& [text, warning] : faults) {
    const core::WarningScope scope;
    const cueing::Trace trace = read(text);
    for (const double time_s : {1.98, 2.0, 2.02, 15.0})
      EXPECT_NEAR(sensed_at(trace, time_s).x(), time_s / 10, 1e-6) << warning;
    EXPECT_THAT(warnings(), warned(warning));
  }
  const std::string reset = stamped([](int step) { return std::pair(step % 600 / 50.0, step / 50.0); });
  EXPECT_THAT([&] { read(reset); }, refuses(":602:", "clock was reset"));
  EXPECT_THAT([&] { read(changed("wz\n", "wz\nms,g,g,g\n")); }, refuses(":2:", "not the unit in the heading time_s"));
}

TEST_F(TraceFile, TimesMayBeDatesOrTheTimeOfDay) {
  const auto surge_after_1_s = [&](const auto& stamp) {
    std::string text = "timestamp,ax,ay,az\n";
    for (std::int64_t step = 0; step < 99; ++step)
      text += fmt::format("{},{},0,9.81\n", stamp(20 * step), step / 500.0);
    return sensed_at(read(text), 1).x();
  };
  for (const std::int64_t parts : {1, 1000, 1'000'000}) {
    EXPECT_NEAR(surge_after_1_s([&](std::int64_t ms) { return (1'700'000'000'000 + ms) * parts; }), 0.1, 1e-6);
  }
  const auto over_midnight = [](std::int64_t ms) {
    return fmt::format("2025-03-0{}.{:03}Z", ms < 1000 ? "1T23:59:59" : "2T00:00:00", ms % 1000);
  };
  EXPECT_NEAR(surge_after_1_s(over_midnight), 0.1, 1e-6);
  EXPECT_THAT([&] { surge_after_1_s([](std::int64_t ms) { return ms; }); },
              refuses("time is unclear", "time_ms=timestamp"));
}

}  // namespace
}  // namespace hadley::traces
