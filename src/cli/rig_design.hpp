#pragma once

#include <CLI/CLI.hpp>

namespace hadley::cli {

// `rig info` and `rig size`.
void add_rig_design(CLI::App& rig);

}  // namespace hadley::cli
