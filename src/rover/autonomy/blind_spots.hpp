#pragma once

#include "autonomy/arc_search.hpp"
#include "autonomy/cost_map.hpp"

// Cameras see ahead, but a rover also sweeps sideways: in a tight turn, in reverse, and down a slope that it crosses.
namespace hadley::autonomy {

// Sets the `blindness` of a map that was made from the survey.
void add_blind_spots(const Survey& survey, CostMap& map);

// For one step of a rover that is now at `from`, in metres of easy driving: how much of the ground that it then comes
// on to, or may slide on to, it has not seen. Only the next few steps count, since it will look again before the rest.
float blind_cost(const CostMap& map, const Mobility& mobility, const FlatPose& from, const FlatPose& after, int gear);

}  // namespace hadley::autonomy
