// One ride, as each logger would write it.
#include <map>

#include "support/bags.hpp"
#include "support/draw.hpp"
#include "support/errors.hpp"
#include "support/zips.hpp"
#include "traces/logs.hpp"

namespace hadley::traces {
namespace {

using Files = std::map<std::string, std::string>;

constexpr double kG = core::kEarthGravity_m_s2, kLength_s = 24, kStep_s = 0.04;
constexpr std::uint64_t kEpoch_ns = 1'700'000'000'000'000'000;

// A slalom at 8 m/s, with some braking and bumps. Each motion has whole periods, so the mean force is upright.
Sensation slalom(double time_s) {
  const auto wave = [&](double periods) { return std::sin(2 * core::kPi * periods * time_s / kLength_s); };
  return {0.4 * wave(5), 8 * 0.2 * wave(3), kG + 0.5 * wave(17), 0.01 * wave(11), 0.02 * wave(13), 0.2 * wave(3)};
}

struct Moment {
  double time_s;
  Vec3 force, rate, gravity;

  std::uint64_t ns() const { return kEpoch_ns + std::llround(1e9 * time_s); }
  // When a recorder got it.
  std::uint64_t late_ns() const { return ns() + ns() / 7 % 30'000'000; }
};

std::string cells(const Vec3& vector, double unit = 1, const char* separator = ",") {
  return fmt::format("{1}{0}{2}{0}{3}", separator, vector.x() / unit, vector.y() / unit, vector.z() / unit);
}

std::string xyz(const char* pattern, const char* separator = ",") {
  const auto named = [&](char axis) { return fmt::format(fmt::runtime(pattern), axis, static_cast<char>(axis - 32)); };
  return named('x') + separator + named('y') + separator + named('z');
}

class Log {
 public:
  explicit Log(const Mat3& mount = Mat3::Identity()) : mount_(mount) {}

  std::vector<Moment> moments(double offset_s = 0) const {
    std::vector<Moment> all;
    for (int step = 0; step * kStep_s < kLength_s; ++step) {
      const double time_s = offset_s + kStep_s * (step + 0.1 * std::sin(step * step));
      const Sensation sensed = turned(mount_.transpose(), slalom(time_s));
      all.push_back({time_s, sensed.head<3>(), sensed.tail<3>(), kG * mount_.row(2)});
    }
    return all;
  }

  std::string table(std::string header, const std::function<std::string(const Moment&)>& row,
                    double offset_s = 0) const {
    for (const Moment& moment : moments(offset_s)) header += "\n" + row(moment);
    return header + "\n";
  }

  Files phyphox(bool names_sensors) const {
    const auto file = [&](const std::string& heading, Vec3 Moment::* quantity, double offset_s) {
      const auto row = [&](const Moment& at) {
        std::string text = fmt::format("{:.9E};{}", at.time_s, cells(at.*quantity, 1, ";"));
        std::ranges::replace(text, '.', ',');
        return text;
      };
      return table("\"Time (s)\";" + xyz(heading.c_str(), ";"), row, offset_s);
    };
    return {
        {"Accelerometer.csv",
         file(names_sensors ? "\"Acceleration {} (m/s^2)\"" : "\"{1} (m/s^2)\"", &Moment::force, 0)},
        {"Gyroscope.csv", file(names_sensors ? "\"Gyroscope {} (rad/s)\"" : "\"{1} (rad/s)\"", &Moment::rate, 0.013)},
        {"meta/device.csv", "\"property\";\"value\"\n"}};
  }

