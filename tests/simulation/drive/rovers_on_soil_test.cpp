// Whole rovers on granular soil.
#include <gmock/gmock.h>

#include "core/csv.hpp"
#include "drive/slope_trial.hpp"
#include "support/files.hpp"
#include "support/ride.hpp"

namespace hadley::drive {
namespace {

using core::degrees;
using core::radians;
using test::Ride;
using testing::AllOf;
using testing::Gt;
using testing::Lt;

// Four wheels on two rockers, all in proportion to the wheel. Its motors follow its weight.
struct Cart {
  double mass_kg, radius_m, width_m, grouser_height_m = 0, gravity_m_s2 = core::kMoonGravity_m_s2;

  std::string toml() const {
    const double r = radius_m, inertia = mass_kg * r * r;
    return fmt::format(R"(
steering.mode = "skid"
grousers = {{ height_m = {grouser}, count = 24 }}
motors = {{ torque_n_m = {torque}, brake_torque_n_m = {torque}, power_w = {power}, top_speed_m_s = {speed}, acceleration_m_s2 = {ramp}, braking_m_s2 = {ramp}, inertia_kg_m2 = {motor} }}
[[links]]
name = "body"
mass_kg = {body_kg}
centre_of_mass_m = [0, 0, {centre}]
inertia_kg_m2 = [{body}, {body}, {body}]
shapes = [{{ size_m = [{side}, {side}, {r}], position_m = [0, 0, {r}] }}]
[[links]]
name = "wheel"
parent = "body"
joint = "wheel"
mirror = "xy"
position_m = [{half}, {half}, 0]
mass_kg = {wheel_kg}
inertia_kg_m2 = [{wheel}, {wheel}, {wheel}]
shapes = [{{ type = "cylinder", radius_m = {r}, length_m = {width}, roll_pitch_yaw_deg = [90, 0, 0] }}]
)",
                       fmt::arg("grouser", grouser_height_m), fmt::arg("power", mass_kg * gravity_m_s2 * speed_m_s()),
                       fmt::arg("speed", speed_m_s()), fmt::arg("motor", 0.02 * inertia),
                       fmt::arg("body_kg", 0.8 * mass_kg), fmt::arg("centre", 0.5 * r),
                       fmt::arg("wheel_kg", 0.05 * mass_kg), fmt::arg("width", width_m),
                       fmt::arg("torque", 0.5 * mass_kg * gravity_m_s2 * r), fmt::arg("ramp", 0.05 * gravity_m_s2),
                       fmt::arg("body", 2 * inertia), fmt::arg("side", 3 * r), fmt::arg("r", r),
                       fmt::arg("half", 2.5 * r), fmt::arg("wheel", 0.025 * inertia));
  }

  double speed_m_s() const { return 0.15 * std::sqrt(gravity_m_s2 * radius_m); }

  TiltBed on(const soil::Soil& soil) const {
    core::Document document = core::Document::parse(toml(), "cart");
    return {vehicle::read_rover(document), soil, gravity_m_s2};
  }
};

TiltBed lrv_on_lunar() {
  core::Document document = core::Document::open("rover", "lrv");
  return {vehicle::read_rover(document), soil::load_soil("lunar")};
}

TEST(OnSoil, Mgru3ClimbsAsItDidOnTheTiltBed) {
  const std::filesystem::path path = test::shared_path("data/wheel_soil/viper_mgru3_grc1_slope.csv");
  SKIP_WITHOUT(path);
  TiltBed bed = Cart{88, 0.225, 0.2, 0.025, core::kEarthGravity_m_s2}.on(soil::load_soil("grc-1"));
  std::vector<Vec2> slopes_by_slip;
  for (int slope_deg = 0; slope_deg < 40 && (slopes_by_slip.empty() || slopes_by_slip.back().x() < 0.95);
       slope_deg += 2) {
    slopes_by_slip.emplace_back(bed.drive(radians(slope_deg)).slip, slope_deg);
  }
  const core::Csv table(path, {"slip"}, {});
  double squares = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double slip = table.number(row, table.key_column());
    const auto above = std::find_if(slopes_by_slip.begin() + 1, slopes_by_slip.end() - 1,
                                    [&](const Vec2& point) { return point.x() > slip; });
    const Vec2 &low = above[-1], &high = *above;
    const double model_deg = std::lerp(low.y(), high.y(), (slip - low.x()) / (high.x() - low.x()));
    squares += core::square(model_deg - table.number(row, table.column("slope_deg")));
  }
  const double error_deg = std::sqrt(squares / static_cast<double>(table.rows()));
  fmt::print("MGRU3, driven: {:.1f} degrees RMS\n", error_deg);
  EXPECT_LT(error_deg, 3);
}

