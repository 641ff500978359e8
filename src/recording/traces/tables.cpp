// Which tables make up a log. Phone apps write one for each sensor, in a folder or a zip archive.
#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "core/bytes.hpp"
#include "core/csv_syntax.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/folder.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "traces/imu_log.hpp"
#include "traces/sensor_table.hpp"

namespace hadley::traces {
namespace {

namespace fs = std::filesystem;
using Stems = std::span<const std::string_view>;

constexpr std::size_t kMostTableBytes = 256 << 20;
constexpr int kDeepestTable = 3;  // as in V1_01/mav0/imu0/data.csv

// File names, in order of preference.
constexpr auto kForceStems = std::to_array<std::string_view>(
    {"totalacceleration", "accelerometer", "accelerometeruncalibrated", "linearacceleration", "linearaccelerometer"});
constexpr auto kRateStems = std::to_array<std::string_view>({"gyroscope", "gyroscopeuncalibrated"});
constexpr auto kGravityStems = std::to_array<std::string_view>({"gravity"});
constexpr auto kMetadataStems = std::to_array<std::string_view>({"metadata"});
// Of a table that holds a whole log: phyphox's, two of x-io's, and EuRoC's.
constexpr auto kWholeStems = std::to_array<std::string_view>({"rawdata", "inertial", "sensors", "imu0data"});

std::string stem_of(const fs::path& file) {
  const std::string stem = core::csv::bare_name(file.stem().string());
  return stem == "data" ? core::csv::bare_name(file.parent_path().filename().string()) + stem : stem;
}

bool is_one_of(Stems stems, const fs::path& file) { return std::ranges::count(stems, stem_of(file)) > 0; }

class Export {
 public:
  // `named` is the one of its files that the user chose, if any.
  Export(core::Folder folder, fs::path named, const Request& request)
      : folder_(std::move(folder)), named_(std::move(named)), request_(request), tables_(folder_.files()) {
    std::erase_if(tables_, [](const fs::path& file) { return core::extension_of(file) != ".csv"; });
  }

  ImuLog read() {
    std::vector<fs::path> choices = with_stems(kForceStems);
    if (is_one_of(kForceStems, named_)) {
      std::erase_if(choices, [&](const fs::path& file) { return stem_of(file) == stem_of(named_); });
      choices.insert(choices.begin(), named_);
    }
    if (choices.empty()) choices = named_.empty() ? with_stems(kWholeStems) : std::vector{named_};
    if (choices.empty() && tables_.size() == 1) choices = tables_;
    if (choices.empty()) {
      throw core::InputError(
          "{} holds {} CSV files, and none is known to be an IMU's; name the log's own, or export it as CSV",
          request_.path.string(), tables_.size());
    }
    std::optional<ImuLog> log;
    for (auto file = choices.begin(); file != choices.end() && !(log && has_weight(log->force)); ++file) {
      log = read_with_others(*file);
    }
    if (is_from_iphone()) {
      for (Vec3& value : log->force.values) value = -value;
    }
    return std::move(*log);
  }

 private:
  std::vector<fs::path> with_stems(Stems stems) const {
    std::vector<fs::path> files;
    for (const std::string_view stem : stems) {
      for (const fs::path& file : tables_) {
        if (stem_of(file) != stem) continue;
        if (!files.empty() && files.front().parent_path() != file.parent_path()) {
          throw core::InputError("{} holds several logs, such as {} and {}; name one, or its folder",
                                 request_.path.string(), files.front().string(), file.string());
        }
        files.push_back(file);
      }
    }
    return files;
  }

  std::string text_of(const fs::path& file) const {
    if (!named_.empty() && file.filename() != named_.filename()) core::inform("Also reading " + file.string());
    return core::decode_text(folder_.read(file, kMostTableBytes), file);
  }

  std::optional<Series> from_other(Stems stems, std::optional<Series> (SensorTable::*quantity)() const) const {
    const std::vector<fs::path> files = with_stems(stems);
    if (files.empty()) return std::nullopt;
    return (SensorTable(files.front(), text_of(files.front()), {.rate_hz = request_.rate_hz}).*quantity)();
  }

  ImuLog read_with_others(const fs::path& file) const {
    ImuLog log = SensorTable(file, text_of(file), request_).log();
    if (!has_weight(log.force)) {
      if (const auto gravity = from_other(kGravityStems, &SensorTable::gravity)) add_gravity(log.force, *gravity);
    }
    if (!log.rates) log.rates = from_other(kRateStems, &SensorTable::rates);
    return log;
  }

  // Sensor Logger passes on iOS's forces, which have the opposite sign, unless it was told to standardise them.
  bool is_from_iphone() const {
    const std::vector<fs::path> files = with_stems(kMetadataStems);
    const std::string text = files.empty() ? "" : text_of(files.front());
    if (core::csv::first_line(text).find("appVersion") == std::string_view::npos) return false;
    const auto is_platform = [](const std::string& name) { return name == "platform"; };
    const core::Csv metadata(files.front().string(), text, {is_platform, "platform"}, 10);
    const auto says = [&](std::string_view name, std::string_view value) {
      const std::optional<std::size_t> column = metadata.find(name);
      return column && core::lower_case(metadata.text(0, *column)) == value;
    };
    return says("platform", "ios") && !says("standardisation", "true");
  }

  core::Folder folder_;
  fs::path named_;
  const Request& request_;
  std::vector<fs::path> tables_;
};

}  // namespace

ImuLog read_tables(const Request& request) {
  const fs::path& path = request.path;
  if (std::error_code ignored; is_directory(path, ignored) || core::is_zip(path)) {
    return Export({path, kDeepestTable}, {}, request).read();
  }
  if (is_one_of(kForceStems, path) || is_one_of(kRateStems, path) || is_one_of(kGravityStems, path)) {
    return Export(core::Folder::around(path), path, request).read();
  }
  return SensorTable(path, core::read_text(path, kMostTableBytes), request).log();
}

}  // namespace hadley::traces
