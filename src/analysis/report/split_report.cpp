#include <algorithm>
#include <functional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "report/page.hpp"
#include "report/reports.hpp"

namespace hadley::report {
namespace {

using drive::Crossing;
using drive::CrossingSample;

constexpr double kPaperGain_per_s = 2;
constexpr std::size_t kCrossingPlotPoints = 600;

struct PaperRow {
  drive::RightSide before, after;
};
// Gronewold et al., Table 1, with their torques made positive forwards.
constexpr PaperRow kPaperRigid{{{1.765, 0.032}, {0.184, 0.224}, {}}, {{1.765, 0.030}, {0.189, 0.216}, {}}};
constexpr PaperRow kPaperFlexible{{{1.766, 0.035}, {0.181, 0.211}, {}}, {{1.761, 0.091}, {0.324, 0.542}, {}}};

bool is_rigid(const Crossing& crossing) { return crossing.yaw_gain_per_s == 0; }
bool is_tabled(const Crossing& crossing) {
  return crossing.holds_heading && (is_rigid(crossing) || crossing.yaw_gain_per_s == kPaperGain_per_s);
}

std::string table_name(const Crossing& crossing) {
  const std::string gain = is_rigid(crossing) ? "" : fmt::format("-k{}", crossing.yaw_gain_per_s);
  return fmt::format("{}-{}{}.csv", crossing.ground, crossing.rover, gain);
}

std::string crossing_csv(const Crossing& crossing) {
  std::string text = "time_s";
  for (const char* column : {"spin_rad_s", "torque_n_m", "slip"}) {
    for (const std::string_view wheel : drive::kCrossingWheels) text += fmt::format(",{}_{}", wheel, column);
  }
  for (const char* column : {"yaw_rad", "yaw_rate_rad_s", "roll_rad"})
    text += fmt::format(",front_{0},rear_{0}", column);
  text += ",stroke_m,heading_rad,heading_rate_rad_s,weak_side\n";
  for (const CrossingSample& s : crossing.samples) {
    text += fmt::format("{},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{}\n", s.time_s,
                        fmt::join(s.spin_rad_s, ","), fmt::join(s.torque_n_m, ","), fmt::join(s.slip, ","),
                        fmt::join(s.yaw_rad, ","), fmt::join(s.yaw_rate_rad_s, ","), fmt::join(s.roll_rad, ","),
                        s.stroke_m, s.heading_rad, s.heading_rate_rad_s, s.weak_side);
  }
  return text;
}

std::string table_one(std::span<const Crossing> crossings, bool rigid) {
  std::vector<std::string> header{rigid ? "Rigid, right side" : "Flexible, right side", "Paper"};
  Table::Rows rows{{"Speed before, rad/s"},
                   {"Speed after, rad/s"},
                   {"Torque before, N m"},
                   {"Torque after, N m"},
                   {"After over before"}};
  const auto add_column = [&](const drive::RightSide& before, const drive::RightSide& after) {
    const std::array spreads{before.spin_rad_s, after.spin_rad_s, before.torque_n_m, after.torque_n_m};
    for (std::size_t i = 0; i < spreads.size(); ++i) {
      rows[i].emplace_back(fmt::format("{:.3f} ± {:.3f}", spreads[i].mean, spreads[i].deviation));
    }
    rows.back().emplace_back(fmt::format("{:.2f}", after.torque_n_m.mean / before.torque_n_m.mean));
  };
  const PaperRow& paper = rigid ? kPaperRigid : kPaperFlexible;
  add_column(paper.before, paper.after);
  for (const Crossing& crossing : crossings) {
    if (!is_tabled(crossing) || is_rigid(crossing) != rigid) continue;
    header.push_back("Hadley, " + crossing.ground);
    add_column(crossing.before, crossing.after);
  }
  return to_html({header, rows});
}

std::string yaw_table(std::span<const Crossing> crossings) {
  Table::Rows rows;
  for (const Crossing& run : crossings) {
    rows.push_back({run.ground, is_rigid(run) ? run.rover : fmt::format("{}, K = {}", run.rover, run.yaw_gain_per_s),
                    is_rigid(run) ? "locked" : fmt::format("{:.2f}°", core::degrees(run.axle_yaw_rad)),
                    fmt::format("{:.2f}°", core::degrees(run.heading_rad))});
  }
  return to_html({{"Ground", "Rover", "Front axle", "Heading"}, rows});
}

Series crossing_series(const Crossing& crossing, std::string label,
                       const std::function<double(const CrossingSample&)>& value) {
  Series series{std::move(label)};
  const std::size_t stride = 1 + crossing.samples.size() / kCrossingPlotPoints;
  for (std::size_t i = 0; i < crossing.samples.size(); i += stride) {
    series.points.emplace_back(crossing.samples[i].time_s - crossing.front_enters_s, value(crossing.samples[i]));
  }
  return series;
}

// With the paper's vertical lines, where the front and the rear wheel enter.
std::string crossing_svg(const Crossing& crossing, Plot plot) {
  Box2 bounds;
  for (const Series& series : plot.series) {
    for (const Vec2& point : series.points) bounds.extend(point);
  }
  const double half = std::max(bounds.sizes().y(), plot.least_y_span) / 2, middle = bounds.center().y();
  for (const double time_s : {0.0, crossing.rear_enters_s - crossing.front_enters_s}) {
    plot.series.push_back({"", {{time_s, middle - half}, {time_s, middle + half}}, Mark::kDashes, 7});
  }
  plot.x_label = "time since the front wheel entered (s)";
  return to_svg(plot);
}

std::vector<std::string> crossing_figure(const Crossing& crossing) {
  std::vector<std::string> cards;
  const auto add = [&]<std::size_t kCount>(const char* title, const char* unit, double least_span, double scale,
                                           std::array<double, kCount> CrossingSample::* field) {
    constexpr std::array kWheels{"front left", "front right", "rear left", "rear right"};
    constexpr std::array kAxles{"front", "rear"};
    Plot plot{.title = title, .y_label = unit, .least_y_span = least_span};
    for (std::size_t i = 0; i < kCount; ++i) {
      plot.series.push_back(crossing_series(crossing, kCount == kWheels.size() ? kWheels[i] : kAxles.at(i),
                                            [&](const CrossingSample& s) { return scale * (s.*field)[i]; }));
    }
    cards.push_back(crossing_svg(crossing, plot));
  };
  const auto add_heading = [&](const char* title, const char* unit, double CrossingSample::* field) {
    const Series series =
        crossing_series(crossing, "", [&](const CrossingSample& s) { return core::degrees(s.*field); });
    cards.push_back(crossing_svg(crossing, {.title = title, .y_label = unit, .series = {series}, .least_y_span = 5}));
  };
  add("Wheel speed", "rad/s", 0.5, 1, &CrossingSample::spin_rad_s);
  add("Wheel torque", "N m", 0.3, 1, &CrossingSample::torque_n_m);
  add("Slip", "slip", 0.2, 1, &CrossingSample::slip);
  add_heading("Heading", "degrees", &CrossingSample::heading_rad);
  if (is_rigid(crossing)) {
    add_heading("Yaw rate", "degrees/s", &CrossingSample::heading_rate_rad_s);
  } else {
    add("Axle yaw", "degrees", 5, core::degrees(1), &CrossingSample::yaw_rad);
    add("Axle yaw rate", "degrees/s", 5, core::degrees(1), &CrossingSample::yaw_rate_rad_s);
  }
  return cards;
}

std::string gain_svg(std::span<const Crossing> crossings, const Crossing& tabled) {
  Plot plot{.title = "Front axle yaw, on " + tabled.ground, .y_label = "degrees", .least_y_span = 1};
  for (const Crossing& crossing : crossings) {
    if (crossing.ground != tabled.ground || is_rigid(crossing)) continue;
    plot.series.push_back(crossing_series(
        crossing, fmt::format("K = {}: {:.2f}°", crossing.yaw_gain_per_s, core::degrees(crossing.axle_yaw_rad)),
        [](const CrossingSample& s) { return core::degrees(s.yaw_rad[0]); }));
  }
  return crossing_svg(tabled, plot);
}

}  // namespace

void write_split_report(std::span<const drive::Crossing> crossings, const std::filesystem::path& folder) {
  Page page("Split traction",
            "SHREW's right wheels cross on to weaker ground, beside Gronewold et al.'s Gazebo results");
  page.heading(
      "Table 1: the right wheels, before and after",
      "Means and standard deviations at 1 kHz, with K = 2. Before is from 3 s until the front wheel enters; after is "
      "while both right wheels are on the patch. Torques are positive forwards.");
  page.cards({table_one(crossings, true), table_one(crossings, false)});
  page.paragraph(
      "On hard, level ground a wheel that rolls steadily needs almost no traction, so less friction hardly shows. The "
      "paper's torques scatter by more than their means, which points to its contact solver. On soil each wheel must "
      "pay for its own sinkage, so the imbalance is real.");
  page.heading("Yaw on the patch",
               "As in the paper, each rover steers to keep straight; the unsteered one only turns its wheels alike.");
  page.cards({yaw_table(crossings)});
  std::vector outputs{folder / "report.html"};
  for (const Crossing& crossing : crossings) outputs.push_back(folder / table_name(crossing));
  core::will_write(outputs);
  std::vector<std::string> gains;
  for (const Crossing& crossing : crossings) {
    core::write_text(folder / table_name(crossing), crossing_csv(crossing));
    if (!is_tabled(crossing)) continue;
    page.heading(
        fmt::format("Figure {}: the {} rover, on {}", is_rigid(crossing) ? 9 : 10, crossing.rover, crossing.ground));
    page.cards(crossing_figure(crossing));
    if (!is_rigid(crossing)) gains.push_back(gain_svg(crossings, crossing));
  }
  page.heading("Figure 11: the gain of the yaw loop");
  page.cards(gains);
  page.write(folder / "report.html");
}

}  // namespace hadley::report
