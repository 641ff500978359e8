#include "traces/headings.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <span>
#include <vector>

#include "core/csv_syntax.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace hadley::traces {
namespace {

using enum Quantity;
constexpr double kG_m_s2 = core::kEarthGravity_m_s2;

constexpr auto kColumnNames = std::to_array<ColumnName>({
    {kTime, "fieldheaderstamp", 1e-9},  // rostopic echo -p
    {kTime, "headerstamp"},             // PlotJuggler, where it may be in two columns, sec and nanosec
    {kTime, "secondselapsed", 1},       // Sensor Logger
    {kTime, "%time", 1e-9},             // rostopic echo -p
    {kTime, "time"},
    {kTime, "timestamp"},
    {kTime, "t"},
    {kTime, "elapsedtime"},
    {kTime, "elapsed"},
    {kTime, "datetime"},
    {kTime, "seconds", 1},
    {kTime, "millis", 1e-3},
    {kTime, "micros", 1e-6},

    {kForce, "a?"},
    {kForce, "totalacceleration?"},  // Sensor Logger
    {kForce, "acceleration?"},       // phyphox
    {kForce, "accelerometer?"},      // x-io, phyphox and Sensor Logger
    {kForce, "accelerometeruncalibrated?"},
    {kForce, "arss?", 1},                     // EuRoC
    {kForce, "fieldlinearacceleration?", 1},  // rostopic echo -p
    {kForce, "linearacceleration?", 1},       // with gravity in ROS, and without it in phyphox
    {kForce, "linearaccelerometer?", 1},
    {kForce, "gf?", kG_m_s2},
    {kForce, "accel?"},
    {kForce, "acc?"},
    {kForce, "?acceleration"},
    {kForce, "?accel"},
    {kForce, "?acc"},
    {kForce, "?"},  // the file's name, or else the unit, says what these are

    {kRate, "w?"},
    {kRate, "gyroscope?"},  // x-io, phyphox and Sensor Logger
    {kRate, "gyroscopeuncalibrated?"},
    {kRate, "wrss?", 1},                  // EuRoC
    {kRate, "fieldangularvelocity?", 1},  // rostopic echo -p
    {kRate, "angularvelocity?", 1},       // ROS
    {kRate, "angularrate?"},
    {kRate, "rotationrate?"},
    {kRate, "omega?"},
    {kRate, "gyro?"},
    {kRate, "gyr?"},
    {kRate, "as?"},  // WitMotion
    {kRate, "?gyro"},
    {kRate, "g?"},

    {kGravity, "gravity?"},  // Sensor Logger and phyphox
});

struct Unit {
  Quantity quantity;
  double in_si;
  std::vector<std::string> spellings;  // in lower case, without spaces or punctuation; the first is for messages
};

const std::vector<Unit> kUnits{
    {kTime, 1, {"s", "sec", "secs", "second", "seconds"}},
    {kTime, 1e-3, {"ms", "msec", "millis", "milliseconds"}},
    {kTime, 1e-6, {"us", "usec", "micros", "microseconds", "\u00b5s", "\u03bcs"}},
    {kTime, 1e-9, {"ns", "nsec", "nsecs", "nanos", "nanosec", "nanoseconds"}},
    {kTime, 60, {"min", "minutes"}},
    {kForce, 1, {"m/s2", "ms2", "ms\u00b2", "mss", "mps2", "msec2", "ms\u207b\u00b2"}},
    {kForce, kG_m_s2, {"g", "gs", "gn"}},
    {kForce, kG_m_s2 / 1000, {"mg"}},
    {kForce, 0.3048, {"ft/s2", "fts2", "fts\u00b2"}},
    {kRate,
     1,
     {"rad/s", "rads", "rads1", "rads\u207b\u00b9", "radsec", "radps", "radpers", "radianss", "radianspersecond"}},
    {kRate,
     core::radians(1),
     {"deg/s", "degs", "degs1", "dps", "degsec", "degps", "degpers", "degreess", "degreespersecond", "\u00b0s",
      "\u00b0sec"}},
    {kRate, core::kPi / 30, {"rpm"}}};

constexpr std::size_t kLongestHeading = 200, kLongestNameAndUnit = 64, kMostWordsInName = 5;

bool measures(const Unit& unit, Quantity quantity) {
  return unit.quantity == (quantity == kGravity ? kForce : quantity);
}

const std::map<std::string, Heading>& headings_by_name() {
  static const auto headings = [] {
    std::map<std::string, Heading> all;
    for (const ColumnName& name : kColumnNames) {
      for (int axis = 0; axis < 3; ++axis) {
        std::string spelt(name.pattern);
        std::ranges::replace(spelt, '?', "xyz"[axis]);
        all.emplace(spelt, Heading{&name, axis});
      }
    }
    return all;
  }();
  return headings;
}

std::string joined(std::span<const std::string> words) {
  return core::csv::bare_name(std::accumulate(words.begin(), words.end(), std::string()));
}

// The longest name that the text starts with.
std::optional<Heading> heading_at(std::string_view text) {
  // No name has more parts than header/stamp/sec, nor any unit more than m/s/s.
  if (text.size() > kLongestNameAndUnit || std::ranges::count(text, '/') > 3) return std::nullopt;
  const std::vector<std::string> words = core::csv::words_in(text);
  for (std::size_t count = std::min(words.size(), kMostWordsInName); count > 0; --count) {
    const auto known = headings_by_name().find(joined(std::span(words).first(count)));
    if (known == headings_by_name().end()) continue;
    Heading heading = known->second;
    heading.unit = joined(std::span(words).subspan(count));
    return heading;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Heading> parse_heading(std::string_view text) {
  if (text.size() > kLongestHeading) return std::nullopt;
  if (auto heading = heading_at(text)) return heading;
  // A topic ends at a slash or a dot, unless it is one word such as imu0.
  const std::string lower = core::lower_case(text.substr(0, text.find_first_of("([")));
  const std::size_t after_imu = lower.starts_with("imu") ? lower.find_first_of(" _") : std::string::npos;
  for (std::size_t end = 1; end < lower.size(); ++end) {
    if (lower[end] != '/' && lower[end] != '.' && end != after_imu) continue;
    std::optional<Heading> heading = heading_at(text.substr(end + 1));
    if (!heading || heading->is("?") || (heading->name->quantity == kTime && !heading->is("headerstamp"))) continue;
    heading->topic = (text.starts_with('/') ? "" : "/") + std::string(text.substr(0, end));
    return heading;
  }
  return std::nullopt;
}

std::optional<double> unit_in_si(Quantity quantity, std::string_view unit) {
  for (const Unit& each : kUnits) {
    if (measures(each, quantity) && std::ranges::count(each.spellings, unit) > 0) return each.in_si;
  }
  return std::nullopt;
}

std::string list_units(Quantity quantity) {
  std::vector<std::string> names;
  for (const Unit& unit : kUnits) {
    if (measures(unit, quantity)) names.push_back(unit.spellings.front());
  }
  return core::list_choices(names);
}

std::string unit_in(std::string_view heading, Quantity quantity) {
  if (const std::size_t bracket = heading.find_last_of("(["); bracket != std::string_view::npos) {
    const std::string inside = core::csv::bare_name(heading.substr(bracket));
    // As in data[0].
    return core::to_number(inside) ? "" : inside;
  }
  const std::vector<std::string> words = core::csv::words_in(heading.substr(0, kLongestHeading));
  for (std::size_t first = 1; first < words.size(); ++first) {
    if (std::string unit = joined(std::span(words).subspan(first)); unit_in_si(quantity, unit)) return unit;
  }
  return "";
}

}  // namespace hadley::traces
