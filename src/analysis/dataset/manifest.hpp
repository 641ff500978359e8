#pragma once

#include <string>

#include "core/json.hpp"
#include "scenario/setup.hpp"

// All that a data set's frames follow from. It names no path, so the data set may be moved and then carried on.
namespace hadley::dataset {

// Its value is the format.
inline constexpr const char* kManifestKey = "hadley_dataset";

core::Json manifest_of(const scenario::Setup& setup);
// What `held` was made with that `wanted` is not, as in "another rover"; empty if they agree.
std::string difference_between(const core::Json& held, const core::Json& wanted);

}  // namespace hadley::dataset
