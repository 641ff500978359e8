#include <fmt/format.h>

#include "capture/trials.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "report/capture_figures.hpp"
#include "report/reports.hpp"
#include "trials/trials.hpp"

namespace hadley::trials {
namespace {

void write_contact_report(const capture::BounceSettings& settings, const capture::Bounce& found, double delay_free,
                          const std::filesystem::path& out) {
  report::Page page("One bounce through the hybrid loop",
                    fmt::format("{} kg on {} N/m, with {} ms of delay and compensation {}", settings.mass_kg,
                                settings.stiffness_n_m, settings.loop.delay_ms,
                                settings.loop.compensation == capture::Compensation::kAuto ? "auto" : "none"));
  if (found.alarm != capture::Alarm::kNone) {
    page.notice(fmt::format("The monitor would stop a table here: {}.", explain(found.alarm)), report::Tone::kBad);
  }
  page.figures({{"Restitution", fmt::format("{:.3f}", found.restitution), ""},
                {"Without delay", fmt::format("{:.3f}", delay_free), ""},
                {"Frequency", fmt::format("{:.3g}", settings.frequency_hz()), "Hz"},
                {"Peak force", fmt::format("{:.1f}", found.peak_force_n), "N"}});
  report::add_stability(page, settings);
  report::add_wire_test(page, {});
  page.write(out);
}

}  // namespace

Json test_contact(const capture::BounceSettings& settings, const std::filesystem::path& out) {
  core::will_write({out});
  const capture::Bounce found = capture::bounce(settings);
  capture::BounceSettings ideal = settings;
  ideal.loop = {.compensation = capture::Compensation::kNone};
  const double delay_free = capture::bounce(ideal).restitution;
  if (!out.empty()) write_contact_report(settings, found, delay_free, out);

  Json result{{"restitution", found.restitution},     {"frequency_hz", settings.frequency_hz()},
              {"delay_free_restitution", delay_free}, {"peak_force_n", found.peak_force_n},
              {"contact_s", found.contact_s},         {"stopped", found.alarm != capture::Alarm::kNone}};
  if (found.alarm != capture::Alarm::kNone) result["reason"] = explain(found.alarm);
  return result;
}

Json sweep_captures(const capture::Settings& settings, const std::filesystem::path& folder) {
  if (!folder.empty()) core::will_write({folder / "sweep.json", folder / "sweep.html"});
  const std::vector<capture::Attempt> attempts = capture::sweep(settings);
  Json result{{"runs", attempts.size()},
              {"failed", attempts.size() -
                             std::ranges::count(attempts, capture::Outcome::kCaptured, &capture::Attempt::outcome)}};
  for (const capture::Attempt& attempt : attempts) {
    result["rows"].push_back({{"offset_m", attempt.offset_m},
                              {"speed_m_s", attempt.speed_m_s},
                              {"captured", attempt.outcome == capture::Outcome::kCaptured},
                              {"outcome", name_of(attempt.outcome)},
                              {"peak_force_n", attempt.totals.peak_force_n},
                              {"peak_tilt_deg", core::degrees(attempt.totals.peak_tilt_rad)}});
  }
  if (folder.empty()) return result;
  core::write_text(folder / "sweep.json", result.dump(2) + "\n");
  report::write_sweep_report(attempts, settings.scale, folder / "sweep.html");
  core::inform("Wrote sweep.json and sweep.html in " + folder.string());
  return result;
}

}  // namespace hadley::trials
