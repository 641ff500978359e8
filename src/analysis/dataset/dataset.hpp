#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "core/json.hpp"
#include "scenario/scenario.hpp"

// Labelled pictures of seeded places, Suns and poses, in COCO's format.
namespace hadley::dataset {

inline constexpr int kMostFrames = 1'000'000;

struct Request {
  std::int64_t frames = 100;
  std::filesystem::path out;
  int jobs = 0;                   // 0 for one on each core
  std::function<bool()> stopped;  // if given, every job asks it before each frame
};

// Makes the frames that the folder lacks, and returns what `hadley dataset` prints. A frame follows from the scenario
// and its own number alone.
core::Json make_dataset(scenario::Scenario scenario, const Request& request);

}  // namespace hadley::dataset
