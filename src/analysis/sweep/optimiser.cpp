#include "sweep/optimiser.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <tuple>

#include <Eigen/Cholesky>

#include "core/random.hpp"

namespace hadley::sweep {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Space = std::span<const Dimension>;

// With each dimension from 0 to 1.
double distance_between(Space space, const Point& one, const Point& other) {
  double squared = 0;
  for (std::size_t i = 0; i < space.size(); ++i) {
    if (one[i] == other[i]) continue;
    squared += space[i].ordered ? core::square(static_cast<double>(one[i] - other[i]) / (space[i].levels - 1)) : 1;
  }
  return std::sqrt(squared);
}

int random_level(const Dimension& dimension, core::RandomStream& random) {
  return static_cast<int>(random.bits() % dimension.levels);
}

std::vector<Point> latin_hypercube(Space space, int count, core::RandomStream random) {
  std::vector<Point> points(count);
  for (const Dimension& dimension : space) {
    std::vector<int> strata(count);
    std::iota(strata.begin(), strata.end(), 0);
    for (int i = count - 1; i >= 0; --i) {
      std::swap(strata[i], strata[random.bits() % (i + 1)]);
      points[i].push_back(static_cast<int>((strata[i] + random.uniform()) / count * dimension.levels));
    }
  }
  std::ranges::sort(points);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

// The costs and then the excesses of each sample, one in each row. A column is in units of its spread, and its wildest
// values are cut off: those of a rover that barely moves would bend the model everywhere.
MatrixXd scaled_figures(std::span<const Sample* const> samples) {
  const auto costs = std::ssize(samples.front()->costs);
  MatrixXd figures(samples.size(), costs + std::ssize(samples.front()->excesses));
  for (Eigen::Index column = 0; column < figures.cols(); ++column) {
    for (Eigen::Index row = 0; row < figures.rows(); ++row) {
      figures(row, column) = column < costs ? samples[row]->costs[column] : samples[row]->excesses[column - costs];
    }
    std::vector<double> sorted(figures.col(column).begin(), figures.col(column).end());
    std::ranges::sort(sorted);
    const double upper = sorted[3 * (sorted.size() - 1) / 4], spread = upper - sorted.front();
    const double unit = spread > 0 ? spread : std::max(sorted.back() - sorted.front(), 1e-12);
    const double highest = (column < costs ? upper : std::max(upper, 0.0)) + 3 * unit;
    figures.col(column) = figures.col(column).cwiseMin(highest) / unit;
  }
  return figures;
}

// The mean of a Gaussian process with a Matern 5/2 kernel, through the samples nearest to a point.
class Surrogate {
 public:
  Surrogate(Space space, std::span<const Sample* const> samples, const MatrixXd& figures, const Point& centre)
      : space_(space) {
    constexpr std::size_t kMostSamples = 48;
    constexpr double kNugget = 1e-8;
    std::vector<std::pair<double, Eigen::Index>> nearest;
    for (const Sample* sample : samples) {
      nearest.emplace_back(distance_between(space, sample->point, centre), nearest.size());
    }
    std::ranges::sort(nearest);
    nearest.resize(std::min(nearest.size(), kMostSamples));
    weights_.resize(std::ssize(nearest), figures.cols());
    for (const auto& [distance, row] : nearest) {
      weights_.row(std::ssize(points_)) = figures.row(row);
      points_.push_back(samples[row]->point);
    }
    mean_ = weights_.colwise().mean();
    weights_.rowwise() -= mean_.transpose();
    MatrixXd covariances(weights_.rows(), weights_.rows());
    for (Eigen::Index i = 0; i < covariances.cols(); ++i) covariances.col(i) = covariances_with(points_[i]);
    covariances.diagonal().array() += kNugget;
    const Eigen::LLT<MatrixXd> factor(covariances);
    for (Eigen::Index i = 0; i < weights_.cols(); ++i) weights_.col(i) = factor.solve(VectorXd(weights_.col(i)));
  }

  VectorXd operator()(const Point& point) const {
    return mean_ + weights_.transpose().lazyProduct(covariances_with(point));
  }

 private:
  VectorXd covariances_with(const Point& point) const {
    constexpr double kLength = 2;
    VectorXd covariances(points_.size());
    for (Eigen::Index i = 0; i < covariances.size(); ++i) {
      const double x = std::sqrt(5) * distance_between(space_, point, points_[i]) / kLength;
      covariances[i] = (1 + x + x * x / 3) * std::exp(-x);
    }
    return covariances;
  }

  Space space_;
  std::vector<Point> points_;
  MatrixXd weights_;
  VectorXd mean_;
};

// What one new design aims for: the least first cost, within the limits and any bound on another cost.
struct Aim {
  Eigen::Index costs = 1, bounded = 0;
  double bound = HUGE_VAL;

  std::pair<double, double> rank(const VectorXd& figures) const {
    return {figures.tail(figures.size() - costs).cwiseMax(0).sum() + std::max(0.0, figures[bounded] - bound),
            figures[0]};
  }
  Eigen::Index best_row(const MatrixXd& figures) const {
    Eigen::Index best = 0;
    for (Eigen::Index row = 1; row < figures.rows(); ++row) {
      if (rank(figures.row(row)) < rank(figures.row(best))) best = row;
    }
    return best;
  }
};

class Round {
 public:
  Round(Space space, std::span<const Sample> samples) : space_(space), samples_(samples) {
    for (const Sample& sample : samples) {
      if (!sample.costs.empty()) sound_.push_back(&sample);
    }
    if (!sound_.empty()) figures_ = scaled_figures(sound_);
  }

  std::vector<Point> propose(int count, std::int64_t seed) {
    while (std::ssize(chosen_) < count) {
      const std::size_t number = samples_.size() + chosen_.size();
      core::RandomStream random(seed, "design", number);
      std::optional<Point> point = sound_.empty() ? std::nullopt : most_promising(number, random);
      if (!point) point = least_known(random);
      if (!point) break;
      chosen_.push_back(*point);
    }
    return chosen_;
  }

 private:
  struct Neighbour {
    double distance = HUGE_VAL;  // to any sample, or design of this round
    bool failed = false;         // the nearest sample
  };

  // None if the point is taken, or if any is nearer than `least_distance`.
  std::optional<Neighbour> neighbour_of(const Point& point, double least_distance) const {
    Neighbour nearest;
    for (const Sample& sample : samples_) {
      const double distance = distance_between(space_, point, sample.point);
      if (distance < least_distance) return std::nullopt;
      if (distance < nearest.distance) nearest = {distance, sample.costs.empty()};
    }
    for (const Point& other : chosen_) {
      nearest.distance = std::min(nearest.distance, distance_between(space_, point, other));
    }
    return nearest.distance > 0 && nearest.distance >= least_distance ? std::optional(nearest) : std::nullopt;
  }

  Aim aim_of(std::size_t number) const {
    Aim aim{std::ssize(sound_.front()->costs)};
    if (aim.costs == 1 || number % 2 == 0) return aim;
    const Eigen::Index best = aim.best_row(figures_);
    aim.bounded = 1 + static_cast<Eigen::Index>(number / 2) % (aim.costs - 1);
    // Multiples of the golden ratio spread evenly, however many there are. A few ask for more than was ever reached.
    const double share = std::fmod(static_cast<double>(number >> 1U) * std::numbers::phi, 1);
    aim.bound = std::lerp(figures_(best, aim.bounded), figures_.col(aim.bounded).minCoeff(), 1.1 * share);
    return aim;
  }

  // Some of the keys move, by steps of any size from fine to the whole range.
  Point stepped(Point point, core::RandomStream& random) const {
    const double size = std::pow(10, random.uniform(-2.7, 0));
    for (std::size_t i = 0; i < space_.size(); ++i) {
      if (random.uniform() < 0.4) continue;
      const int last = space_[i].levels - 1;
      const auto step = static_cast<int>(std::lround(size * random.normal() * std::max(last, 3)));
      if (step != 0)
        point[i] = space_[i].ordered ? std::clamp(point[i] + step, 0, last) : random_level(space_[i], random);
    }
    return point;
  }

  // By a random walk downhill on the surrogate, from the best sample.
  std::optional<Point> most_promising(std::size_t number, core::RandomStream& random) const {
    // The distance to keep takes turns between refining and exploring, as in Regis and Shoemaker's CORS.
    constexpr std::array kSpacings{0.003, 0.03, 0.01, 0.1, 0.003, 0.03, 0.25};
    constexpr int kSteps = 400;
    const double spacing = kSpacings.at(number / 2 % kSpacings.size());
    const Aim aim = aim_of(number);
    Point best = sound_[aim.best_row(figures_)]->point;
    const Surrogate surrogate(space_, sound_, figures_, best);
    // The room round a point goes first, up to that spacing. A point that is taken has none.
    std::tuple least(0.0, false, std::pair(HUGE_VAL, HUGE_VAL));
    for (int step = 0; step < kSteps; ++step) {
      Point candidate = stepped(best, random);
      const std::pair promise = aim.rank(surrogate(candidate));
      // Only the search for its neighbour grows with the samples, so it is spared if no answer would do.
      if (!(std::tuple(-spacing, false, promise) < least)) continue;
      const std::optional<Neighbour> neighbour = neighbour_of(candidate, -std::get<0>(least));
      if (!neighbour) continue;
      const std::tuple rank(-std::min(spacing, neighbour->distance), neighbour->failed, promise);
      if (!(rank < least)) continue;
      least = rank;
      best = std::move(candidate);
    }
    return std::get<0>(least) < 0 ? std::optional(best) : std::nullopt;
  }

  std::optional<Point> least_known(core::RandomStream& random) const {
    // Enough to meet the last level that is left, when the samples have taken all the others.
    const std::size_t most_draws = 20 * (samples_.size() + chosen_.size()), enough_draws = 100;
    std::optional<Point> best;
    double furthest = 0;
    for (std::size_t draw = 0; draw < enough_draws || (!best && draw < most_draws); ++draw) {
      Point candidate;
      for (const Dimension& dimension : space_) candidate.push_back(random_level(dimension, random));
      const std::optional<Neighbour> neighbour = neighbour_of(candidate, furthest);
      if (neighbour && neighbour->distance > furthest)
        std::tie(furthest, best) = std::pair(neighbour->distance, candidate);
    }
    return best;
  }

  Space space_;
  std::span<const Sample> samples_;
  std::vector<const Sample*> sound_;  // that did not fail
  MatrixXd figures_;                  // of those
  std::vector<Point> chosen_;
};

}  // namespace

std::vector<Point> propose_round(Space space, std::span<const Sample> samples, int count, std::int64_t seed) {
  if (!samples.empty()) return Round(space, samples).propose(count, seed);
  constexpr int kFirstPerKey = 4;
  return latin_hypercube(space, std::max(count, kFirstPerKey * static_cast<int>(space.size())),
                         core::RandomStream(seed, "hypercube"));
}

std::vector<std::size_t> pareto_front(std::span<const std::vector<double>> costs) {
  std::vector<std::size_t> front;
  for (std::size_t row = 0; row < costs.size(); ++row) {
    const auto beats = [&](const std::vector<double>& other) {
      return other != costs[row] && std::ranges::equal(other, costs[row], std::less_equal());
    };
    if (std::ranges::none_of(costs, beats)) front.push_back(row);
  }
  return front;
}

}  // namespace hadley::sweep
