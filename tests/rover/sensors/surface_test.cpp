#include <algorithm>

#include "sensors/fixtures.hpp"
#include "sensors/scene.hpp"
#include "support/draw.hpp"
#include "support/files.hpp"

namespace hadley::sensors {
namespace {

struct Agreement {
  int points = 0, in_ruts = 0, on_pebbles = 0;
  double worst_m = 0;

  void add(Outing& outing, const Vec3& point_m) {
    if ((point_m - outing.state().pose.position_m).head<2>().norm() > 30) return;
    ++points;
    in_ruts += outing.rut_depth_m(point_m.head<2>()) > 0.012 ? 1 : 0;
    const double off_m = outing.off_felt_surface_m(point_m);
    on_pebbles += off_m > 0.01 ? 1 : 0;
    worst_m = std::max(worst_m, off_m);
  }
};

void expect_one_surface(std::vector<std::string> overrides) {
  // The cameras look back at the tracks.
  overrides.insert(overrides.end(), {"terrain.soil=lunar-loose", "stereo.position_m=[-1.6,0,1.5]", "stereo.width=240",
                                     "stereo.height=160", "stereo.roll_pitch_yaw_deg=[0,20,180]"});
  Outing outing("mare", overrides);
  outing.drive(9, 2, 0.4);
  Agreement lidar, camera;
  for_each_return(outing.suite.scan(0), [&](const Ray& ray, const Vec3& point_m) {
    if (ray.label == Label::kGround) lidar.add(outing, point_m);
  });
  const StereoFrame& frame = outing.suite.stereo(0);
  for (int pixel = 0; pixel < std::ssize(frame.labels); ++pixel) {
    if (frame.labels[pixel] != Label::kGround) continue;
    const int column = pixel % frame.intrinsics.width, row = pixel / frame.intrinsics.width;
    camera.add(outing, frame.pose * frame.intrinsics.point_C_m(column, row, frame.depth_m[pixel]));
  }
  for (const Agreement& sensor : {lidar, camera}) {
    EXPECT_GT(sensor.points, 10'000);
    EXPECT_GT(sensor.in_ruts, 10);
    std::printf("%d points, %d in ruts, at most %.2f mm off\n", sensor.points, sensor.in_ruts, 1e3 * sensor.worst_m);
  }
  EXPECT_LT(lidar.worst_m, 0.01);
  // Only the cameras see pebbles and fillets.
  EXPECT_LT(camera.on_pebbles, 0.01 * camera.points);
  EXPECT_LT(camera.worst_m, kMostUnfelt_m + 0.005);
}

TEST(OneSurface, LidarAndDepthMeetWhatTheWheelsFeelRutsIncluded) { expect_one_surface({}); }

TEST(OneSurface, AlsoFarFromTheOrigin) {
  expect_one_surface({"terrain.size_m=200000", "rover.start_m=[90000,-80000]", "seed=5"});
}

TEST(OneSurface, AlsoOnARealDem) {
  const auto folder = test::shared_path("data/dem");
  SKIP_WITHOUT(folder / "apollo15_dune_2m.tif");
  expect_one_surface(
      {"terrain.source=dem", "terrain.path=" + (folder / "apollo15_dune_2m.tif").string(), "driver.goal_m=[0,0]"});
}

// How far some of the ground's returns from between two distances are from the wheels' surface, in rising order.
std::vector<double> far_errors_m(double detail_m, double from_m, double to_m) {
  Outing outing("mare", {fmt::format("lidar.detail_m={}", detail_m)});
  std::vector<double> errors_m;
  int seen = 0;
  for_each_return(outing.suite.scan(0, to_m), [&](const Ray& ray, const Vec3& point_m) {
    if (ray.label != Label::kGround || ray.range_m < from_m || ++seen % 7 != 0) return;
    const Vec2 cells = point_m.head<2>() / terrain::kFineCell_m, corner = cells.array().floor(), share = cells - corner;
    const auto nodes_m =
        outing.setup.plan.terrain->heights({terrain::kFineCell_m * corner, terrain::kFineCell_m, 2, 2}).heights_m;
    errors_m.push_back(std::abs(point_m.z() - std::lerp(std::lerp(nodes_m[0], nodes_m[1], share.x()),
                                                        std::lerp(nodes_m[2], nodes_m[3], share.x()), share.y())));
  });
  std::ranges::sort(errors_m);
  return errors_m;
}

TEST(OneSurface, CoarsensGentlyFurtherOutUnlessAskedNotTo) {
  const std::vector<double> coarse_m = far_errors_m(30, 30, 200), fine_m = far_errors_m(60, 30, 58);
  ASSERT_GT(fine_m.size(), 500);
  EXPECT_LT(fine_m.back(), 0.01);
  EXPECT_LT(coarse_m[coarse_m.size() / 2], 0.01);
  EXPECT_LT(coarse_m.back(), 0.5);
  std::printf("beyond 30 m: median %.1f mm, 99 %% within %.1f mm\n", 1e3 * coarse_m[coarse_m.size() / 2],
              1e3 * coarse_m[coarse_m.size() * 99 / 100]);
}

TEST(OneSurface, AnOffCentreRockIsWhereTheWheelsMeetIt) {
  const test::Scratch scratch;
  const auto features = scratch.write("rock.xml", R"(<terrain format="1"><rocks>
      <rock x_m="7" y_m="-3" diameter_m="1.2" height_m="0.8" shape="blocky"/></rocks></terrain>)");
  Outing outing("flat", {"terrain.features=" + features.string()});
  const terrain::Rock rock = outing.setup.plan.terrain->rocks(core::box_around({7, -3}, 1)).at(0);
  const Mat3 stretch = core::rotation_of({0, 0, rock.yaw_rad}) * rock.half_size_m.asDiagonal();
  const terrain::RockLobe& lobe = terrain::rock_shapes()[rock.shape].lobes.at(0);
  int count = 0;
  for_each_return(outing.suite.scan(0), [&](const Ray& ray, const Vec3& point_m) {
    double outside_m = -kEndless;
    for (const auto& [a, b, c] : lobe.faces) {
      const Vec3 corner = stretch * lobe.vertices[a];
      const Vec3 outward =
          (stretch * lobe.vertices[b] - corner).cross(stretch * lobe.vertices[c] - corner).normalized();
      outside_m = std::max(outside_m, outward.dot(point_m - rock.centre_m - corner));
    }
    EXPECT_GT(outside_m, -1e-3);
    if (ray.label != Label::kRock) return;
    EXPECT_LT(outside_m, 1e-3);
    ++count;
  });
  EXPECT_GT(count, 50);
}

// Every triangle of the wheels' surface on the four tiles round the origin, in doubles and with no tree.
class BruteForce {
 public:
  explicit BruteForce(const terrain::Terrain& terrain)
      : ground_(terrain.heights({Vec2(-16, -16), terrain::kFineCell_m, kSide, kSide})) {}

  Vec3 node_m(int column, int row) const {
    const Vec2 place_m = ground_.grid.node_m(column, row);
    return {place_m.x(), place_m.y(), ground_.heights_m[ground_.grid.index(column, row)]};
  }
  // With the whole surface raised by `lift_m`.
  double cast_m(const Vec3& from_m, const Vec3& direction, double lift_m) const {
    double nearest_m = kEndless;
    const Vec3 origin_m = from_m - lift_m * Vec3::UnitZ();
    for (int row = 0; row + 1 < kSide; ++row) {
      for (int column = 0; column + 1 < kSide; ++column) {
        const Vec3 b = node_m(column + 1, row), c = node_m(column, row + 1);
        for (const Vec3& a : {node_m(column, row), node_m(column + 1, row + 1)}) {
          const Vec3 across = direction.cross(c - a), away = (origin_m - a).cross(b - a);
          const double scale = 1 / across.dot(b - a);
          const double u = scale * across.dot(origin_m - a), v = scale * away.dot(direction);
          const double distance_m = scale * away.dot(c - a);
          if (std::min(u, v) >= -1e-9 && u + v <= 1 + 1e-9 && distance_m > 0)
            nearest_m = std::min(nearest_m, distance_m);
        }
      }
    }
    return nearest_m;
  }

  static constexpr int kSide = 257;

 private:
  terrain::HeightGrid ground_;
};

struct RidgedGround {
  RidgedGround() { scene.build(Vec3::Zero(), 100, {}); }

  // Floats may take a ray for a tenth of a millimetre higher or lower than it is, and no more.
  void require_as_brute_force(const Vec3& from_m, const Vec3& towards) const {
    Packet packet;
    packet.aim(3, from_m.cast<float>(), towards.normalized().cast<float>(), 0, 100, 0);
    const Vec3 origin_m = packet.from_m(3).cast<double>(), direction = packet.direction(3).cast<double>();
    scene.cast(packet);
    const Hit hit = scene.hit_of(packet, 3, 100);
    const Vec3 point_m = origin_m + hit.distance_m * direction;
    const bool within = hit.label == Label::kGround && point_m.head<2>().cwiseAbs().maxCoeff() <= 16;
    const double distance_m = within ? hit.distance_m : kEndless;
    RC_ASSERT(distance_m >= brute.cast_m(origin_m, direction, 1e-4) - 1e-4);
    RC_ASSERT(distance_m <= brute.cast_m(origin_m, direction, -1e-4) + 1e-4);
  }

  scenario::Setup setup = quiet_setup("mare", {"terrain.rock_scale=0", "seed=3"});
  Scene scene{setup.sensors, Threads::kCallerOnly};
  BruteForce brute{*setup.plan.terrain};
};

const RidgedGround& ridged_ground() {
  static const RidgedGround ground;
  return ground;
}

int draw_node() { return static_cast<int>(test::draw(8, BruteForce::kSide - 9)); }

// The node that stands highest as seen from above another is a ridge. The ray clears or cuts it by up to 2 mm.
RC_GTEST_PROP(BruteForce, ARayAlongAGridLineGrazesARidge, ()) {
  const BruteForce& brute = ridged_ground().brute;
  // Line 128 is also the seam between tiles.
  const int line = *rc::gen::arbitrary<bool>() ? 128 : draw_node();
  const Eigen::Vector2i step = *rc::gen::element(Eigen::Vector2i(1, 0), Eigen::Vector2i(0, 1), Eigen::Vector2i(1, -1));
  Eigen::Vector2i node = step.x() == 0 ? Eigen::Vector2i(line, 1) : Eigen::Vector2i(1, line);
  const Vec3 from_m = brute.node_m(node.x(), node.y()) + test::draw(0.05, 0.5) * Vec3::UnitZ();
  Vec3 ridge_m = -Vec3::UnitZ();
  for (node += step; node.minCoeff() > 0 && node.maxCoeff() < BruteForce::kSide - 8; node += step) {
    const Vec3 sight_m = brute.node_m(node.x(), node.y()) - from_m;
    if (sight_m.normalized().z() > ridge_m.normalized().z()) ridge_m = sight_m;
  }
  ridged_ground().require_as_brute_force(from_m, ridge_m + test::draw(-2e-3, 2e-3) * Vec3::UnitZ());
}

RC_GTEST_PROP(BruteForce, NoRaySlipsThroughANodeOrASeam, ()) {
  const Vec3 node_m = ridged_ground().brute.node_m(128, *rc::gen::arbitrary<bool>() ? 128 : draw_node());
  const Vec3 back_m = *rc::gen::arbitrary<bool>() ? Vec3(0, 0, 3) : Vec3(test::draw(-1, 1), test::draw(-1, 1), 2);
  ridged_ground().require_as_brute_force(node_m + back_m, -back_m);
}

TEST(Tiles, LeaveNoGapWhereTheyCoarsen) {
  Outing outing("mare", {"stereo.position_m=[2,0,20]", "stereo.roll_pitch_yaw_deg=[0,35,30]", "stereo.width=300",
                         "stereo.height=150"});
  const StereoFrame& frame = outing.suite.stereo(0);
  EXPECT_GT(std::ranges::max(frame.depth_m), 100);
  EXPECT_EQ(std::ranges::count(frame.labels, Label::kNothing), 0);
}

RC_GTEST_PROP(RutCopy, FollowsAPoolThatIsReusedHoweverLateOrOftenItIsBroughtUpToDate, ()) {
  terrain::Ruts ruts(0.1, 8), copy(0.1, 8);
  std::uint64_t revision = 0;
  const auto catch_up = [&](int room) {
    return ruts.offer_changes(revision, [&](const terrain::Ruts::Patch& patch) {
      if (room-- == 0) return false;
      copy.apply(patch);
      return true;
    });
  };
  std::vector<Vec2> places_m;
  for (int press = 0; press < 60; ++press) {
    ruts.press(places_m.emplace_back(test::draw(-3, 3), test::draw(-3, 3)), test::draw(0.01, 0.1));
    if (test::draw(0, 1) < 0.2) catch_up(static_cast<int>(test::draw(0, 6)));
  }
  RC_ASSERT(catch_up(8));
  RC_ASSERT(catch_up(0));
  for (const Vec2& place_m : places_m) RC_ASSERT(copy.depth_m(place_m) == ruts.depth_m(place_m));
}

}  // namespace
}  // namespace hadley::sensors
