#include "trials/trials.hpp"

#include <fmt/format.h>

#include "cli/scenario_options.hpp"

namespace hadley::cli {
namespace {

void add_wheel(CLI::App& program) {
  static trials::WheelRequest request;
  CLI::App& command = *program.add_subcommand("wheel", "Test one wheel on a soil, with the tick's own soil code");
  const CLI::Option* radius = add_number(command, "--radius-m", request.wheel.radius_m, 0.005, 5, "Radius of the rim");
  const CLI::Option* width = add_number(command, "--width-m", request.wheel.width_m, 0.002, 5, "Width of the rim");
  add_number(command, "--grouser-height-m", request.wheel.grouser_height_m, 0, 0.5, "Beyond the rim");
  add_number(command, "--grouser-count", request.wheel.grouser_count, 0, 500, "Round the rim; 0 is close together");
  static std::optional<double> stiffness_n_m;
  add_number(command, "--stiffness-n-m", stiffness_n_m, 1, 1e9, "Radial; by default the wheel is rigid");
  add_number(command, "--open-share", request.wheel.open_share, 0, 0.9, "Of a mesh's tread, which soil passes through");
  add_number(command, "--gravity-m-s2", request.gravity_m_s2, 0.01, 30, "On the soil; with --fit, by default 9.81")
      ->default_str(fmt::to_string(core::kMoonGravity_m_s2));
  add_number(command, "--slip-angle-deg", request.slip_angle_deg, -89, 89,
             "Between the wheel's heading and its travel");
  add_number(command, "--load-n", request.load_n, 0.01, 1e6, "Vertical load")
      ->default_str(fmt::to_string(trials::kApolloLoad_n));
  add_number(command, "--slip", request.slips, -1, 1, "Slips, from -1 (locked) to 1 (spinning)")->delimiter(',');
  command.add_option("--soil", request.soil, "A built-in soil or a TOML file")->capture_default_str();
  CLI::Option* fit = command.add_option("--fit", request.fit, "Fit the soil to this CSV file of measured runs");
  command.add_option("--out", request.out, "The TOML file for the fitted soil")->needs(fit)->check(writes({".toml"}));
  fit->needs("--out")->excludes("--slip", "--slip-angle-deg");
  on_run(command, [fit, radius, width] {
    // A fit takes nothing from Apollo's wheel.
    if (fit->count() > 0 && radius->count() == 0) request.wheel.radius_m = 0;
    if (fit->count() > 0 && width->count() == 0) request.wheel.width_m = 0;
    if (stiffness_n_m) request.wheel.carcass = {.stiffness_n_m = *stiffness_n_m};
    return trials::test_wheel(request);
  });
}

void add_slope(CLI::App& program) {
  static trials::SlopeRequest request;
  CLI::App& command = *program.add_subcommand("slope", "Slip, torque and energy against slope, uphill and across");
  command.add_option("model", request.model, "A built-in rover or a file")->required();
  add_package_path(command, request.access);
  add_overrides(command, request.overrides, "Change the rover or the soil, as in --set rover.wheels.radius_m=0.3");
  command.add_option("--soil", request.soil,
                     "A built-in soil or a file; by default lunar, with its loose and firm ends");
  add_number(command, "--gravity-m-s2", request.gravity_m_s2, 0.01, 30, "9.81 to compare with a test on Earth");
  add_number(command, "--step-s", request.step_s, 0.001, 0.02, "By default the longest that keeps the accuracy");
  add_value(command, "--out FILE", request.out, "Write the plots to an .html or .svg file, or the rows to a .csv file")
      ->check(writes({".html", ".svg", ".csv"}));
  on_run(command, [] { return trials::test_slopes(request); });
}

void add_shrew(CLI::App& program) {
  static ScenarioOptions scenario{.name = "split-traction"};
  static trials::SplitRequest request;
  static int runs = 100;
  CLI::App& shrew = *program.add_subcommand("shrew", "Experiments with the articulated rover")->require_subcommand(1);

  CLI::App& split =
      *shrew.add_subcommand("split", "The paper's split-traction runs, on soil and on its friction values");
  scenario.add_to(split);
  split.add_option("--rigid", request.rigid_model, "The rover to compare with")->capture_default_str();
  add_value(split, "--out DIR", request.out, "Write report.html, and each run at 1 kHz as CSV");
  on_run(split, [] { return trials::test_split_traction(scenario.load(), request); });

  CLI::App& feel = *shrew.add_subcommand("feel", "How surely it feels a left-right imbalance, over seeded runs");
  scenario.add_to(feel);
  add_number(feel, "--runs", runs, 1, 100'000, "On split ground, and as many on uniform ground");
  on_run(feel, [] { return trials::test_imbalance_detection(scenario.load(), runs); });
}

void add_contact(CLI::App& program) {
  static capture::BounceSettings bounce;
  static std::string compensation = "auto";
  static std::filesystem::path out;
  CLI::App& command = *program.add_subcommand("contact", "Bounce a mass once through the hybrid loop of a late table");
  capture::LoopSettings& loop = bounce.loop;
  add_number(command, "--mass-kg", bounce.mass_kg, 0.001, 1e7, "Of the body");
  add_number(command, "--stiffness-n-m", bounce.stiffness_n_m, 0.001, 1e10, "Of the contact");
  add_number(command, "--damping-ratio", bounce.damping_ratio, 0, 1, "Of the contact");
  add_number(command, "--speed-m-s", bounce.speed_m_s, 1e-5, 10, "Of the approach");
  add_number(command, "--delay-ms", loop.delay_ms, 0, capture::kLongestDelay_ms, "Of the table");
  command.add_option("--compensation", compensation, "Of the delay; auto is told nothing of the contact")
      ->capture_default_str()
      ->check(CLI::IsMember({"none", "auto"}, CLI::ignore_case));
  add_number(command, "--assumed-delay-ms", loop.assumed_delay_ms, 0, capture::kLongestDelay_ms,
             "What auto is told; by default the truth");
  add_number(command, "--noise-n", loop.noise_n, 0, 1e4, "RMS noise of the force sensor")->default_str("");
  add_number(command, "--pose-noise-m", loop.pose_noise_m, 0, 0.01, "RMS noise of the table's measured position")
      ->default_str("");
  add_number(command, "--seed", bounce.seed, 0, 1e15, "Of the noise");
  add_number(command, "--force-limit-n", bounce.force_limit_n, 0.001, 1e9, "At which the monitor stops the table")
      ->default_str("");
  add_value(command, "--out FILE.html", out, "Write a report, with the map of stability and the wire test")
      ->check(writes({".html"}));
  on_run(command, [] {
    using enum capture::Compensation;
    bounce.loop.compensation = core::lower_case(compensation) == "auto" ? kAuto : kNone;
    return trials::test_contact(bounce, out);
  });
}

const Subcommand kTrials(add_wheel, add_slope, add_shrew, add_contact);

}  // namespace
}  // namespace hadley::cli
