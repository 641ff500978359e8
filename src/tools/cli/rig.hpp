#pragma once

#include "cli/subcommand.hpp"

// The subcommands of `rig` that speak a device's protocol.
namespace hadley::cli {

void add_rig_sim(CLI::App& parent);
void add_rig_test(CLI::App& parent);

}  // namespace hadley::cli