  Files sensor_logger(const std::string& platform, bool standardised) const {
    const double sign = platform == "ios" && !standardised ? -1 : 1;
    const auto file = [&](const std::function<Vec3(const Moment&)>& value) {
      return table("time,seconds_elapsed,z,y,x", [&](const Moment& at) {
        return fmt::format("{},{},{}", at.ns(), at.time_s, cells(value(at).reverse()));
      });
    };
    Files files{{"Accelerometer.csv", file([&](const Moment& at) -> Vec3 { return sign * (at.force - at.gravity); })},
                {"Gravity.csv", file([&](const Moment& at) -> Vec3 { return sign * at.gravity; })},
                {"Gyroscope.csv", file(&Moment::rate)},
                {"Annotation.csv", ""},
                {"Metadata.csv",
                 fmt::format("version,platform,appVersion,sensors,standardisation\n3,{},1.40,Gravity|Gyroscope,{}",
                             platform, standardised)}};
    if (platform == "android") files["TotalAcceleration.csv"] = file(&Moment::force);
    return files;
  }

  std::string rostopic() const {
    return table("%time,field.header.seq,field.header.stamp,field.header.frame_id," + xyz("field.orientation.{}") +
                     "," + xyz("field.angular_velocity.{}") + ",field.angular_velocity_covariance0," +
                     xyz("field.linear_acceleration.{}"),
                 [](const Moment& at) {
                   return fmt::format("{},7,{},imu,0,0,0,{},0.01,{}", at.late_ns(), at.ns(), cells(at.rate),
                                      cells(at.force));
                 });
  }

  // Another topic has rows of its own.
  std::string plotjuggler() const {
    return table("__time,/odom/covariance[4,4]," + xyz("/imu/data/angular_velocity/{}") +
                     ",/imu/data/header/stamp/nanosec,/imu/data/header/stamp/sec," +
                     xyz("/imu/data/linear_acceleration/{}"),
                 [](const Moment& at) {
                   return fmt::format("{0:.3f},8,,,,,,,,\n{0:.3f},,{1},{2},{3},{4}", at.late_ns() / 1e9, cells(at.rate),
                                      at.ns() % 1'000'000'000, at.ns() / 1'000'000'000, cells(at.force));
                 });
  }

  // Its clock passes 15:00, and pads nothing.
  std::string witmotion() const {
    return table(
        "time\tDeviceName\t" + xyz("Acc{1}(g)", "\t") + "\t" + xyz("As{1}(\u00b0/s)", "\t"), [](const Moment& at) {
          const auto ms = 53'995'000 + std::lround(1000 * at.time_s);
          return fmt::format("2025-3-1 {}:{}:{}:{}\tWT901\t{}\t{}", ms / 3'600'000, ms / 60'000 % 60, ms / 1000 % 60,
                             ms % 1000, cells(at.force, kG, "\t"), cells(at.rate, core::radians(1), "\t"));
        });
  }

  std::string xio() const {
    return table("Timestamp (us)," + xyz("Gyroscope {1} (deg/s)") + "," + xyz("Accelerometer {1} (g)") + "," +
                     xyz("Magnetometer {1} (uT)"),
                 [](const Moment& at) {
                   return fmt::format("{:.0f},{},{},20,0,-40", 1e6 * at.time_s, cells(at.rate, core::radians(1)),
                                      cells(at.force, kG));
                 });
  }

  std::string euroc() const {
    return table("#timestamp [ns]," + xyz("w_RS_S_{} [rad s^-1]") + "," + xyz("a_RS_S_{} [m s^-2]"),
                 [](const Moment& at) { return fmt::format("{},{},{}", at.ns(), cells(at.rate), cells(at.force)); });
  }

  // With its units in a row below the names.
  std::string typed(int units) const {
    const auto [time, unit_s] =
        std::array{std::pair("s", 1.0), std::pair("ms", 1e-3), std::pair("min", 60.0)}[units % 3];
    const auto [force, unit_m_s2] =
        std::array{std::pair("[mg]", kG / 1000), std::pair("ft/s^2", 0.3048)}[units / 3 % 2];
    const auto [rate, unit_rad_s] =
        std::array{std::pair("\u00b0/s", core::radians(1)), std::pair("rpm", core::kPi / 30)}[units / 6];
    const Vec3 in_si(unit_s, unit_m_s2, unit_rad_s);
    return table(fmt::format("Time,{},{}\n{},{},{}", xyz("Acc{1}"), xyz("gyro_{}"), time, xyz(force), xyz(rate)),
                 [&](const Moment& at) {
                   return fmt::format("{},{},{}", at.time_s / in_si[0], cells(at.force, in_si[1]),
                                      cells(at.rate, in_si[2]));
                 });
  }

