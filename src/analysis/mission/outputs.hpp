#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "mission/draws.hpp"
#include "mission/planner.hpp"

namespace hadley::mission {

struct Result {
  Planned planned;
  std::vector<Draw> draws;

  std::size_t successes() const { return std::ranges::count(draws, "", &Draw::failure); }
  // The least, the median and the greatest, of the draws that got to the end; none if none did.
  std::optional<std::array<double, 3>> spread(double (*measure)(const Draw&)) const;
};

// Those that a plan may replace.
std::vector<std::filesystem::path> plan_files_in(const std::filesystem::path& folder, const scenario::Setup& setup);
// The tables, and a scenario for the whole plan and for each leg. What an earlier plan has left there goes.
void write_plan_files(const scenario::Setup& setup, const Result& result, const std::filesystem::path& folder);
void write_report(const scenario::Setup& setup, const Result& result, const std::filesystem::path& file);

}  // namespace hadley::mission
