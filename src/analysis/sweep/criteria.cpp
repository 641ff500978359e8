#include "sweep/criteria.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/summary.hpp"
#include "messages/state.hpp"
#include "sweep/results.hpp"

namespace hadley::sweep {
namespace {

using core::Value;

// The numbers of a row, but for its timings, which would not repeat. Those under score. depend on the scenario.
std::vector<std::string> known_measures() {
  std::vector<std::string> names{kMassMeasure, kSlopeMeasure};
  engine::Summary summary;
  summary.final.totals.distance_m = 1;
  summary.energy_range_wh.emplace();
  summary.cues = {0, 0, 0, 0};
  for_each_leaf(engine::to_json(summary), "", [&](const std::string& name, const Json& value) {
    if (value.is_number() && name != "wall_s" && name != "overruns" && !name.starts_with("tick_us"))
      names.push_back(name);
  });
  return names;
}

std::vector<std::string> texts_in(const Value& entry, std::string_view example) {
  std::vector<std::string> texts;
  for (const Value& item : entry.kind == Value::Kind::kList ? entry.items : std::vector{entry}) {
    texts.push_back(item.kind == Value::Kind::kText ? core::lower_case(core::trimmed(item.text)) : "");
  }
  if (texts.empty() || std::ranges::count(texts, "") > 0) {
    throw core::InputError("{}: {} must be a name in quotes, or a list of them, as in \"{}\"", entry.place, entry.key,
                           example);
  }
  return texts;
}

bool is_limit(const Value& table) { return table.find("min") != nullptr || table.find("max") != nullptr; }

double measure_in(const std::string& measure, const Overrides& design, const Json& summary) {
  const auto searched = std::ranges::find(design, measure, &Value::key);
  double found = searched != design.end() ? searched->number().value_or(NAN) : NAN;
  for_each_leaf(summary, "", [&](const std::string& name, const Json& value) {
    if (value.is_number() && core::lower_case(name) == measure) found = value.get<double>();
  });
  return found;
}

}  // namespace

std::string Criterion::in_words() const {
  if (!limit) return fmt::format("the {} {}", sign > 0 ? "least" : "most", measure);
  return fmt::format("{} at {} {:g}", measure, sign > 0 ? "most" : "least", *limit);
}

Criteria::Criteria(const Value& root, const Overrides& searched, const std::string& origin) {
  for (const Value& entry : root.items) {
    const std::string key = core::lower_case(entry.key);
    if (key != "minimise" && key != "maximise") continue;
    for (const std::string& measure : texts_in(entry, "energy_wh_per_km")) {
      add(entry, {measure, key == "minimise" ? 1.0 : -1.0}, searched);
    }
  }
  if (all_.empty()) {
    throw core::InputError("{}: it has no objective; add one, as in minimise = \"energy_wh_per_km\"", origin);
  }
  for (const Value& entry : overrides_in(root.find("require"), is_limit)) {
    if (entry.key == "outcome") {
      read_outcomes(entry);
      continue;
    }
    const auto is_bound = [](const Value& item) {
      const std::string key = core::lower_case(item.key);
      return (key == "min" || key == "max") && std::isfinite(item.number().value_or(NAN));
    };
    if (!is_limit(entry) || !std::ranges::all_of(entry.items, is_bound)) {
      throw core::InputError("{}: {} must be a limit, as in {{ max = 700 }} or {{ min = 20 }}", entry.place, entry.key);
    }
    const Value *low = entry.find("min"), *high = entry.find("max");
    if (low != nullptr && high != nullptr && low->number() > high->number()) {
      throw core::InputError("{}: {} has its min above its max; swap them", entry.place, entry.key);
    }
    if (high != nullptr) add(entry, {entry.key, 1, high->number()}, searched);
    if (low != nullptr) add(entry, {entry.key, -1, low->number()}, searched);
  }
}

void Criteria::add(const Value& place, Criterion criterion, const Overrides& searched) {
  constexpr std::size_t kMostCriteria = 20;
  std::vector<std::string> known = known_measures();
  for (const Value& entry : searched) {
    if (entry.number()) known.push_back(entry.key);
  }
  if (std::ranges::count(known, criterion.measure) == 0 && !criterion.measure.starts_with("score.")) {
    throw core::InputError("{}: {:.80} is no measure of a design; did you mean {}?", place.place, criterion.measure,
                           *core::nearest_word(criterion.measure, known));
  }
  if (!criterion.limit && uses(criterion.measure)) {
    throw core::InputError("{}: {:.80} is an objective twice; keep one", place.place, criterion.measure);
  }
  if (all_.size() == kMostCriteria) {
    throw core::InputError("{}: a search may have {} objectives and limits", place.place, kMostCriteria);
  }
  all_.push_back(std::move(criterion));
}

void Criteria::read_outcomes(const Value& entry) {
  const std::vector<std::string> names(messages::kOutcomeNames.begin(), messages::kOutcomeNames.end());
  outcomes_ = texts_in(entry, "goal");
  for (const std::string& outcome : outcomes_) {
    if (std::ranges::count(names, outcome) > 0) continue;
    throw core::InputError("{}: {:.80} is no outcome; did you mean {}?", entry.place, outcome,
                           *core::nearest_word(outcome, names));
  }
}

std::vector<std::size_t> Criteria::traded() const {
  const bool lone = all_.size() == 1 || all_[1].limit;
  std::vector<std::size_t> indices{0};
  for (std::size_t i = 1; i < all_.size(); ++i) {
    if (!all_[i].limit || (lone && all_[i].measure != all_[0].measure)) indices.push_back(i);
  }
  return indices;
}

bool Criteria::uses(std::string_view measure) const {
  return std::ranges::count(all_, measure, &Criterion::measure) > 0;
}

std::string Criteria::failure_in(const Json& summary) const {
  const std::string outcome = summary.at("outcome");
  if (std::ranges::count(outcomes_, outcome) == 0) {
    const Json reason = summary.value("reason", Json());
    return fmt::format("a run ended with {}{}", outcome, reason.is_string() ? ": " + reason.get<std::string>() : "");
  }
  return summary.value("passed", Json(true)) == false ? "a run did not meet the scenario's pass criteria" : "";
}

Verdict Criteria::judge(const Overrides& design, std::span<const Json> summaries) const {
  for (const Json& summary : summaries) {
    if (std::string failure = failure_in(summary); !failure.empty()) return {.reason = std::move(failure)};
  }
  Verdict verdict;
  for (const Criterion& criterion : all_) {
    double sum = 0, worst = -HUGE_VAL;
    for (const Json& summary : summaries) {
      const double value = measure_in(criterion.measure, design, summary);
      if (!std::isfinite(value)) return {.reason = fmt::format("a run gave no {}", criterion.measure)};
      sum += value;
      worst = std::max(worst, criterion.sign * value);
    }
    const double value = criterion.limit ? criterion.sign * worst : sum / static_cast<double>(summaries.size());
    verdict.values.push_back(value);
    if (criterion.excess(value) <= 0) continue;
    verdict.reason += fmt::format("{}{} is {:.6g}, {} {:g}", verdict.reason.empty() ? "" : "; ", criterion.measure,
                                  value, criterion.sign > 0 ? "over" : "under", *criterion.limit);
  }
  return verdict;
}

}  // namespace hadley::sweep
