#pragma once

#include <algorithm>
#include <ctime>
#include <functional>
#include <vector>

namespace hadley::bench {

// Of the whole process, since some libraries work on threads of their own.
inline double processor_s(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

inline double processor_ms(const std::function<void()>& work) { return 1e3 * processor_s(work); }

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace hadley::bench
