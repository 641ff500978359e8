#include "traces/timing.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/ranges.hpp"

namespace hadley::traces {
namespace {

using Indexes = std::vector<std::size_t>;

// A shorter trace was typed, and means every row.
constexpr std::size_t kShortestLog = 100;

void keep_only(Series& series, const Indexes& kept) {
  series.times_s = core::transformed(kept, [&](std::size_t i) { return series.times_s[i]; });
  series.values = core::transformed(kept, [&](std::size_t i) { return series.values[i]; });
}

Indexes indexes_between(std::size_t first, std::size_t end) {
  Indexes indexes(end - first);
  std::iota(indexes.begin(), indexes.end(), first);
  return indexes;
}

// The longest subsequence that never goes back, by patience sorting. It works from the end, so that of two stamps
// that disagree, the one that goes back is left out.
Indexes longest_in_order(const std::vector<double>& times_s) {
  Indexes starts, next(times_s.size());
  const auto time_at = [&](std::size_t i) { return times_s[i]; };
  for (std::size_t i = times_s.size(); i-- > 0;) {
    const auto start = std::ranges::upper_bound(starts, times_s[i], std::greater(), time_at);
    if (start != starts.begin()) next[i] = *(start - 1);
    (start == starts.end() ? starts.emplace_back() : *start) = i;
  }
  Indexes order{starts.back()};
  while (order.size() < starts.size()) order.push_back(next[order.back()]);
  return order;
}

double greatest_lateness_s(const std::vector<double>& times_s) {
  double latest_s = times_s.front(), lateness_s = 0;
  for (const double time_s : times_s) {
    latest_s = std::max(latest_s, time_s);
    lateness_s = std::max(lateness_s, latest_s - time_s);
  }
  return lateness_s;
}

// A few stamps out of order may be wrong, so their samples go. Many that are each a little late were only filed so.
void put_in_order(Series& series, const Place& place) {
  constexpr double kMostStepsLate = 5;
  const std::vector<double>& times_s = series.times_s;
  const std::size_t count = times_s.size(), first = std::ranges::is_sorted_until(times_s) - times_s.begin();
  if (first == count) return;
  Indexes order = longest_in_order(times_s);
  if (count - order.size() <= count / 20) {
    series.repairs.push_back(fmt::format("{}: the time goes back; {} of {} samples are out of order, and are left out",
                                         place(first), count - order.size(), count));
  } else if (std::ranges::is_sorted(times_s, std::greater()) ||
             (count > kShortestLog && greatest_lateness_s(times_s) <= kMostStepsLate * usual_step(times_s))) {
    series.repairs.push_back(fmt::format("{}: the time goes back, so the samples are sorted by it", place(first)));
    order = indexes_between(0, count);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return times_s[i]; });
  } else {
    throw core::InputError("{}: the time goes back; put the rows in order, or cut the log where its clock was reset",
                           place(first));
  }
  keep_only(series, order);
}

// Samples that arrive together get one stamp. If that is the rule, they were taken evenly until the next.
void part_repeats(Series& series) {
  constexpr double kLongestBatch_s = 0.25;
  std::vector<double>& times_s = series.times_s;
  Indexes firsts;
  std::size_t repeats = 0;
  for (std::size_t i = 0; i < times_s.size(); ++i) {
    if (i == 0 || times_s[i] != times_s[i - 1]) {
      firsts.push_back(i);
    } else if (series.values[i] != series.values[i - 1]) {
      ++repeats;
    }
  }
  const double step_s = usual_step(times_s);
  if (repeats <= firsts.size() / 4 || step_s == 0) return keep_only(series, firsts);
  if (step_s > kLongestBatch_s) {
    throw core::InputError(
        "{}: {} rows repeat the time of the row before; write the times with more decimals, or give --rate-hz",
        series.file, repeats);
  }
  series.repairs.push_back(
      fmt::format("{}: {} samples share a time with the one before, and are spread evenly", series.file, repeats));
  firsts.push_back(times_s.size());
  for (std::size_t batch = 1; batch < firsts.size(); ++batch) {
    const std::size_t first = firsts[batch - 1], end = firsts[batch];
    const double span_s = end < times_s.size() ? std::min(times_s[end] - times_s[first], 2 * step_s) : step_s;
    for (std::size_t i = first + 1; i < end; ++i) times_s[i] += span_s * (i - first) / (end - first);
  }
  // Near a large time, doubles may be too coarse to part them.
  firsts = indexes_between(0, times_s.size());
  std::erase_if(firsts, [&](std::size_t i) { return i > 0 && times_s[i] <= times_s[i - 1]; });
  keep_only(series, firsts);
}

