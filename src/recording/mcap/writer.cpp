#include "mcap/writer.hpp"

#include <algorithm>
#include <exception>
#include <fstream>
#include <utility>

#include <zstd.h>

#include "core/files.hpp"
#include "core/log.hpp"
#include "mcap/records.hpp"
#include "mcap/run_metadata.hpp"

namespace hadley::mcap {
namespace {

constexpr std::size_t kChunkBytes = 1 << 20, kMostFirstChunkBytes = 64 << 20;
constexpr int kCompressionLevel = 1;

// From 1, since the rosbags library passes over a channel 0.
std::uint16_t channel_id(std::size_t channel) { return static_cast<std::uint16_t>(channel + 1); }

// The end of a file that has no summary and no checksums.
std::string bare_ending() {
  std::string ending;
  put_record(ending, Op::kDataEnd, std::uint32_t{0});
  put_record(ending, Op::kFooter, std::uint64_t{0}, std::uint64_t{0}, std::uint32_t{0});
  return ending.append(kMagic);
}

}  // namespace

McapWriter::McapWriter(const std::filesystem::path& path, const messages::RunInfo& info,
                       const std::vector<Topic>& topics, bool as_bag)
    : file_(path, preamble(info, topics), bare_ending()),
      zstd_(ZSTD_createCCtx(), ZSTD_freeCCtx),
      indexes_(channels_.size()),
      bag_file_(as_bag ? path : "") {
  write_bag_index(false);
}

std::string McapWriter::preamble(const messages::RunInfo& info, const std::vector<Topic>& topics) {
  std::string header(kMagic), metadata, schemas, channels;
  put_record(header, Op::kHeader, "ros2", "hadley");
  put_record(metadata, Op::kMetadata, kMetadataName, to_metadata(info));
  std::map<std::string, std::uint16_t> schema_ids;
  for (const Topic& topic : topics) {
    channel_of_.push_back(topic.for_hadley() ? static_cast<int>(channels_.size()) : -1);
    if (channel_of_.back() < 0) continue;
    const auto [id, is_new] = schema_ids.emplace(topic.schema_name, schema_ids.size() + 1);
    if (is_new) put_record(schemas, Op::kSchema, id->second, topic.schema_name, "ros2msg", topic.schema);
    const Fields fields = {{"offered_qos_profiles", offered_qos(topic)},
                           {std::string(kLatchedKey), topic.latched ? "true" : "false"}};
    put_record(channels, Op::kChannel, channel_id(channels_.size()), id->second, topic.name, "cdr", fields);
    channels_.push_back({topic});
  }
  schema_count_ = schema_ids.size();
  summary_ = schemas + channels;
  put_record(summary_, Op::kMetadataIndex, std::uint64_t{header.size()}, std::uint64_t{metadata.size()}, kMetadataName);
  return header + metadata + schemas + channels;
}

void McapWriter::write(const Message& message) {
  const int channel = channel_of_.at(message.topic);
  if (channel < 0 || !file_.writable()) return;
  put(indexes_[channel], message.time_ns);
  put(indexes_[channel], std::uint64_t{chunk_.size()});
  const Raw payload{{reinterpret_cast<const char*>(message.payload.data()), message.payload.size()}};
  put_record(chunk_, Op::kMessage, channel_id(channel), static_cast<std::uint32_t>(channels_[channel].messages++),
             message.time_ns, message.time_ns, payload);
  for (TimeSpan* span : {&chunk_span_, &whole_span_}) {
    *span = {std::min(span->first_ns, message.time_ns), std::max(span->last_ns, message.time_ns)};
  }
  if (chunk_.size() >= kChunkBytes) flush();
}

// In a file without an index, the rosbags library passes over a chunk that ends at time 0, where the frames are.
void McapWriter::flush() {
  if (chunk_span_.last_ns > 0 || chunk_.size() >= kMostFirstChunkBytes) write_chunk();
}

void McapWriter::write_chunk() {
  if (chunk_.empty() || !file_.writable()) return;
  const std::uint64_t raw_bytes = chunk_.size();
  packed_.resize(std::max(packed_.size(), ZSTD_compressBound(raw_bytes)));
  const std::uint64_t packed_bytes =
      ZSTD_compressCCtx(zstd_.get(), packed_.data(), packed_.size(), chunk_.data(), raw_bytes, kCompressionLevel);
  if (ZSTD_isError(packed_bytes) != 0) return file_.fail(ZSTD_getErrorName(packed_bytes));

  const auto [first_ns, last_ns] = std::exchange(chunk_span_, {});
  records_.clear();
  put_record(records_, Op::kChunk, first_ns, last_ns, raw_bytes, crc_of(chunk_), "zstd", packed_bytes,
             Raw{{packed_.data(), packed_bytes}});
  const std::uint64_t chunk_bytes = records_.size();
  std::map<std::uint16_t, std::uint64_t> index_offsets;
  for (std::size_t i = 0; i < channels_.size(); ++i) {
    std::string& index = indexes_[i];
    if (index.empty()) continue;
    index_offsets[channel_id(i)] = file_.size() + records_.size();
    put_record(records_, Op::kMessageIndex, channel_id(i), index);
    index.clear();
  }
  put_record(summary_, Op::kChunkIndex, first_ns, last_ns, file_.size(), chunk_bytes, index_offsets,
             std::uint64_t{records_.size() - chunk_bytes}, "zstd", packed_bytes, raw_bytes);
  ++chunk_count_;
  chunk_.clear();
  file_.append(records_);
  write_bag_index(true);
}

// A new file waits for the disk, which would hold up the viewers. The text only grows, so it can be written over.
void McapWriter::write_bag_index(bool in_place) {
  if (bag_file_.empty() || !file_.writable() || !bag_failure_.empty()) return;
  const std::filesystem::path path = bag_file_.parent_path() / kBagIndexName;
  const auto [first_ns, last_ns] = whole_span_;
  const std::string text = bag_index(bag_file_, channels_, std::min(first_ns, last_ns), last_ns);
  if (in_place) {
    std::ofstream(path, std::ios::in | std::ios::binary) << text;
    return;
  }
  try {
    core::update_record(path, text);
  } catch (const std::exception& error) {
    core::warn(bag_failure_ = error.what());
  }
}

void McapWriter::finish() {
  write_chunk();
  if (!file_.writable()) return;
  write_bag_index(false);
  std::string data_end;
  put_record(data_end, Op::kDataEnd, file_.crc());

  std::map<std::uint16_t, std::uint64_t> counts;
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < channels_.size(); ++i) total += counts[channel_id(i)] = channels_[i].messages;
  const auto [first_ns, last_ns] = whole_span_;
  constexpr std::uint32_t kAttachments = 0, kMetadataRecords = 1;
  put_record(summary_, Op::kStatistics, total, schema_count_, static_cast<std::uint32_t>(counts.size()), kAttachments,
             kMetadataRecords, chunk_count_, std::min(first_ns, last_ns), last_ns, counts);
  // The footer's last field is the CRC of all before it in this section.
  put_record(summary_, Op::kFooter, file_.size() + data_end.size(), std::uint64_t{0}, std::uint32_t{0});
  summary_.resize(summary_.size() - sizeof(std::uint32_t));
  put(summary_, crc_of(summary_));
  file_.finish(data_end.append(summary_).append(kMagic));
}

}  // namespace hadley::mcap
