#include "scoring/statistics.hpp"

#include <algorithm>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>
#include <fmt/format.h>

namespace hadley::scoring {
namespace {

// Wilcoxon's signed-rank test. Differences within `tolerance` of each other are ties, since rounding parts them.
double signed_rank_p(std::vector<double> differences, double tolerance) {
  std::erase_if(differences, [&](double difference) { return std::abs(difference) <= tolerance; });
  if (differences.empty()) return NAN;
  std::ranges::sort(differences, {}, [](double difference) { return std::abs(difference); });
  // Doubled, so that the mean rank of a tie is whole.
  std::vector<std::size_t> ranks;
  std::size_t positive = 0, total = 0;
  for (std::size_t first = 0, end = 0; first < differences.size(); first = end) {
    while (end < differences.size() && std::abs(differences[end]) - std::abs(differences[first]) <= tolerance) ++end;
    for (std::size_t i = first; i < end; ++i) {
      total += ranks.emplace_back(first + 1 + end);
      positive += differences[i] > 0 ? ranks.back() : 0;
    }
  }
  const std::size_t lesser = std::min(positive, total - positive);
  constexpr std::size_t kMostExact = 100;
  if (ranks.size() > kMostExact) {
    double variance = 0;
    for (const std::size_t rank : ranks) variance += std::pow(static_cast<double>(rank) / 2, 2);
    return std::erfc((static_cast<double>(total) / 2 - static_cast<double>(lesser)) / std::sqrt(2 * variance));
  }
  // The null distribution of the rank sum, in which each rank is positive with probability 1/2.
  std::vector<double> probabilities(lesser + 1);
  probabilities.front() = 1;
  for (const std::size_t rank : ranks) {
    for (std::size_t sum = lesser + 1; sum-- > 0;)
      probabilities[sum] = (probabilities[sum] + (sum >= rank ? probabilities[sum - rank] : 0)) / 2;
  }
  return std::min(1.0, 2 * std::accumulate(probabilities.begin(), probabilities.end(), 0.0));
}

}  // namespace

Description describe(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return {};
  std::ranges::sort(values);
  const std::size_t count = values.size();
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(count);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {.count = count,
          .mean = mean,
          .deviation = count == 1                        ? NAN
                       : values.front() == values.back() ? 0
                                                         : std::sqrt(squares / static_cast<double>(count - 1)),
          .min = values.front(),
          .median = std::midpoint(values[(count - 1) / 2], values[count / 2]),
          .max = values.back()};
}

PairedTest paired_test(std::span<const double> first, std::span<const double> second) {
  std::vector<double> differences;
  double tolerance = 0;
  for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
    if (!std::isfinite(second[i] - first[i])) continue;
    differences.push_back(second[i] - first[i]);
    tolerance = std::max({tolerance, 1e-12 * std::abs(first[i]), 1e-12 * std::abs(second[i])});
  }
  const Description change = describe(differences);
  PairedTest test{.pairs = change.count, .difference = change.mean};
  if (change.count < 2) return test;
  test.wilcoxon_p = signed_rank_p(differences, tolerance);
  // With no spread there is no t.
  if (change.deviation <= tolerance || !std::isfinite(change.deviation)) return test;
  const boost::math::students_t distribution(static_cast<double>(change.count - 1));
  const double error = change.deviation / std::sqrt(static_cast<double>(change.count));
  const double margin = boost::math::quantile(distribution, 0.975) * error;
  test.low = change.mean - margin;
  test.high = change.mean + margin;
  test.t = change.mean / error;
  test.p = 2 * boost::math::cdf(distribution, -std::abs(test.t));
  test.effect_size = change.mean / change.deviation;
  return test;
}

std::vector<double> holm_adjusted(const std::vector<double>& p_values) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < p_values.size(); ++i) {
    if (!std::isnan(p_values[i])) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
  std::vector<double> adjusted = p_values;
  double floor = 0;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    floor = std::clamp(static_cast<double>(order.size() - rank) * p_values[order[rank]], floor, 1.0);
    adjusted[order[rank]] = floor;
  }
  return adjusted;
}

std::string format_value(double value) {
  if (!std::isfinite(value)) return "\u2013";
  return std::abs(value) >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value + 0.0);
}

}  // namespace hadley::scoring
