#pragma once

#include <filesystem>

#include "cli/subcommand.hpp"
#include "session/session.hpp"

namespace hadley::cli {

// Runs a session until it ends or Ctrl-C. Unless `folder` is empty, it receives run.mcap, summary.json and report.html.
Json run_into(const std::filesystem::path& folder, const scenario::Setup& setup, session::Options options);

// Adds summary.json and report.html to a folder that has its recording.
void complete_run_folder(const std::filesystem::path& folder, const Json& summary,
                         const std::function<void(const std::filesystem::path&)>& write_report);

// A folder that does not exist yet, named for the time and the scenario.
std::filesystem::path new_run_folder(const std::string& title, const std::filesystem::path& parent = "runs");

}  // namespace hadley::cli