// A first stamp may be from before the clock was set.
void drop_stray_ends(Series& series) {
  constexpr std::size_t kMostStrays = 5;
  const std::vector<double>& times_s = series.times_s;
  if (times_s.size() <= kShortestLog) return;
  const std::size_t last = times_s.size() - 1;
  const double length_s = times_s[last - kMostStrays] - times_s[kMostStrays];
  // Far beyond a pause that a typed trace might end with.
  const double far_s = std::max(10 * length_s, 60.0);
  std::size_t first = 0, end = times_s.size();
  while (times_s[kMostStrays] - times_s[first] > far_s) ++first;
  while (times_s[end - 1] - times_s[last - kMostStrays] > far_s) --end;
  if (end - first == times_s.size()) return;
  series.repairs.push_back(
      fmt::format("{}: {} of the samples at its ends are far from the rest in time, and are left out", series.file,
                  times_s.size() - (end - first)));
  keep_only(series, indexes_between(first, end));
}

void check_gaps(Series& series) {
  const std::vector<double>& times_s = series.times_s;
  const double least_gap_s = std::max(0.5, 10 * usual_step(times_s));
  double missing_s = 0, longest_s = 0, after_s = 0;
  for (std::size_t i = 1; i < times_s.size(); ++i) {
    const double step_s = times_s[i] - times_s[i - 1];
    if (step_s <= least_gap_s) continue;
    missing_s += step_s;
    if (step_s > longest_s) after_s = times_s[i - 1] - times_s.front();
    longest_s = std::max(longest_s, step_s);
  }
  if (missing_s == 0) return;
  // A few rows draw their straight lines on purpose. In a log, the scores would be of a ride that nobody had.
  if (times_s.size() > kShortestLog && missing_s > (times_s.back() - times_s.front()) / 4) {
    throw core::InputError(
        "{}: gaps make up over a quarter of it, the longest of {:.3g} s after {:.3g} s; cut it there", series.file,
        longest_s, after_s);
  }
  series.repairs.push_back(
      fmt::format("{} has a gap of {:.3g} s, which is bridged with a straight line", series.file, longest_s));
}

}  // namespace

double usual_step(std::span<const double> times) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < times.size(); ++i) {
    if (times[i] != times[i - 1]) steps.push_back(std::abs(times[i] - times[i - 1]));
  }
  if (steps.empty()) return 0;
  const auto middle = steps.begin() + std::ssize(steps) / 2;
  std::ranges::nth_element(steps, middle);
  return *middle;
}

bool is_clock(std::span<const double> times) {
  std::size_t advances = 0;
  for (std::size_t i = 1; i < times.size(); ++i) advances += times[i] > times[i - 1] ? 1 : 0;
  return 2 * advances >= times.size();
}

void repair_times(Series& series, const Place& place) {
  put_in_order(series, place);
  part_repeats(series);
  drop_stray_ends(series);
  if (series.times_s.size() < 2) {
    throw core::InputError("{} has {} moment with all of {}, {} and {}; a trace needs at least two", series.file,
                           series.times_s.empty() ? "no" : "only one", series.names[0], series.names[1],
                           series.names[2]);
  }
  if (const double length_s = series.times_s.back() - series.times_s.front(); length_s > cueing::Trace::kLongest_s) {
    throw core::InputError("{} lasts {:.6g} s, and the limit is {} s; shorten it, or check the unit of its time",
                           series.file, length_s, cueing::Trace::kLongest_s);
  }
  check_gaps(series);
}

}  // namespace hadley::traces
