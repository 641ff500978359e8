#include "soil/validation/scores.hpp"

#include <cmath>
#include <map>

#include <fmt/format.h>

#include "soil/least_squares.hpp"
#include "soil/validation/calibration.hpp"

namespace hadley::soil::validation {
namespace {

bool counts_as_driven(const Study& study) { return study.motion == Motion::kDriving && study.weight > 0; }

// A slope that is climbed stands for a pull.
Quantity kind_of(Quantity quantity) { return quantity == Quantity::kSlope ? Quantity::kPull : quantity; }

}  // namespace

std::string label_of(Quantity quantity) {
  return std::array{"pull (% of load)", "side force (% of load)", "torque (% of load × radius)", "sinkage (mm)",
                    "slope (degrees)"}[static_cast<int>(quantity)];
}

double in_unit(const Study& study, const Point& point, double share) {
  if (point.quantity == Quantity::kSinkage) return 1000 * share * study.measurements[point.measurement].wheel.radius_m;
  return point.quantity == Quantity::kSlope ? core::degrees(share) : 100 * share;
}

std::function<double(double)> average_curve(std::span<const Study> studies, const Study& study, Quantity quantity) {
  const auto shape = [](const Eigen::VectorXd& at, double slip) {
    return at[0] + at[1] * slip + at[2] * std::tanh(slip / 0.1);
  };
  const auto residuals = [&](const Eigen::VectorXd& at) {
    std::vector<double> all;
    for (const Study& other : studies) {
      if (other.campaign == study.campaign || !counts_as_driven(other)) continue;
      for (const Point& point : other.points) {
        if (kind_of(point.quantity) != kind_of(quantity)) continue;
        const double measured = point.quantity == Quantity::kSlope ? std::tan(point.measured) : point.measured;
        all.push_back((shape(at, point.slip) - measured) / std::sqrt(static_cast<double>(other.measurements.size())));
      }
    }
    return Eigen::VectorXd(Eigen::VectorXd::Map(all.data(), std::ssize(all)));
  };
  const Eigen::VectorXd start = Eigen::VectorXd::Zero(3);
  if (study.motion != Motion::kDriving || residuals(start).size() == 0) return [](double) { return NAN; };
  return [=, best = least_squares(residuals, start)](double slip) {
    return quantity == Quantity::kSlope ? std::atan(shape(best, slip)) : shape(best, slip);
  };
}

double Score::rms(Variant variant) const {
  double sum = 0;
  for (const auto& error : errors) sum += core::square(error[variant]);
  return std::sqrt(sum / static_cast<double>(errors.size()));
}

std::string Score::row() const {
  std::string text = fmt::format("| {} | {} | {} |", name, label_of(quantity), errors.size());
  for (int variant = 0; variant < kVariants; ++variant) {
    const double error = rms(static_cast<Variant>(variant));
    text += std::isnan(error) ? " - |" : fmt::format(" {:.1f} |", error);
  }
  return text;
}

std::vector<Score> scores_of(std::span<const Study> studies) {
  std::vector<Score> scores{{"All driven wheels", Quantity::kPull}, {"All driven wheels", Quantity::kSinkage}};
  std::map<std::string, GranularConstants> without;
  for (const Study& study : studies) {
    if (!without.contains(study.campaign)) without[study.campaign] = calibrate(studies, study.campaign);
    Soil left_out = study.granular;
    left_out.constants = &without[study.campaign];
    const std::vector<Soil> fitted = held_out_soils(study.granular, study.measurements);
    for (const Quantity quantity :
         {Quantity::kPull, Quantity::kSlope, Quantity::kSideForce, Quantity::kTorque, Quantity::kSinkage}) {
      Score score{study.name, quantity};
      const auto average = average_curve(studies, study, quantity);
      for (const Point& point : study.points) {
        if (point.quantity != quantity) continue;
        const auto error_of = [&](double model) { return in_unit(study, point, model - point.measured); };
        const auto error_on = [&](const Soil& soil) { return error_of(point.model(soil, point.slip)); };
        score.errors.push_back({error_of(average(point.slip)), error_on(study.bekker), error_on(study.granular),
                                error_on(left_out), error_on(fitted.at(point.measurement))});
      }
      for (Score& pooled : std::span(scores).first(2)) {
        if (counts_as_driven(study) && pooled.quantity == quantity)
          std::ranges::copy(score.errors, back_inserter(pooled.errors));
      }
      if (!score.errors.empty()) scores.push_back(score);
    }
  }
  return scores;
}

double slope_error_deg(std::span<const Study> studies, std::span<const Score> scores, Variant variant) {
  double sum = 0, count = 0;
  for (const Score& score : scores) {
    const auto study = std::ranges::find(studies, score.name, &Study::name);
    if (study == studies.end() || !counts_as_driven(*study) || kind_of(score.quantity) != Quantity::kPull) continue;
    sum += core::square(score.quantity == Quantity::kSlope ? score.rms(variant)
                                                           : core::degrees(std::atan(score.rms(variant) / 100)));
    ++count;
  }
  return std::sqrt(sum / count);
}

}  // namespace hadley::soil::validation
