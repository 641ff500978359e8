#pragma once

#include <filesystem>

#include "cli/subcommand.hpp"
#include "session/capture_run.hpp"
#include "session/session.hpp"

namespace hadley::cli {

// Runs a session until it ends or Ctrl-C. Unless `folder` is empty, it receives run.mcap, metadata.yaml, summary.json
// and report.html. `amend` may add to the summary, once the rig has stopped.
Json run_into(const std::filesystem::path& folder, const scenario::Setup& setup, session::Options options,
              const std::function<void(Json&)>& amend = {});

// The same for a capture.
Json capture_into(const std::filesystem::path& folder, const capture::Settings& settings,
                  session::CaptureOptions options);

// Before a run: throws an InputError unless the folder, which may be empty, can take a run's files.
void check_run_folder(const std::filesystem::path& folder);

// Adds summary.json and report.html to a folder that has its recording. If it cannot, the summary's `unwritten` says
// why, so that a full disk does not cost the printed result too.
void complete_run_folder(const std::filesystem::path& folder, Json& summary,
                         const std::function<void(const std::filesystem::path&)>& write_report);

// A folder that does not exist yet, named for the time and the scenario.
std::filesystem::path new_run_folder(const std::string& title, const std::filesystem::path& parent = "runs");

}  // namespace hadley::cli