TEST(OnSoil, TheLrvSlipsSinksAndClimbsAsApollosDid) {
  const std::vector<SlopeTrial> trials = lrv_on_lunar().survey();
  EXPECT_THAT(trials.front().slip, AllOf(Gt(0.005), Lt(0.04)));
  EXPECT_THAT(trials.front().sinkage_m, AllOf(Gt(0.009), Lt(0.016)));
  EXPECT_THAT(degrees(trials.back().slope_rad), AllOf(Gt(18), Lt(23)));

  // Slip warns of the limit: it rises all the way, and ever faster.
  double rise = 0;
  for (std::size_t i = 1; i < trials.size(); ++i) {
    const double before =
        std::exchange(rise, (trials[i].slip - trials[i - 1].slip) / (trials[i].slope_rad - trials[i - 1].slope_rad));
    EXPECT_GT(rise, before);
  }
  EXPECT_GT(trials.end()[-2].slip, 0.15);
}

TEST(OnSoil, ARunUpClimbsSteeperThanAStartFromRest) {
  TiltBed bed = lrv_on_lunar();
  EXPECT_FALSE(bed.drive(radians(20.3)).passes);
  bed.run_up = true;
  EXPECT_TRUE(bed.drive(radians(20.3)).passes);
  EXPECT_FALSE(bed.drive(radians(25)).passes);
}

TEST(OnSoil, NoRoverHoldsItsCourseAcrossASlopeAsSteepAsTheSoilCanStand) {
  TiltBed bed = lrv_on_lunar();
  bed.course = Course::kAcross;
  for (const double slope_deg : {30, 34, 38}) EXPECT_FALSE(bed.drive(radians(slope_deg)).passes) << slope_deg;
}

TEST(OnSoil, ARoverScaledByTheGranularLawSlipsTheSame) {
  // Lengths times s, the width times a further n, the mass times n s^3; and any gravity.
  const auto slip_of = [](double s, double n, double gravity_m_s2) {
    return Cart{60 * n * s * s * s, 0.2 * s, 0.15 * n * s, 0.015 * s, gravity_m_s2}
        .on(soil::load_soil("lunar"))
        .drive(radians(12))
        .slip;
  };
  const double slip = slip_of(1, 1, 1.62);
  EXPECT_GT(slip, 0.05);
  EXPECT_NEAR(slip_of(1, 1, 9.81) / slip, 1, 0.01);
  EXPECT_NEAR(slip_of(2, 1, 9.81) / slip, 1, 0.01);
  EXPECT_NEAR(slip_of(0.5, 1.3, 3.71) / slip, 1, 0.01);
}

TEST(OnSoil, RoversFromFiftyGramsToTwentyTonnesStandStill) {
  const test::Scratch scratch;
  for (const double mass_kg : {0.05, 1.0, 30.0, 800.0, 20'000.0}) {
    for (const double gravity_m_s2 : {1.62, 9.81}) {
      const double radius_m = 0.055 * std::cbrt(mass_kg);
      const Cart cart{mass_kg, radius_m, 0.7 * radius_m, 0.05 * radius_m, gravity_m_s2};
      Ride ride({"rover.model=" + scratch.write("cart.toml", cart.toml()).string(), "terrain.slope_deg=10",
                 fmt::format("world.gravity_m_s2={}", gravity_m_s2), "rover.heading_deg=30"});
      ride.wait(5);
      const Vec3 settled_m = ride.place_m();
      ride.wait(5, [&](const messages::VehicleState& state) {
        ASSERT_LT(state.velocity_B_m_s.norm(), 1e-4) << mass_kg << " kg at " << gravity_m_s2;
      });
      EXPECT_LT((ride.place_m() - settled_m).norm(), 1e-5) << mass_kg << " kg at " << gravity_m_s2;
    }
  }
}

TEST(OnSoil, AFlexibleWheelSoftensTheBlowOfARock) {
  const test::Scratch scratch;
  const auto site = scratch.write(
      "site.xml",
      R"(<terrain format="1"><rocks><rock x_m="15" y_m="0.915" diameter_m="0.5" height_m="0.25" shape="blocky"/></rocks></terrain>)");
  std::string rigid = core::Document::open("rover", "lrv").text();
  for (const char* key : {"stiffness_n_m = ", "damping_n_s_m = "}) rigid.insert(rigid.find(key), "# ");
  const auto peak_m_s2 = [&](const std::string& model) {
    Ride ride({"rover.model=" + model, "terrain.features=" + site.string()});
    double peak = 0;
    ride.drive(2, 0, 14, [&](const messages::VehicleState& state) {
      peak = std::max(peak, state.ride.specific_force_B_m_s2.norm());
    });
    EXPECT_GT(ride.place_m().x(), 17);
    return peak;
  };
  const double mesh_m_s2 = peak_m_s2("lrv"), rigid_m_s2 = peak_m_s2(scratch.write("rigid.toml", rigid).string());
  fmt::print("Over a rock: {:.1f} m/s2 on wire mesh, and {:.1f} on rigid wheels\n", mesh_m_s2, rigid_m_s2);
  EXPECT_GT(mesh_m_s2, 2.5);
  EXPECT_LT(mesh_m_s2, rigid_m_s2 / 2);
}

}  // namespace
}  // namespace hadley::drive
