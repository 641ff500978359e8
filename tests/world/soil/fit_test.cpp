#include <random>

#include "soil/granular_soil.hpp"
#include "soil/trials.hpp"
#include "support/draw.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace hadley::soil {
namespace {

const Wheel kTestWheel{0.15, 0.1};

std::vector<Measurement> measure(const Soil& truth, const std::vector<double>& slips) {
  std::vector<Measurement> measurements;
  for (const double slip : slips) {
    const SteadyWheel run = *steady_wheel(truth, kTestWheel, 80, slip, 0, {core::kEarthGravity_m_s2});
    measurements.push_back(
        measurement_of({kTestWheel, 80, slip, travel_at(slip), run.sinkage_m, run.drawbar_pull_n, {}, run.torque_n_m}));
  }
  return measurements;
}

const std::vector<double> kFitSlips{0, 0.1, 0.2, 0.4, 0.6, 0.8};

RC_GTEST_PROP(Fit, PredictsOtherSlipsOfAnUnknownSoil, ()) {
  using test::draw;
  const Soil truth{.n = draw(0.8, 1.2),
                   .kphi = draw(5e5, 3e6),
                   .cohesion_pa = draw(0, 1500),
                   .friction_rad = draw(0.4, 0.75),
                   .shear_modulus_m = draw(0.008, 0.04),
                   .exit_ratio = draw(0, 0.5)};
  const Soil fitted = fit_soil({}, measure(truth, kFitSlips)).soil;
  RC_ASSERT(rms_error(std::vector(3, fitted), measure(truth, {0.05, 0.3, 0.7})) < 0.003);
  RC_ASSERT(fitted.slip_sinkage == 0.0 && fitted.backfill == 0.0 && fitted.rim_grip == 1.0);
}

TEST(Fit, ItsIntervalsCoverTheTrueSoilOfNoisyTests) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a test repeats
  std::normal_distribution<double> noise;
  std::uniform_real_distribution<double> friction_deg(28, 42), density_kg_m3(1200, 1900);
  int intervals = 0, covered = 0;
  double widths_deg = 0;
  for (int round = 0; round < 100; ++round) {
    const Soil truth = granular_soil(density_kg_m3(random), friction_deg(random));
    std::vector<Measurement> measurements;
    for (int tenth = 0; tenth < 9; ++tenth) {
      Trial trial{{0.15, 0.1, 0.01}, 80, tenth / 10.0, travel_at(tenth / 10.0)};
      trial.sinkage_m = trial.on(truth).sinkage_m + 0.001 * noise(random);
      trial.drawbar_pull_n = trial.on(truth).drawbar_pull_n + noise(random);
      measurements.push_back(measurement_of(trial));
    }
    for (const Estimate& estimate : fit_soil(load_soil("lunar"), measurements).estimates) {
      const bool friction = estimate.key == "friction_deg";
      const double value = friction ? core::degrees(truth.friction_rad) : truth.density_kg_m3;
      ++intervals;
      covered += value > estimate.low && value < estimate.high ? 1 : 0;
      widths_deg += friction ? estimate.high - estimate.low : 0;
    }
  }
  EXPECT_GT(intervals, 190);
  EXPECT_GT(covered, 0.9 * intervals);
  EXPECT_LT(widths_deg / 100, 3);
}

TEST(Fit, LeavesWhatTheTestsCannotSettle) {
  // Sinkage alone cannot tell friction from density.
  std::vector<Measurement> sinkages;
  for (const double slip : {0.1, 0.2, 0.3}) {
    Trial trial{kTestWheel, 80, slip, travel_at(slip)};
    trial.sinkage_m = trial.on(granular_soil(1500, 33)).sinkage_m;
    sinkages.push_back(measurement_of(trial));
  }
  const Fit fit = fit_soil(load_soil("lunar"), sinkages);
  EXPECT_THAT(fit.unsettled, testing::ElementsAre("density_kg_m3"));
  EXPECT_EQ(fit.soil.density_kg_m3, 1500);
  EXPECT_NEAR(core::degrees(fit.soil.friction_rad), 33, 0.1);
}

TEST(Fit, FindsSlipSinkageWhenTheStartHasIt) {
  Soil truth = load_soil("lunar-nominal");
  truth.slip_sinkage = 3.5;
  const std::vector<Measurement> measurements = measure(truth, {0, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9});
  EXPECT_NEAR(fit_soil(load_soil("lunar-nominal"), measurements).soil.slip_sinkage, 3.5, 0.5);
}

TEST(Fit, KeepsWithinWhatIsPhysicalEvenForImpossibleMeasurements) {
  std::vector<Measurement> measurements;
  measurements.reserve(kFitSlips.size());
  for (const double slip : kFitSlips)
    measurements.push_back(measurement_of({kTestWheel, 80, slip, travel_at(slip), 0.01, -30}));
  for (const char* name : {"lunar", "lunar-nominal", "dry-sand", "sandy-loam"}) {
    core::Document file = core::Document::parse(core::to_toml(fit_soil(load_soil(name), measurements).soil), name);
    EXPECT_GE(core::degrees(core::read<Soil>(file).friction_rad), 19.999) << name;
  }
}

