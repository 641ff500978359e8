#include <algorithm>
#include <fstream>
#include <sstream>

#include <zstd.h>

#include "fuzz/targets.hpp"
#include "report/reports.hpp"
#include "ros/capture.hpp"
#include "ros/channel_map.hpp"
#include "ros/event_log.hpp"
#include "ros/export.hpp"
#include "ros/player.hpp"
#include "support/recordings.hpp"

namespace hadley::fuzz {
namespace {

using mcap::Message;
using mcap::Topic;

// A short run with a message of every type that is ever read back. It lists only the topics that it uses.
struct SampleRun {
  struct Kept {
    int topic;
    std::uint64_t time_ns;
    std::string payload;
  };

  mcap::Sink keeping(const std::vector<Topic>& all) {
    return [this, all](const Message& message) {
      const Topic& topic = all.at(message.topic);
      const auto index = std::ranges::find(topics, topic.name, &Topic::name) - topics.begin();
      if (index == std::ssize(topics)) topics.push_back(topic);
      kept.push_back({static_cast<int>(index), message.time_ns, string_of(message.payload)});
    };
  }

  // In two chunks, with `payload` in place of that of one message.
  std::filesystem::path record(std::size_t replaced = SIZE_MAX, std::string_view payload = {}) const {
    std::filesystem::path path = fresh_path("run.mcap");
    mcap::McapWriter recorder(path, info, topics);
    for (std::size_t i = 0; i < kept.size(); ++i) {
      recorder.write({kept[i].topic, kept[i].time_ns, octets(i == replaced ? payload : kept[i].payload)});
      if (i == kept.size() / 2) recorder.flush();
    }
    return path;
  }

  // For each topic: the number of its last message, then that message.
  Seeds message_seeds() const {
    Seeds seeds(topics.size());
    for (std::size_t i = 0; i < kept.size(); ++i) seeds[kept[i].topic] = static_cast<char>(i) + kept[i].payload;
    return seeds;
  }

