#pragma once

#include <filesystem>
#include <string_view>

#include <fmt/core.h>

#include "core/error.hpp"
#include "recording/recording.hpp"
#include "report/page.hpp"

// What every report of a recording does.
namespace hadley::report {

inline void refuse_to_overwrite(const recording::Recording& recording, const std::filesystem::path& out) {
  if (std::error_code ignored; std::filesystem::equivalent(recording.path(), out, ignored)) {
    throw core::InputError("{} is the recording, which is never overwritten; name an .html file", out.string());
  }
}

// `flaw` follows "it".
inline void notice_incomplete(Page& page, std::string_view flaw, double sim_s) {
  page.notice(fmt::format("This recording is incomplete: it {}. The report covers the {:.1f} s that could be read.",
                          flaw, sim_s),
              Tone::kBad);
}

}  // namespace hadley::report
