#include "scoring/thinning.hpp"

#include <algorithm>
#include <utility>

namespace hadley::scoring {
namespace {

constexpr std::size_t kMostBuckets = 1000;  // when halved, still about one for each pixel
constexpr std::size_t kMostTrackPoints = 4000;
constexpr double kLatest_s = 1e18;  // only a damaged recording has a later time

}  // namespace

void Envelope::Bucket::include(const Bucket& other) {
  if (other.lowest.y() < lowest.y()) lowest = other.lowest;
  if (other.highest.y() >= highest.y()) highest = other.highest;
}

void Envelope::add(double time_s, double value) {
  if (!std::isfinite(value) || !(std::abs(time_s) < kLatest_s)) return;
  if (buckets_.empty()) start_s_ = time_s;
  while (time_s - start_s_ >= kMostBuckets * bucket_s_) {
    bucket_s_ *= 2;
    for (const Bucket& bucket : std::exchange(buckets_, {})) append(bucket);
  }
  append({{time_s, value}, {time_s, value}});
}

void Envelope::append(const Bucket& bucket) {
  const auto number_of = [&](const Bucket& one) {
    return std::floor((std::max(one.lowest.x(), one.highest.x()) - start_s_) / bucket_s_);
  };
  if (buckets_.empty() || (number_of(bucket) > number_of(buckets_.back()) && buckets_.size() < kMostBuckets)) {
    buckets_.push_back(bucket);
  } else {
    buckets_.back().include(bucket);
  }
}

std::vector<Vec2> Envelope::points() const {
  std::vector<Vec2> points;
  for (auto [first, second] : buckets_) {
    if (second.x() < first.x()) std::swap(first, second);
    points.push_back(first);
    if (second != first) points.push_back(second);
  }
  return points;
}

void Track::add(const Vec2& point_m, double time_s) {
  if (!is_plausible(point_m)) return;
  last_m_ = point_m;
  if (!kept_m_.empty() && (point_m - kept_m_.back()).norm() < spacing_m_) return;
  kept_m_.push_back(point_m);
  times_s_.push_back(time_s);
  if (kept_m_.size() < kMostTrackPoints) return;
  double length_m = 0;
  for (std::size_t i = 1; i < kMostTrackPoints / 2; ++i) {
    kept_m_[i] = kept_m_[2 * i];
    times_s_[i] = times_s_[2 * i];
    length_m += (kept_m_[i] - kept_m_[i - 1]).norm();
  }
  kept_m_.resize(kMostTrackPoints / 2);
  times_s_.resize(kept_m_.size());
  spacing_m_ = length_m / kept_m_.size();
}

Vec2 Track::place_at_m(double time_s) const {
  if (kept_m_.empty()) return last_m_;
  return kept_m_[std::upper_bound(times_s_.begin() + 1, times_s_.end(), time_s) - times_s_.begin() - 1];
}

std::vector<Vec2> Track::points_m() const {
  std::vector<Vec2> points_m = kept_m_;
  if (!points_m.empty() && points_m.back() != last_m_) points_m.push_back(last_m_);
  return points_m;
}

}  // namespace hadley::scoring