TEST(HeldOut, NeverSeesThePointOrItsRepeat) {
  const std::vector<double> slips = {0, 0.1, 0.2, 0.4, 0.41, 0.6, 0.8};
  const std::vector<Measurement> clean = measure({.friction_rad = 0.5}, slips);
  std::vector<Measurement> spoilt = clean;
  spoilt[4] = measure({.friction_rad = 0.9}, slips)[4];
  const std::vector<Soil> before = held_out_soils({}, clean), after = held_out_soils({}, spoilt);
  for (std::size_t i = 0; i < slips.size(); ++i) {
    EXPECT_EQ(before.at(i).friction_rad == after.at(i).friction_rad, i == 3 || i == 4) << slips[i];
  }
  EXPECT_TRUE(held_out_soils({}, measure({}, {0.1, 0.11, 0.5})).empty());
}

TEST(Trials, ComeFromColumnsByName) {
  const test::Scratch scratch;
  const auto file =
      scratch.write("t.csv", "Torque (Nm);Slip;Load (N);Sinkage (m)\n2,5;0,2;;\n;0,3;;\n3;0,4;120;0,01\n");
  const std::vector<Trial> trials = read_trials(file, kTestWheel, 80);
  ASSERT_EQ(trials.size(), 2);
  EXPECT_EQ(std::tuple(trials[0].slip, trials[0].load_n, trials[0].torque_n_m), std::tuple(0.2, 80, 2.5));
  EXPECT_EQ(std::tuple(trials[1].load_n, trials[1].sinkage_m, trials[1].drawbar_pull_n),
            std::tuple(120, 0.01, std::nullopt));
}

TEST(Trials, MayBeInPercentAndMillimetres) {
  const test::Scratch scratch;
  const auto trials = read_trials(scratch.write("t.csv", "Slip (%),Sinkage (mm)\n20,12\n20%,12\n"), kTestWheel, 80);
  ASSERT_EQ(trials.size(), 2);
  for (const Trial& trial : trials) EXPECT_EQ(std::tuple(trial.slip, trial.sinkage_m), std::tuple(0.2, 0.012));
}

TEST(Trials, TakeTheirWheelFromTheTableWhichTheCommandMayNotContradict) {
  const test::Scratch scratch;
  const auto file = scratch.write("t.csv",
                                  "Radius (mm),Width (cm),grouser_height_m,Grousers,Vertical load [kN],Slip,DP (N)\n"
                                  "140,10,0.015,18,0.075,0.2,19\n");
  const Trial trial = read_trials(file, {.radius_m = 0, .width_m = 0.1}, {}).front();
  const Wheel& wheel = trial.wheel;
  EXPECT_EQ(std::tuple(wheel.radius_m, wheel.width_m, wheel.grouser_height_m, wheel.grouser_count),
            std::tuple(0.14, 0.1, 0.015, 18));
  EXPECT_DOUBLE_EQ(trial.load_n, 75);
  EXPECT_EQ(trial.drawbar_pull_n, 19);
  EXPECT_THAT([&] { read_trials(file, {.radius_m = 0.28, .width_m = 0.1}, {}); }, test::refuses("Radius", "0.28"));
}

TEST(Trials, OfAnUnknownLoadOrOfSeveralWheelsAreRefused) {
  const test::Scratch scratch;
  const auto reading = [&](const char* text, std::optional<double> load_n) {
    return [&, text, load_n] { read_trials(scratch.write("t.csv", text), kTestWheel, load_n); };
  };
  EXPECT_THAT(reading("slip,load_n,sinkage_m\n0.2,80,0.01\n0.3,,0.01", {}), test::refuses("t.csv:3", "--load-n"));
  EXPECT_THAT(reading("slip,load_kg,sinkage_m\n0.2,8,0.01\n0.2,12,0.02", 80), test::refuses("load_kg", "load_n"));
  EXPECT_THAT(reading("slip,width_mm,sinkage_m\n0.2,80,0.01\n0.2,40,0.02", 80), test::refuses("width_mm", "one wheel"));
}

TEST(Trials, InTheWrongUnitAreRefused) {
  const test::Scratch scratch;
  const auto reading = [&](const char* text) {
    return [&, text] { read_trials(scratch.write("t.csv", text), kTestWheel, 80); };
  };
  EXPECT_THAT(reading("slip,sinkage_m\n20,0.01"), test::refuses("t.csv:2", "slip is 20", "0.2"));
  EXPECT_THAT(reading("slip,sinkage_m\n0.2,12"), test::refuses("t.csv:2", "metres"));
  EXPECT_THAT(reading("slip,sinkage_in\n0.2,1"), test::refuses("nothing to fit", "sinkage_m"));
}

}  // namespace
}  // namespace hadley::soil
