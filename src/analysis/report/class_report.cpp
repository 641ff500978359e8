#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/calendar.hpp"
#include "core/csv_cell.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "core/progress.hpp"
#include "report/run_parts.hpp"
#include "scoring/attempt.hpp"
#include "scoring/trial.hpp"

namespace hadley::report {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostDrives = 2000, kMostMaps = 6;

// Such as `latest`, whose runs are met anyway, or a link that would lead in a circle.
bool links_back(const fs::directory_entry& entry, const fs::path& folder) {
  if (!entry.is_symlink()) return false;
  std::error_code ignored;
  const fs::path target = fs::canonical(entry, ignored), home = fs::canonical(folder, ignored);
  const auto [in_target, in_home] = std::mismatch(target.begin(), target.end(), home.begin(), home.end());
  return in_target == target.end() || in_home == home.end();
}

// Within the folder, with P2 before P10.
std::vector<fs::path> recordings_under(const fs::path& folder) {
  constexpr int kDeepest = 4;
  std::vector<fs::path> found;
  using enum fs::directory_options;
  for (fs::recursive_directory_iterator entry(folder, skip_permission_denied | follow_directory_symlink);
       entry != end(entry); ++entry) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == scoring::kDiscardedFolder || entry.depth() == kDeepest ||
        links_back(*entry, folder))
      entry.disable_recursion_pending();
    if (name.starts_with('.') || !core::lower_case(name).ends_with(".mcap")) continue;
    // What a rewind left behind.
    if (name.starts_with("take-") && fs::exists(entry->path().parent_path() / "run.mcap")) continue;
    found.push_back(entry->path().lexically_relative(folder));
    if (found.size() > kMostDrives) {
      throw core::InputError("{} holds over {} recordings, the limit; report on a part", folder.string(), kMostDrives);
    }
  }
  if (found.empty()) throw core::InputError("{} holds no recording (*.mcap); name a folder of runs", folder.string());
  std::ranges::sort(
      found, [](const fs::path& one, const fs::path& other) { return strverscmp(one.c_str(), other.c_str()) < 0; });
  return found;
}

scoring::Trial trial_by_path(const fs::path& recording) {
  const fs::path named = recording.stem() == "run" && recording.has_parent_path()
                             ? recording.parent_path()
                             : recording.parent_path() / recording.stem();
  const std::string participant = *named.begin();
  return {participant, named == participant ? "" : named.lexically_relative(participant).string()};
}

// A drive that is still under way has no summary.
bool is_of_trainee(const fs::path& recording) {
  return exists(recording.parent_path() / "summary.json") &&
         !scoring::Attempt::read(recording.parent_path()).value_or(scoring::Attempt()).trainee.empty();
}

std::string criteria_in_words(const History& history) {
  std::vector<std::string> parts;
  if (history.assessment.needs_goal) parts.emplace_back("the goal is reached");
  for (const Measure& measure : history.score.measures) {
    if (const Measure shown = measure.as_shown(); shown.limit)
      parts.push_back(fmt::format("{} at most {}", shown.label, *shown.limit));
  }
  return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, "; "));
}

// Empty if it is not known.
std::string spreadsheet_time(double utc_s) {
  constexpr double kYear9999_s = 2.5e11;
  return utc_s > 0 && utc_s < kYear9999_s ? core::utc_text(static_cast<std::time_t>(utc_s), "%F %T") : "";
}

// What made this drive unlike the others of its lesson, or empty.
std::string note_of(const scoring::Event& event) {
  if (event.name == "take_over") return fmt::format("rewound to {:.1f} s", event.time_s);
  const std::array changes{"fail_motor", "lock_wheel", "fail_sensor", "repair", "set_sun", "set_fog"};
  const bool by_operator = event.source == "person" && std::ranges::count(changes, event.name) > 0;
  if (event.name != "mark" && !by_operator) return "";
  return fmt::format("{} at {:.1f} s{}{}", event.name, event.time_s, event.text.empty() ? "" : ": ", event.text);
}

class ClassReport {
 public:
  enum class Of { kAll, kTrainees };

  // A recording that cannot be read is listed as such.
  ClassReport(const fs::path& folder, const std::vector<std::string>& overrides, Of whom = Of::kAll) : folder_(folder) {
    const std::vector<fs::path> recordings = recordings_under(folder);
    core::Progress progress("Reading", static_cast<double>(recordings.size()), "recordings");
    for (const fs::path& recording : recordings) {
      try {
        if (whom == Of::kAll || is_of_trainee(folder / recording)) add(recording, overrides);
      } catch (const core::InputError& error) {
        if (std::string_view(error.what()).starts_with("--set")) throw;
        core::warn(unread_.emplace_back(error.what()));
      }
      progress.advance();
    }
    if (drives_.empty() && practices_ + undriven_ == 0)
      throw core::InputError("no recording in {} could be read", folder.string());
    if (of_trainees_) number_attempts();
    for (const Drive& drive : drives_) add_kinds(kinds_, drive.score.measures);
    gather_observations();
  }