  void add_to(test::OtherBag& bag, const std::string& topic, double force_unit = 1, double rate_unit = 1) const {
    for (const Moment& at : moments()) {
      bag.add(topic, at.late_ns(),
              ros::msg::Imu{.header = {ros::msg::time_of(at.ns()), "imu_link"},
                            .angular_velocity = at.rate / rate_unit,
                            .linear_acceleration = at.force / force_unit});
    }
  }

  std::string bag(const char* packing, double force_unit) const {
    test::OtherBag bag(packing);
    add_to(bag, "/imu/data", force_unit);
    return bag.bytes();
  }

 private:
  Mat3 mount_;
};

int pick(int count) { return *rc::gen::resize(100, rc::gen::inRange(0, count)); }

// As a folder, a zip archive or its first file.
std::filesystem::path saved(const test::Scratch& scratch, const Files& files) {
  for (const auto& [name, text] : files) scratch.write("log/" + name, text);
  const int way = pick(3);
  return way == 0   ? scratch / "log"
         : way == 1 ? test::write_zip(scratch / "log.zip", files)
                    : scratch / "log" / files.begin()->first;
}

double largest_error(const cueing::Trace& trace) {
  double largest = 0;
  for (int step = 1; step < 40; ++step) {
    Sensation error = sensed_at(trace, 0.55 * step) - slalom(0.55 * step);
    error.tail<3>() *= 10;
    largest = std::max(largest, error.norm());
  }
  return largest;
}

RC_GTEST_PROP(Layouts, GiveOneRideWhateverTheUnitsAndTheMounting, ()) {
  // Square to the vehicle, and then level or leaning by over 30 degrees, but not nearly upside down.
  const double lean_deg = std::array{0.0, 180.0, test::draw(35, 155), -test::draw(35, 155)}[pick(4)];
  const Mat3 lean = core::rotation_of(core::radians(lean_deg) * Vec3::Unit(pick(2)));
  const Log log(core::rotation_of({0, 0, pick(4) * core::kPi / 2}) * lean);
  const std::array<std::function<Files()>, 9> layouts{
      [&] { return log.phyphox(pick(2) == 0); },
      [&] { return log.sensor_logger(pick(2) == 0 ? "ios" : "android", pick(2) == 0); },
      [&] { return Files{{"imu.csv", log.rostopic()}}; },
      [&] { return Files{{"plot.csv", log.plotjuggler()}}; },
      [&] { return Files{{"Inertial.csv", log.xio()}, {"Quaternion.csv", "Timestamp (us),W,X,Y,Z\n"}}; },
      [&] { return Files{{"mav0/imu0/data.csv", log.euroc()}, {"mav0/leica0/data.csv", "#timestamp [ns]\n"}}; },
      [&] { return Files{{"ride.csv", log.typed(pick(12))}}; },
      [&] { return Files{{"wit.csv", log.witmotion()}}; },
      [&] { return Files{{"ride_0.mcap", log.bag(test::kBagPackings[pick(6)], pick(2) == 0 ? 1 : kG)}}; }};
  const int layout = pick(9);
  const Files files = layouts[layout]();
  const test::Scratch scratch;
  const core::WarningScope scope;
  RC_ASSERT(largest_error(read_trace(
                {layout == 8 ? scratch.write("a.mcap", files.begin()->second) : saved(scratch, files)})) < 0.02);
}

TEST_F(TraceFile, ABagsOwnFramesGiveItsMount) {
  const Quat bracket(core::rotation_of({0.2, 0, 0.3})), sensor(core::rotation_of({0, 0.1, -0.1}));
  test::OtherBag bag;
  bag.add("/tf_static", 0, ros::msg::TfMessage{{{{{}, "bracket"}, "imu_link", {.rotation = sensor}}}});
  Log((bracket * sensor).toRotationMatrix()).add_to(bag, "/imu");
  bag.add("/tf_static", 0, ros::msg::TfMessage{{{{{}, "base_link"}, "bracket", {.rotation = bracket}}}});
  EXPECT_LT(largest_error(read_trace({scratch_.write("a.mcap", bag.bytes())})), 0.02);
  EXPECT_THAT(warnings(), testing::IsEmpty());
}

TEST_F(TraceFile, OneSensorsTopicsNeedNoChoiceButTwoSensorsDo) {
  const auto read_bag = [&](const std::map<std::string, Vec2>& units, const std::string& topic = "") {
    test::OtherBag bag;
    for (const auto& [name, unit] : units) Log().add_to(bag, name, unit.x(), unit.y());
    return largest_error(read_trace({scratch_.write("a.mcap", bag.bytes()), topic}));
  };
  EXPECT_LT(read_bag({{"/imu/data", {1, 1}}, {"/imu/data_raw", {1.1, 1}}}), 0.02);
  EXPECT_LT(read_bag({{"/camera/accel/sample", {1, INFINITY}}, {"/camera/gyro/sample", {INFINITY, 1}}}), 0.02);
  const std::map<std::string, Vec2> two{{"/cab/imu", {1, 1}}, {"/axle/imu", {1.1, 1}}};
  EXPECT_THAT([&] { read_bag(two); }, test::refuses("--topic", "/axle/imu or /cab/imu"));
  EXPECT_LT(read_bag(two, "cab/imu"), 0.02);
  EXPECT_THAT([&] { read_bag(two, "/seat"); }, test::refuses("no IMU on /seat", "/cab/imu"));
  EXPECT_THAT([&] { read_bag({}); }, test::refuses("no messages of the type sensor_msgs/msg/Imu"));
}

TEST_F(TraceFile, ABagMayBeSplitCutOffOrUnstamped) {
  std::vector<test::OtherBag> parts(12, test::OtherBag("loose"));
  for (const Moment& at : Log().moments()) {
    parts[static_cast<std::size_t>(at.time_s / 2.01)].add(
        "/imu", at.ns(), ros::msg::Imu{.angular_velocity = at.rate, .linear_acceleration = at.force});
  }
  for (std::size_t i = 0; i < parts.size(); ++i) scratch_.write(fmt::format("bag/bag_{}.mcap", i), parts[i].bytes());
  EXPECT_THAT([&] { read_trace({scratch_ / "bag"}); }, test::refuses("12 MCAP files", "name a file"));
  scratch_.write("bag/metadata.yaml", "rosbag2_bagfile_information:\n");
  std::filesystem::resize_file(scratch_ / "bag/bag_11.mcap", parts.back().bytes().size() - 500);
  for (const char* name : {"bag", "bag/metadata.yaml"}) EXPECT_LT(largest_error(read_trace({scratch_ / name})), 0.02);
  EXPECT_THAT(warnings(), warned("bag_11.mcap is incomplete"));
}

TEST_F(TraceFile, TheFilesOfAnExportMustBeOfOneRide) {
  Files files = Log().sensor_logger("ios", false);
  files.erase("Gravity.csv");
  const auto reading = [&] { read_trace({test::write_zip(scratch_ / "a.zip", files)}); };
  EXPECT_THAT(reading, test::refuses("a.zip/Accelerometer.csv", "gravity has been taken out"));
  files["Gravity.csv"] = "time,seconds_elapsed,z,y,x\n0,100,9.8,0,0\n1,100.1,9.8,0,0\n";
  EXPECT_THAT(reading, test::refuses("a.zip/Gravity.csv", "one ride"));
  files["other/Accelerometer.csv"] = files["Accelerometer.csv"];
  EXPECT_THAT(reading, test::refuses("several logs"));
  files = {{"Accelerometer.csv", std::string((256 << 20) + 1, ' ')}};
  EXPECT_THAT(reading, test::refuses("the limit"));
}

}  // namespace
}  // namespace hadley::traces
