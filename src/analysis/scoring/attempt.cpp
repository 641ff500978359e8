#include "scoring/attempt.hpp"

#include "core/error.hpp"
#include "core/files.hpp"

namespace hadley::scoring {
namespace {

constexpr const char* kNotDriven = "not driven";

}  // namespace

std::optional<Attempt> Attempt::read(const std::filesystem::path& folder) {
  if (std::error_code ignored; !std::filesystem::exists(folder / kFile, ignored)) return std::nullopt;
  const core::StoredJson stored(core::read_text(folder / kFile, 1 << 20));
  if (stored.number("/format") != 1) {
    throw core::InputError("{} is not JSON with format 1; mend or remove it", (folder / kFile).string());
  }
  const std::string verdict = stored.text("/verdict");
  return Attempt{stored.text("/trainee"),
                 stored.text("/lesson"),
                 stored.number("/started_utc_s").value_or(0),
                 verdict.empty() || verdict == kNotDriven ? std::nullopt : std::optional(verdict == "pass"),
                 stored.number("/score"),
                 stored.texts("/failures"),
                 verdict != kNotDriven};
}

core::Json Attempt::to_json() const {
  const char* verdict = passed == true ? "pass" : "fail";
  return {{"trainee", trainee},
          {"lesson", lesson},
          {"started_utc_s", started_utc_s},
          {"verdict", !counts  ? kNotDriven
                      : passed ? verdict
                               : ""},
          {"score", core::or_null(score)},
          {"failures", failures}};
}

void Attempt::write(const std::filesystem::path& folder) const {
  core::Json json{{"format", 1}};
  json.update(to_json());
  core::update_record(folder / kFile, core::json_text(json, 2) + "\n");
}

}  // namespace hadley::scoring