  Page page() const {
    Page page(fs::canonical(folder_).filename().string(),
              "Hadley report by participant. Each drive runs from setting off to its goal or its end");
    add_notices(page);
    std::vector<Figure> figures{{"Participants", fmt::to_string(participants_)},
                                {"Drives", fmt::to_string(drives_.size())}};
    if (const auto count = passes()) figures.push_back({"Drives that passed", fmt::to_string(*count)});
    if (practices_ > 0) figures.push_back({"Practice drives", fmt::to_string(practices_), "left out"});
    if (undriven_ > 0) figures.push_back({"Ended before setting off", fmt::to_string(undriven_), "left out"});
    page.figures(figures);
    page.table(drives_table());
    page.cards(maps());

    if (const Table notes = notes_table(); !notes.rows.empty()) {
      page.heading("Notes");
      page.table(notes);
    }
    if (has_conditions()) add_statistics(page, observations_);
    return page;
  }

  std::string csv() const {
    std::string text = "participant,condition,order,outcome,verdict";
    for (const Measure& kind : kinds_) text += "," + core::csv_heading(kind.key);
    text += of_trainees_ ? ",notes,recording,started_utc\n" : ",notes,recording\n";
    for (const Drive& drive : drives_) {
      const scoring::Trial& trial = drive.trial;
      text += fmt::format("{},{},{},{},{}", core::csv_cell(trial.participant), core::csv_cell(trial.condition),
                          trial.order > 0 ? fmt::to_string(trial.order) : "", core::csv_cell(drive.outcome),
                          drive.score.passed ? verdict_of(drive.score).text : "");
      for (const Measure& kind : kinds_) {
        const double value = scoring::measure_in(drive.score.measures, kind.key).value;
        text += std::isfinite(value) ? fmt::format(",{:.9g}", value) : ",";
      }
      text += fmt::format(",{},{}", core::csv_cell(fmt::to_string(fmt::join(drive.notes, "; "))),
                          core::csv_cell(drive.recording.string()));
      text += of_trainees_ ? fmt::format(",{}\n", spreadsheet_time(drive.started_utc_s)) : "\n";
    }
    return text;
  }

  core::Json to_json() const {
    core::Json rows = core::Json::array();
    for (const Drive& drive : drives_) {
      rows.push_back({{"participant", drive.trial.participant},
                      {"condition", drive.trial.condition},
                      {"outcome", drive.outcome},
                      {"passed", core::or_null(drive.score.passed)}});
    }
    core::Json json{
        {"runs", drives_.size()}, {"passed", core::or_null(passes())}, {"unread", unread_.size()}, {"drives", rows}};
    if (has_conditions()) json.update(observations_.to_json());
    json["participants"] = participants_;
    return json;
  }

 private:
  struct Drive {
    std::filesystem::path recording;  // within the folder
    scoring::Trial trial;
    std::string outcome;
    bool finished = true;  // it reached its goal, or had none and is whole
    scoring::Score score;  // with the ratings among its measures
    std::vector<std::string> notes;
    double started_utc_s = 0;  // of a trainee's
    std::size_t course = 0;
    Path track_m;
  };
  struct Course {
    std::string key;
    messages::RunInfo info;
    Map map;
  };

  bool has_conditions() const { return observations_.conditions().size() > 1; }

