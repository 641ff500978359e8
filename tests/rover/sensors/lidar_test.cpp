#include <algorithm>
#include <fstream>

#include "sensors/fixtures.hpp"
#include "sensors/frame_files.hpp"
#include "sensors/pcap.hpp"
#include "sensors/pcap_reader.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace hadley::sensors {
namespace {

LidarModel vlp32c() {
  core::Document document = core::Document::open("lidar", "vlp-32c");
  return core::read<LidarModel>(document);
}

std::string bytes_in(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST(Lidar, HasTheMakersBeamTable) {
  const auto path = test::shared_path("data/lidar/vlp32c_beams.csv");
  SKIP_WITHOUT(path);
  std::ifstream table(path);
  table.ignore(1000, '\n');
  const LidarModel model = vlp32c();
  ASSERT_EQ(model.beams.size(), 32);
  for (const LidarModel::Beam& beam : model.beams) {
    double id = 0, elevation_deg = 0, offset_deg = 0;
    char comma = 0;
    ASSERT_TRUE(table >> id >> comma >> elevation_deg >> comma >> offset_deg);
    EXPECT_NEAR(core::degrees(beam.elevation_rad), elevation_deg, 1e-9);
    EXPECT_NEAR(core::degrees(beam.azimuth_offset_rad), offset_deg, 1e-9);
  }
}

TEST(Lidar, DrawsCirclesOnAPlaneAndLeavesTheSkyClear) {
  Outing outing("flat", {"terrain.ruts=false", "lidar.position_m=[5,0,2]"});
  const Scan& scan = outing.suite.scan(0);
  ASSERT_EQ(scan.firings(), 1800);
  const double height_m = scan.poses.front().position_m.z();
  for (int beam = 0; beam < scan.beams; ++beam) {
    const double range_m = height_m / std::sin(-vlp32c().beams[beam].elevation_rad);
    const Ray& ray = scan.ray(450, beam);
    EXPECT_LT(ray.direction_W.y(), -0.9) << "it turns clockwise";
    EXPECT_EQ(ray.label, range_m > 0 && range_m < 200 ? Label::kGround : Label::kNothing);
    EXPECT_NEAR(ray.range_m, ray.label == Label::kGround ? range_m : 0, ray.returned() ? 2e-3 * range_m : 0);
  }
}

TEST(Lidar, MovesThroughATurnAndCarriesItsOwnRoverAlong) {
  Outing outing("flat", {});
  const Scan still = outing.suite.scan(0);
  outing.drive(12, 3, 0);
  const Scan& moving = outing.suite.scan(0);
  const double travel_m = (moving.poses.back().position_m - moving.poses.front().position_m).norm();
  EXPECT_NEAR(travel_m, 0.1 * outing.state().velocity_B_m_s.norm(), 1e-3);
  EXPECT_GT(travel_m, 0.25);
  int own = 0, same = 0;
  for (std::size_t i = 0; i < still.rays.size(); ++i) {
    if (still.rays[i].label != Label::kVehicle) continue;
    ++own;
    same += std::abs(moving.rays[i].range_m - still.rays[i].range_m) < 0.02 ? 1 : 0;
  }
  EXPECT_GT(own, 200);
  EXPECT_GT(same, 0.95 * own);
}

TEST(Lidar, SeesAnotherRover) {
  Outing outing("flat", {"others=[{name=\"b\",rover={start_m=[10,2]}}]"});
  int count = 0;
  for_each_return(outing.suite.scan(0), [&](const Ray& ray, const Vec3& point_m) {
    if (point_m.x() < 4 || point_m.z() < 0.01) return;
    EXPECT_EQ(ray.label, Label::kVehicle);
    EXPECT_LT((point_m.head<2>() - Vec2(10, 2)).norm(), 2.2);
    ++count;
  });
  EXPECT_GT(count, 200);
}

TEST(Lidar, NoiseIsNormalSeededAndTheSameWhateverCameBefore) {
  Outing exact("mare", {}), noisy("mare", {"lidar.noise_m=0.02"}), late("mare", {"lidar.noise_m=0.02"});
  const Scan &truth = exact.suite.scan(0), &first = noisy.suite.scan(0);
  std::vector<double> errors;
  for (std::size_t i = 0; i < truth.rays.size(); ++i) {
    if (truth.rays[i].returned()) errors.push_back((first.rays[i].range_m - truth.rays[i].range_m) / 0.02);
  }
  const Eigen::Map<Eigen::ArrayXd> all(errors.data(), std::ssize(errors));
  EXPECT_NEAR(all.mean(), 0, 0.03);
  EXPECT_NEAR(all.square().mean(), 1, 0.03);
  EXPECT_NEAR(all.square().square().mean(), 3, 0.3);

  for (int second = 0; second < 8; ++second) {
    for (Outing* outing : {&noisy, &late}) outing->drive(1, 2, 0.2);
    noisy.suite.scan(0);
  }
  noisy.suite.stereo(0);
  EXPECT_TRUE(std::ranges::equal(noisy.suite.scan(0).rays, late.suite.scan(0).rays, {}, &Ray::range_m, &Ray::range_m));
}

TEST(Lidar, AShortScanIsTheWholeOneShortened) {
  Outing outing("mare", {"lidar.noise_m=0.05", "terrain.rock_scale=5"});
  outing.drive(4, 2, 0.5);
  const Scan near = outing.suite.scan(0, 15);
  Scan whole = outing.suite.scan(0);
  EXPECT_GT(std::ranges::max(whole.rays, {}, &Ray::range_m).range_m, 100);
  whole.shorten(15);
  EXPECT_EQ(near.max_range_m, whole.max_range_m);
  const auto reading = [](const Ray& ray) { return std::tuple(ray.range_m, ray.intensity, ray.label); };
  EXPECT_TRUE(std::ranges::equal(near.rays, whole.rays, {}, reading, reading));
}

TEST(Velodyne, OurPacketsReadBackAsTheScan) {
  const test::Scratch scratch;
  Outing outing("mare", {});
  outing.drive(3, 2, 1);
  const Scan& scan = outing.suite.scan(0);
  const auto path = scratch.write("scan.pcap", pcap_of(scan, vlp32c(), 3601));
  const std::vector<velodyne::Point> points = velodyne::read_pcap(path, vlp32c());
  std::size_t next = 0;
  // The last packet starts the next turn.
  for (int block = 0; block < 151 * 12; ++block) {
    const int firing = block % scan.firings();
    for (int beam = 0; beam < scan.beams; ++beam) {
      const Ray& ray = scan.ray(firing, beam);
      if (!ray.returned()) continue;
      const velodyne::Point& point = points.at(next++);
      ASSERT_EQ(point.beam, beam);
      ASSERT_EQ(point.intensity, ray.intensity);
      ASSERT_NEAR(point.time_s, 1 + 0.1 * block / 1800, 4e-5);
      ASSERT_LT((scan.poses[firing] * point.in_lidar_m - scan.point_W_m(firing, beam)).norm(),
                0.0021 + 2e-5 * ray.range_m);
    }
  }
  EXPECT_EQ(next, points.size());
}

// Beam 0 at 10 m with reflectivity 100, at an azimuth of 90 degrees.
TEST(Velodyne, MatchesAWorkedBlock) {
  const test::Scratch scratch;
  Scan scan{.duration_s = 0.1, .beams = 32, .poses = std::vector<core::Pose>(1800), .rays = std::vector<Ray>(57'600)};
  scan.rays[std::size_t{450} * 32] = {.range_m = 10, .intensity = 100};
  const std::string bytes = pcap_of(scan, vlp32c(), 1);
  EXPECT_EQ(bytes.size(), 24 + 151 * (16 + 42 + 1206));
  EXPECT_NE(bytes.find("\xff\xee\x28\x23\xc4\x09\x64"), std::string::npos);
  EXPECT_EQ(bytes.substr(24 + 16 + 42 + 1200, 6), std::string("\x40\x42\x0f\x00\x37\x28", 6));
  const auto points = velodyne::read_pcap(scratch.write("one.pcap", bytes), vlp32c());
  ASSERT_EQ(points.size(), 1);
  EXPECT_LT((points[0].in_lidar_m - Vec3(-0.221, -9.060, -4.226)).norm(), 1e-3);
}

TEST(Velodyne, ReadsARealCaptureWhoseHeadersAreLikeOurs) {
  const auto path = test::shared_path("data/lidar/vlp32c.pcap");
  SKIP_WITHOUT(path);
  const std::vector<velodyne::Point> points = velodyne::read_pcap(path, vlp32c());
  // The capture's notes give five forward half turns in 0.5 s, with ranges from 0.7 to 24 m.
  EXPECT_GT(points.size(), 0.8 * 379 * 384);
  EXPECT_NEAR(points.back().time_s - points.front().time_s, 0.45, 0.01);
  const auto range_of = [](const velodyne::Point& point) { return point.in_lidar_m.norm(); };
  EXPECT_NEAR(range_of(std::ranges::min(points, {}, range_of)), 0.7, 0.05);
  EXPECT_NEAR(range_of(std::ranges::max(points, {}, range_of)), 24, 0.5);
  for (const velodyne::Point& point : points) ASSERT_GT(point.in_lidar_m.normalized().x(), -0.15);

  Outing outing("flat", {});
  EXPECT_EQ(pcap_of(outing.suite.scan(0), vlp32c(), 0).substr(32, 52), bytes_in(path).substr(32, 52));
}

TEST(Velodyne, ReadsACutCaptureAndRefusesWhatItCannotRead) {
  const test::Scratch scratch;
  Outing outing("flat", {});
  std::string bytes = pcap_of(outing.suite.scan(0), vlp32c(), 0);
  const auto read = [&](std::string_view content) {
    return velodyne::read_pcap(scratch.write("a.pcap", content), vlp32c());
  };
  EXPECT_NEAR(read(bytes.substr(0, bytes.size() / 2)).size(), read(bytes).size() / 2.0, 2000);
  EXPECT_THAT([&] { read("x,y,z"); }, test::refuses("a.pcap", "not a pcap"));
  EXPECT_THAT([&] { read("\n\r\r\n" + bytes); }, test::refuses("pcapng"));
  EXPECT_THAT([&] { read(bytes.substr(0, 100)); }, test::refuses("no Velodyne data"));
  bytes[24 + 16 + 42 + 1205] = 0x22;
  EXPECT_THAT([&] { read(bytes); }, test::refuses("0x22"));
  bytes[24 + 11] = 0x7f;
  EXPECT_THAT([&] { read(bytes); }, test::refuses("damaged"));
}

}  // namespace
}  // namespace hadley::sensors
