#include "ros/export.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <ostream>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/csv_cell.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "ros/schema.hpp"
#include "ros/standard_msg.hpp"
#include "ros/topics.hpp"

namespace hadley::ros {
namespace {

constexpr std::size_t kMaxColumns = 2000;

std::string cell_of(const Schema::Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return core::csv_cell(*text);
  return std::visit([](const auto& number) { return fmt::format("{}", number); }, value);
}

// 0 if the message has no header.
double stamp_s(const Schema::Values& values) {
  if (values.size() < 2 || values[0].first != "header.stamp.sec") return 0;
  const auto* seconds = std::get_if<std::int32_t>(&values[0].second);
  const auto* nanoseconds = std::get_if<std::uint32_t>(&values[1].second);
  return seconds != nullptr && nanoseconds != nullptr ? *seconds + *nanoseconds / 1e9 : 0;
}

// Arrays may grow from one message to the next, so the columns are known only after all of them.
class TopicTable {
 public:
  explicit TopicTable(const Bag& bag) : bag_(bag) {}

  bool empty() const { return rows_ == 0; }
  const std::vector<std::string>& headings() const { return headings_; }

  void make_room_for(const mcap::RecordedTopic& topic, const Message& message) {
    require_cdr(bag_, topic, message);
    if (!schema_) take_schema(topic);
    const Schema::Values values = schema_->decode(message.payload, kMaxColumns);
    advances_ += stamp_s(values) > std::exchange(last_stamp_s_, stamp_s(values)) ? 1 : 0;
    ++rows_;
    if (is_imu_) return;
    for (const auto& [path, value] : values) {
      if (!path.starts_with("header.") && !path.ends_with("[]")) add_column(path, path);
    }
    if (places_.size() <= kMaxColumns) return;
    throw core::InputError("{} has over {} columns, too many for a table; open the recording in an MCAP viewer",
                           topic.name, kMaxColumns);
  }

  // Of the columns of a pose, with the time first. Empty if the topic has none.
  std::vector<std::size_t> pose_columns() const {
    for (const char* pose : {"pose.pose", "pose"}) {
      std::vector<std::size_t> columns{0};
      for (const char* part : {"position.x", "position.y", "position.z", "orientation.x", "orientation.y",
                               "orientation.z", "orientation.w"}) {
        const auto place = places_.find(fmt::format("{}.{}", pose, part));
        if (place != places_.end()) columns.push_back(place->second);
      }
      if (columns.size() == 8) return columns;
    }
    return {};
  }

  std::vector<std::string> row(const Message& message) const {
    const Schema::Values values = schema_->decode(message.payload, kMaxColumns);
    std::vector<std::string> cells(headings_.size());
    // Other recorders note when a message arrived, which is later than its stamp, and less even.
    const bool stamped = !bag_.is_run() && 2 * advances_ > rows_;
    cells.front() = fmt::format("{}", stamped ? stamp_s(values) : message.time_s());
    for (const auto& [path, value] : values) {
      if (const auto place = places_.find(path); place != places_.end()) cells[place->second] = cell_of(value);
    }
    return cells;
  }

 private:
  void take_schema(const mcap::RecordedTopic& topic) {
    is_imu_ = short_type(topic.schema_name) == msg::Imu::type_name;
    if (is_imu_) {
      for (const std::string axis : {"x", "y", "z"}) add_column("linear_acceleration." + axis, "a" + axis);
      for (const std::string axis : {"x", "y", "z"}) add_column("angular_velocity." + axis, "w" + axis);
    } else if (topic.schema_encoding != "ros2msg" || (topic.schema.empty() && !topic.schema_name.ends_with("/Empty"))) {
      throw core::InputError("{}: it has no .msg definition of {:.80}; record it again where that package is installed",
                             bag_.name(), topic.schema_name);
    }
    schema_.emplace(Topic{topic.name, topic.schema_name, is_imu_ ? topic_of(Stream::kImu).schema : topic.schema});
  }

  void add_column(const std::string& path, const std::string& heading) {
    if (places_.emplace(path, headings_.size()).second) headings_.push_back(core::csv_heading(heading));
  }

  const Bag& bag_;
  std::optional<Schema> schema_;
  bool is_imu_ = false;
  std::vector<std::string> headings_{"time_s"};
  std::map<std::string, std::size_t> places_;  // of each path's column
  std::size_t rows_ = 0, advances_ = 0;
  double last_stamp_s_ = 0;
};

// Reads the bag once, for the table's columns.
TopicTable table_of(const Bag& bag, const std::string& name) {
  TopicTable table(bag);
  std::set<std::string> recorded;
  const auto flaws = bag.for_each_message([&](const mcap::RecordedTopic& each, const Message& message) {
    recorded.insert(each.name);
    if (full_name(each.name) == name) table.make_room_for(each, message);
  });
  if (recorded.empty() && !bag.is_run()) {
    throw core::InputError("{}; use another copy", flaws.empty() ? bag.name() + " holds no messages" : flaws.front());
  }
  std::ranges::for_each(flaws, core::warn);
  const bool cut_off_at_once = bag.is_run() && !flaws.empty() && !recorded.contains(topic_of(Stream::kClock).name);
  if (table.empty() && !cut_off_at_once) {
    throw core::InputError("{} has no messages on {:.80}; with --topic, choose {:.2000}", bag.name(), name,
                           core::list_choices(std::vector(recorded.begin(), recorded.end())));
  }
  return table;
}

}  // namespace

std::size_t export_topic(const Bag& bag, const std::string& topic, const std::filesystem::path& out) {
  const std::string name = full_name(topic);
  const TopicTable table = table_of(bag, name);
  std::size_t rows = 0;
  core::write_stream(out, [&](std::ostream& file) {
    file << fmt::format("{}\n", fmt::join(table.headings(), ","));
    bag.for_each_message([&](const Topic& each, const Message& message) {
      if (full_name(each.name) != name) return;
      file << fmt::format("{}\n", fmt::join(table.row(message), ","));
      ++rows;
    });
  });
  return rows;
}

std::size_t export_trajectory(const Bag& bag, const std::string& topic, const std::filesystem::path& out) {
  const std::string name = full_name(topic);
  const TopicTable table = table_of(bag, name);
  const std::vector<std::size_t> columns = table.pose_columns();
  if (columns.empty() && !table.empty()) {
    throw core::InputError(
        "{:.80} holds no pose for a TUM file; choose a topic of Odometry or PoseStamped, or name a .csv file", name);
  }
  std::size_t rows = 0;
  core::write_stream(out, [&](std::ostream& file) {
    double last_s = -HUGE_VAL;
    bag.for_each_message([&](const Topic& each, const Message& message) {
      if (full_name(each.name) != name) return;
      const std::vector<std::string> cells = table.row(message);
      // evo refuses stamps that do not ascend.
      const double time_s = core::to_number(cells.front()).value_or(0);
      if (time_s <= last_s) return;
      last_s = time_s;
      for (const std::size_t column : columns) file << cells[column] << (column == columns.back() ? '\n' : ' ');
      ++rows;
    });
  });
  return rows;
}

}  // namespace hadley::ros