  void add(const fs::path& recording, const std::vector<std::string>& overrides) {
    const std::optional<scoring::Trial> trial = scoring::Trial::read((folder_ / recording).parent_path());
    if (trial && trial->condition.empty()) {
      ++practices_;
      return;
    }
    const History history(folder_ / recording, overrides, History::Detail::kScore);
    const scoring::Attempt attempt =
        history.trainee.empty() ? scoring::Attempt() : *scoring::Attempt::read((folder_ / recording).parent_path());
    if (!attempt.counts) {
      ++undriven_;
      return;
    }
    Drive& drive = drives_.emplace_back();
    drive.recording = recording;
    const bool of_trainee = !trial && !history.trainee.empty();
    of_trainees_ = of_trainees_ || of_trainee;
    drive.trial =
        of_trainee ? scoring::Trial{history.trainee, history.info.title} : trial.value_or(trial_by_path(recording));
    drive.started_utc_s = attempt.started_utc_s;
    drive.outcome = history.outcome();
    drive.finished =
        history.score.reached_goal || (!history.has_goal && (drive.outcome == "time" || drive.outcome == "stopped"));
    // The driver did not feel what the drive was meant to give.
    if (!history.rig_fault.empty()) {
      drive.outcome = "rig_fault";
      drive.finished = false;
    }
    drive.score = history.score;
    if (drive.score.passed == false)
      drive.notes.push_back(fmt::format("Fail: {}", fmt::join(drive.score.failures, "; ")));
    for (const scoring::Answer& answer : drive.trial.answers) {
      if (answer.rating)
        drive.score.measures.push_back({"rating_" + answer.name, "Rating: " + answer.name, *answer.rating, {}, false});
      if (!answer.text.empty()) drive.notes.push_back(fmt::format("{}: {}", answer.name, answer.text));
    }
    for (const scoring::Event& event : history.events) {
      if (std::string note = note_of(event); !note.empty()) drive.notes.push_back(std::move(note));
    }
    for (const std::string& warning : history.summary.texts("/warnings")) drive.notes.push_back("warning: " + warning);
    for (const std::string& guess : history.summary.texts("/assumed")) drive.notes.push_back("assumed: " + guess);
    criteria_[of_trainee ? history.info.title : ""].insert(criteria_in_words(history));

    const Vec2 goal_m = history.has_goal ? history.goal_m.value_or(Vec2::Zero()) : Vec2::Zero();
    const std::string key = fmt::format("{} {} {}", history.ground, goal_m.x(), goal_m.y());
    drive.course = std::ranges::find(courses_, key, &Course::key) - courses_.begin();
    if (drive.course == courses_.size() && drive.course < kMostMaps)
      courses_.push_back({key, history.info, course_of(history)});
    if (drive.course < kMostMaps) drive.track_m = history.tracks.front().points_m();
  }

  // Each trainee's drives stand together, in the order in which they were driven.
  void number_attempts() {
    std::ranges::stable_sort(drives_, {},
                             [](const Drive& drive) { return std::tie(drive.trial.participant, drive.started_utc_s); });
    std::map<std::string, std::int64_t> counts;
    for (Drive& drive : drives_) {
      if (drive.trial.order == 0) drive.trial.order = ++counts[drive.trial.participant];
    }
  }

  void gather_observations() {
    std::set<std::string> people;
    std::set<std::pair<std::int64_t, std::string>> conditions;
    for (const Drive& drive : drives_) {
      people.insert(drive.trial.participant);
      conditions.emplace(drive.trial.condition_number, drive.trial.condition);
    }
    participants_ = people.size();
    // Lessons are no conditions, and nor are folders named for the time of each attempt, say.
    if (of_trainees_ || conditions.size() > scoring::Observations::kMostConditions ||
        (conditions.size() == drives_.size() && participants_ > 1))
      return;
    for (const auto& [number, condition] : conditions) {
      if (!condition.empty()) observations_.add_condition(condition);
    }
    for (const Drive& drive : drives_) {
      if (drive.trial.condition.empty()) continue;
      for (const Measure& measure : drive.score.measures) {
        observations_.add(drive.trial.participant, drive.trial.condition, measure.key, measure.label,
                          measure.of_driving && !drive.finished ? NAN : measure.value);
      }
    }
  }

  // None if no drive was judged.
  std::optional<int> passes() const {
    std::optional<int> count;
    for (const Drive& drive : drives_) {
      if (drive.score.passed) count = count.value_or(0) + (*drive.score.passed ? 1 : 0);
    }
    return count;
  }

  void add_notices(Page& page) const {
    for (const std::string& cause : unread_) page.notice("Left out: " + cause, Tone::kBad);
    for (const auto& [lesson, sets] : criteria_) {
      const std::string of_lesson = lesson.empty() ? "" : " " + lesson;
      if (sets.size() > 1) {
        page.notice(fmt::format("These{} drives were not all judged by the same criteria.", of_lesson), Tone::kBad);
      }
      for (const std::string& words : sets) {
        if (sets.size() > 1 || words != "none")
          page.notice(fmt::format("To pass{}: {}.", of_lesson, words), Tone::kPlain);
      }
    }
    const auto unfinished = std::ranges::count(drives_, false, &Drive::finished);
    if (unfinished > 0 && has_conditions()) {
      page.notice(
          fmt::format("Unfinished drives: {}. The statistics use only their ratings and task times.", unfinished),
          Tone::kPlain);
    }
  }