  messages::RunInfo info = test::circle_info();
  std::vector<Topic> topics;
  std::vector<Kept> kept;
};

const SampleRun& sample_drive() {
  static const SampleRun sample = [] {
    SampleRun run;
    ros::Encoder encoder(run.info);
    const mcap::Sink keep = run.keeping(encoder.topics());
    const messages::Route route{.points_m = {{0, 0}, {1, 1}}, .goal_m = {1, 1}, .speeds_m_s = {1, 0}};
    encoder.encode({0, cmd::Drive{1, 0.5}}, keep);
    for (const messages::Tick tick : {0, 20, 40}) {
      encoder.encode(test::circle_frame(tick), tick == 40, keep);
      encoder.encode_rig_status(test::circle_frame(tick), "engaged", "", keep);
    }
    encoder.encode({40, cmd::FollowRoute{&route}}, keep);
    encoder.encode_event({40, cmd::Mark{}}, keep);
    encoder.encode_tick_times(0.04, std::vector<realtime::TickBin>{{10, 20, 39}, {20, 40, 1}}, keep);
    encoder.encode_summary(0.04, R"({"outcome": "goal", "sim_s": 1, "final": {"x_m": 1}, "tick_us": {"mean": 1}})",
                           keep);
    return run;
  }();
  return sample;
}

const SampleRun& sample_capture() {
  static const SampleRun sample = [] {
    SampleRun run;
    ros::CaptureEncoder encoder(run.info, run.keeping(ros::CaptureEncoder::topics()));
    capture::State state;
    state.joint_places_m.fill(Vec3::Zero());
    encoder.encode(test::circle_frame(0), state, true);
    encoder.encode(1, state.reading);
    return run;
  }();
  return sample;
}

// As a replay does: by the chunks' indexes.
void play(const std::filesystem::path& path) {
  ros::Player player(path);
  messages::Frame frame;
  const auto show = [&](const Message& message) { ros::update(frame, ros::place_of(message.topic).stream, message); };
  ros::EventLog log;
  player.visit_all(ros::index_of({ros::Stream::kEvent}), [&](const Message& event) { log.add(event); });
  log.send(0, show);
  player.seek(player.end_ns() / 2, show);
  player.play_to(player.end_ns(), show);
}

void use_recording(const std::filesystem::path& path, const std::string& topic) {
  play(path);
  report::write_run_report(path, nullptr, fresh_path("report.html"));
  ros::export_topic(ros::Bag(path), topic, fresh_path("table.csv"));
}

Seeds mcap_seeds() {
  std::ostringstream file;
  file << std::ifstream(sample_drive().record(), std::ios::binary).rdbuf();
  const std::string whole = file.str();
  return {whole, whole.substr(0, whole.size() / 2)};
}

void parse_mcap(std::string_view bytes) {
  const std::filesystem::path path = file_of("run.mcap", bytes);
  play(path);
  ros::Recording(path).for_each_frame([](const messages::Frame&) {});
}

// A file's records up to the end of its data, with the body of each chunk changed.
std::string with_chunks(std::string_view records, std::string (*change)(std::string_view)) {
  std::string changed;
  mcap::Cursor cursor(records);
  while (cursor.rest().size() >= mcap::kPrefixBytes) {
    const auto op = cursor.get<mcap::Op>();
    if (op == mcap::Op::kDataEnd) break;
    const auto size = cursor.get<std::uint64_t>();
    const std::string_view body = cursor.bytes(std::min<std::uint64_t>(size, cursor.rest().size()));
    mcap::put_record(changed, op, mcap::Raw{op == mcap::Op::kChunk ? change(body) : body});
  }
  return changed;
}

std::string unpacked(std::string_view chunk) {
  mcap::Cursor cursor(chunk.substr(2 * sizeof(std::uint64_t)));
  std::string raw(cursor.get<std::uint64_t>(), '\0');
  cursor.get<std::uint32_t>();
  cursor.text();
  const std::string_view bytes = cursor.bytes(cursor.get<std::uint64_t>());
  require(ZSTD_decompress(raw.data(), raw.size(), bytes.data(), bytes.size()) == raw.size(), "a seed unpacks");
  return raw;
}

std::string packed(std::string_view raw) {
  std::string bytes(ZSTD_compressBound(raw.size()), '\0'), record;
  bytes.resize(ZSTD_compress(bytes.data(), bytes.size(), raw.data(), raw.size(), 1));
  mcap::put_record(record, mcap::Op::kChunk, std::uint64_t{0}, std::uint64_t{0}, std::uint64_t{raw.size()},
                   mcap::crc_of(raw), "zstd", std::uint64_t{bytes.size()}, mcap::Raw{bytes});
  return record.substr(mcap::kPrefixBytes);
}

// Packing and checksums keep damage from a chunk's records, so here they lie open, and are packed for each run.
Seeds chunk_seeds() { return {with_chunks(mcap_seeds().front().substr(mcap::kMagic.size()), unpacked)}; }

void parse_chunks(std::string_view bytes) {
  use_recording(file_of("run.mcap", std::string(mcap::kMagic) + with_chunks(bytes, packed)), "/hadley/vehicle");
}

void parse_drive_message(std::string_view bytes) {
  const SampleRun& run = sample_drive();
  const std::size_t replaced = take_choice(bytes, run.kept.size());
  use_recording(run.record(replaced, bytes), run.topics[run.kept[replaced].topic].name);
}

void parse_capture_message(std::string_view bytes) {
  const std::size_t replaced = take_choice(bytes, sample_capture().kept.size());
  const ros::Recording opened(sample_capture().record(replaced, bytes));
  ros::for_each_capture_state(opened, [](const capture::State&) {});
  ros::hardware_readings(opened);
}

// A schema, a zero byte, and a message.
Seeds cell_seeds() {
  const SampleRun& run = sample_drive();
  Seeds seeds(run.topics.size());
  for (const SampleRun::Kept& kept : run.kept) seeds[kept.topic] = run.topics[kept.topic].schema + '\0' + kept.payload;
  return seeds;
}

void parse_cells(std::string_view bytes) {
  constexpr std::size_t kMaxValues = 2000;
  const Topic recorded{.name = "/hadley/vehicle", .schema = std::string(take_until(bytes, '\0'))};
  const Topic present = ros::topic_of(ros::Stream::kVehicle);
  if (ros::Schema(recorded).compatible_with(ros::Schema(present))) {
    ros::ChannelMap({present}).convert(recorded, {.payload = octets(bytes)});
  }
  const ros::Schema::Values values = ros::Schema(recorded).decode(octets(bytes), kMaxValues);
  const auto cells = std::ranges::count_if(values, [](const auto& value) { return !value.first.ends_with("[]"); });
  require(static_cast<std::size_t>(cells) <= kMaxValues, "a row keeps to its limit");
}

}  // namespace

std::vector<Target> recording_targets() {
  return {{"mcap", mcap_seeds, parse_mcap},
          {"chunks", chunk_seeds, parse_chunks},
          {"cdr", [] { return sample_drive().message_seeds(); }, parse_drive_message},
          {"capture", [] { return sample_capture().message_seeds(); }, parse_capture_message},
          {"cells", cell_seeds, parse_cells}};
}

}  // namespace hadley::fuzz
