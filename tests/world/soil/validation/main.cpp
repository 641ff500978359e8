// Calibrates the granular model, prints its constants and the table of docs/validation.md, and draws that page's plots.
#include <cmath>
#include <cstdio>

#include <fmt/format.h>

#include "core/files.hpp"
#include "report/plot.hpp"
#include "soil/validation/calibration.hpp"
#include "soil/validation/scores.hpp"

namespace hadley::soil::validation {
namespace {

using report::Mark;

report::Plot plot_of(std::span<const Study> studies, const Study& study, Quantity quantity) {
  report::Plot plot{
      .title = study.name, .x_label = "slip", .y_label = label_of(quantity), .width_px = 440, .height_px = 330};
  std::vector<std::vector<const Point*>> curves;
  for (const Point& point : study.points) {
    if (point.quantity != quantity) continue;
    const auto same = std::ranges::find(curves, point.curve, [](const auto& curve) { return curve[0]->curve; });
    (same == curves.end() ? curves.emplace_back() : *same).push_back(&point);
  }
  const auto line = [&](const std::vector<const Point*>& curve, const auto& model) {
    const auto [low, high] = std::ranges::minmax(curve, {}, &Point::slip);
    std::vector<Vec2> points;
    for (int i = 0; i <= 50; ++i) {
      const double slip = std::lerp(low->slip, high->slip, i / 50.0);
      points.emplace_back(slip, in_unit(study, *curve[0], model(slip)));
    }
    return points;
  };
  for (int colour = 0; const std::vector<const Point*>& curve : curves) {
    const bool alone = curves.size() == 1;
    report::Series measured{alone ? "measured" : curve[0]->curve, {}, Mark::kDots, colour};
    for (const Point* point : curve) measured.points.emplace_back(point->slip, in_unit(study, *point, point->measured));
    // The line is for the load of the curve's middle run.
    const auto model = [&](double slip) { return curve[curve.size() / 2]->model(study.granular, slip); };
    plot.series.insert(plot.series.end(),
                       {measured, {alone ? "model" : "", line(curve, model), Mark::kLine, colour++}});
  }
  if (const auto average = average_curve(studies, study, quantity); !std::isnan(average(0))) {
    plot.series.push_back({"average curve", line(curves.front(), average), Mark::kDashes, std::ssize(curves)});
  }
  return plot;
}

void validate(const std::filesystem::path& data, const std::filesystem::path& out) {
  const std::vector<Study> studies = read_studies(data);
  const GranularConstants constants = calibrate(studies);
  for (const Prior& prior : kPriors) fmt::print(".{} = {:.3g},\n", prior.name, constants.*prior.field);

  const std::vector<Score> scores = scores_of(studies);
  for (const Score& score : scores) fmt::print("{}\n", score.row());
  fmt::print("Degrees of slope: left out {:.1f}, Bekker {:.1f}, fitted {:.1f}\n",
             slope_error_deg(studies, scores, kLeftOut), slope_error_deg(studies, scores, kBekker),
             slope_error_deg(studies, scores, kFitted));
  for (const Study& study : studies) {
    std::vector<report::Plot> plots;
    for (const Score& score : scores) {
      if (score.name == study.name) plots.push_back(plot_of(studies, study, score.quantity));
    }
    core::write_text(out / (study.file_stem + ".svg"), report::to_svg(plots, 2));
  }
}

}  // namespace
}  // namespace hadley::soil::validation

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("give the folder of measurements and the folder for the plots");
  hadley::soil::validation::validate(argv[1], argv[2]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "validate_soil: %s\n", error.what());
  return 2;
}