  Table drives_table() const {
    const bool named = std::ranges::any_of(drives_, [](const Drive& drive) { return !drive.trial.condition.empty(); });
    const bool judged = std::ranges::any_of(drives_, [](const Drive& drive) { return drive.score.passed.has_value(); });
    Table table{{"Participant"}};
    if (named) table.header.emplace_back(has_conditions() ? "Condition" : "Drive");
    if (judged) table.header.emplace_back("Verdict");
    table.header.emplace_back("Outcome");
    table.text_columns = table.header.size();
    std::vector<Measure> columns = kinds_;
    std::erase_if(columns, [&](const Measure& kind) {
      const auto is_zero = [&](const Drive& drive) {
        return scoring::measure_in(drive.score.measures, kind.key).value == 0;
      };
      return !kind.limit && kind.of_driving && std::ranges::all_of(drives_, is_zero);
    });
    // What decides a verdict stays in view.
    std::ranges::stable_partition(columns, [](const Measure& kind) { return kind.limit || !kind.of_driving; });
    for (const Measure& kind : columns) table.header.push_back(kind.as_shown().label);
    for (const Drive& drive : drives_) {
      std::vector<Table::Cell>& row = table.rows.emplace_back(1, drive.trial.participant);
      if (named) row.emplace_back(drive.trial.condition);
      if (judged) row.push_back(verdict_of(drive.score));
      row.emplace_back(drive.outcome, drive.finished ? Tone::kPlain : Tone::kBad);
      for (const Measure& kind : columns) row.push_back(cell_of(scoring::measure_in(drive.score.measures, kind.key)));
    }
    return table;
  }

  // What holds for every drive, such as the guesses about their rover, is said once, at the end.
  Table notes_table() const {
    std::map<std::string, std::size_t> drives_with;
    for (const Drive& drive : drives_) {
      for (const std::string& note : std::set(drive.notes.begin(), drive.notes.end())) ++drives_with[note];
    }
    const auto is_common = [&](const std::string& note) {
      return drives_.size() > 1 && drives_with.at(note) == drives_.size();
    };
    Table table{.header = {"Drive", "Note"}, .text_columns = 2};
    for (const Drive& drive : drives_) {
      const scoring::Trial& trial = drive.trial;
      std::string name = trial.participant + (trial.condition.empty() ? "" : ", " + trial.condition);
      if (of_trainees_) name += fmt::format(", drive {}", trial.order);
      for (const std::string& note : drive.notes) {
        if (!is_common(note)) table.rows.push_back({name, note});
      }
    }
    for (const auto& [note, count] : drives_with) {
      if (is_common(note)) table.rows.push_back({std::string("Every drive"), note});
    }
    return table;
  }

  std::vector<std::string> maps() const {
    std::vector<std::string> pictures;
    for (std::size_t course = 0; course < courses_.size(); ++course) {
      Map map = courses_[course].map;
      map.legend =
          has_conditions() ? observations_.conditions() : std::vector<std::string>{"drives", "drives that failed"};
      for (const Drive& drive : drives_) {
        if (drive.course != course) continue;
        const auto condition = std::ranges::find(map.legend, core::lower_case(drive.trial.condition), core::lower_case);
        map.tracks_m.push_back(drive.track_m);
        const int by_verdict = drive.score.passed == false ? 1 : 0;
        map.track_colours.push_back(has_conditions() ? static_cast<int>(condition - map.legend.begin()) : by_verdict);
      }
      pictures.push_back(to_svg(map, scoring::recorded_terrain(courses_[course].info, kPlainMap).get()));
    }
    return pictures;
  }

  std::filesystem::path folder_;
  std::vector<Drive> drives_;
  std::vector<Measure> kinds_;
  std::vector<Course> courses_;
  std::vector<std::string> unread_;
  std::map<std::string, std::set<std::string>> criteria_;  // each different set in words, by lesson if of trainees
  bool of_trainees_ = false;
  std::size_t practices_ = 0, undriven_ = 0, participants_ = 0;
  scoring::Observations observations_;
};

}  // namespace

ClassTables trainees_report(const fs::path& folder) {
  const ClassReport drives(folder, {}, ClassReport::Of::kTrainees);
  return {drives.page().html(), drives.csv()};
}

core::Json write_class_report(const ReportRequest& request) {
  const ClassReport drives(request.inputs.front(), request.overrides);
  drives.page().write(request.out);
  if (!request.table.empty()) core::write_text(request.table, drives.csv());
  return drives.to_json();
}

}  // namespace hadley::report
