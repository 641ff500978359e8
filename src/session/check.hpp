#pragma once

#include <string>
#include <vector>

#include "scenario/setup.hpp"

namespace hadley::session {

// Does all that a run does before its first step, and so throws the same InputErrors. Returns what would let it start
// but spoil it: a rover that cannot stand, a goal with no route, an event that cannot fire.
std::vector<std::string> check(const scenario::Setup& setup);

}  // namespace hadley::session
