#include "mcap/reader.hpp"

#include <fstream>
#include <utility>

#include <zstd.h>

#include "core/error.hpp"
#include "core/folder.hpp"
#include "core/progress.hpp"
#include "mcap/compression.hpp"
#include "mcap/run_metadata.hpp"

namespace hadley::mcap {
namespace {

constexpr std::uint64_t kMaxRecordBytes = 256 << 20;
constexpr std::uint64_t kMaxTopicBytes = 16 << 20;
// Guards against a decompression bomb. A parked rover, which packs best, comes nowhere near it.
constexpr std::uint64_t kMaxExpansion = 1000;

[[noreturn]] void refuse_other_format(const std::string& name, std::string_view signature) {
  if (signature.starts_with("SQLite")) {
    throw core::InputError("{} is in SQLite, not MCAP; convert a ROS 2 bag with ros2 bag convert, to storage_id mcap",
                           name);
  }
  if (signature.starts_with("#ROSBAG")) {
    throw core::InputError("{} is a ROS 1 bag, not MCAP; save a topic as CSV with rostopic echo -b BAG -p TOPIC", name);
  }
  throw core::InputError("{} is not an MCAP file; name the run.mcap of a run", name);
}

}  // namespace

McapReader::McapReader(const std::filesystem::path& path) : name_(path.string()) {
  const std::string signature = core::signature_of(path);
  auto file = std::make_unique<std::filebuf>();
  file->open(path, std::ios::in | std::ios::binary);
  packed_whole_ = is_zstd(signature);
  file_ = packed_whole_ ? zstd_stream(std::move(file)) : std::move(file);
  size_ = std::filesystem::file_size(path);
  std::string magic(kMagic.size(), '\0');
  offset_ = file_->sgetn(magic.data(), std::ssize(magic));
  if (magic != kMagic) refuse_other_format(name_, magic);
  crc_ = crc_of(magic);
  try {
    if (read_record() != Op::kHeader) throw Broken("has no header");
    if (file_->sgetc() == std::streambuf::traits_type::eof()) throw Broken("is cut off");
    // A run must be open to seeking.
    if (packed_whole_ || file_->sgetc() != static_cast<int>(Op::kMetadata)) return;
    read_record();
    if (Cursor metadata(buffer_); metadata.text() == kMetadataName) info_ = from_metadata(metadata.fields(), name_);
  } catch (const Broken& broken) {
    throw core::InputError("{} {} before the run begins; use another copy", name_, broken.what());
  }
}

const messages::RunInfo& McapReader::info() const {
  if (info_) return *info_;
  throw core::InputError(
      "{} is an MCAP file, but not as Hadley wrote it; name the run.mcap of a run, or export a topic of this one as "
      "CSV",
      name_);
}

std::string_view McapReader::read(std::uint64_t count) {
  if (!packed_whole_ && count > size_ - offset_) throw Broken("is cut off");
  if (count > kMaxRecordBytes) throw Broken("has a record over the limit of 256 MiB");
  if (packed_whole_) count_unpacked(count);
  buffer_.resize(count);
  if (file_->sgetn(buffer_.data(), std::ssize(buffer_)) != std::ssize(buffer_)) throw Broken("is cut off");
  offset_ += count;
  crc_ = crc_of(buffer_, crc_);
  return buffer_;
}

// Leaves the record's body in `buffer_`.
Op McapReader::read_record() {
  Cursor prefix(read(kPrefixBytes));
  const auto op = prefix.get<Op>();
  // After a power cut, a file can end in zeros.
  if (op == Op::kNone) throw Broken("is cut off");
  read(prefix.get<std::uint64_t>());
  return op;
}

void McapReader::count_unpacked(std::uint64_t raw_bytes) {
  unpacked_bytes_ += raw_bytes;
  // The front of a file that is packed whole does not show how much of it has been used.
  if (raw_bytes > kMaxRecordBytes || unpacked_bytes_ > kMaxExpansion * (packed_whole_ ? size_ : offset_)) {
    throw Broken("has a chunk that unpacks to over 256 MiB, or to over 1000 times the file");
  }
}

// Reads a chunk's fields as far as its unpacked size, and checks that against the limits.
std::uint64_t McapReader::read_unpacked_size(Cursor& chunk) {
  chunk.bytes(2 * sizeof(std::uint64_t));  // its span of time
  const auto raw_bytes = chunk.get<std::uint64_t>();
  count_unpacked(raw_bytes);
  return raw_bytes;
}

// Other writers may leave a checksum out, as 0.
bool McapReader::agrees(std::uint32_t stated_crc, std::uint32_t crc) const {
  return stated_crc == crc || (stated_crc == 0 && !is_run());
}

std::string_view McapReader::unpack_chunk(Cursor chunk) {
  unpacked_.resize(read_unpacked_size(chunk));
  const auto crc = chunk.get<std::uint32_t>();
  const std::string_view compression = chunk.text();
  unpack(compression, chunk.bytes(chunk.get<std::uint64_t>()), unpacked_);
  if (!agrees(crc, crc_of(unpacked_))) throw Broken("has a damaged chunk");
  return unpacked_;
}

// CDR starts with a zero, so it is never taken for zstd.
std::string_view McapReader::unpack_message(std::string_view payload) {
  if (is_run() || !is_zstd(payload)) return payload;
  const std::uint64_t raw_bytes = ZSTD_getFrameContentSize(payload.data(), payload.size());
  if (raw_bytes >= ZSTD_CONTENTSIZE_ERROR) throw Broken("has a damaged message");
  count_unpacked(raw_bytes);
  unpacked_message_.resize(raw_bytes);
  unpack("zstd", payload, unpacked_message_);
  return unpacked_message_;
}

// A writer may declare a schema or a channel again, as in each chunk.
void McapReader::parse_schema(Cursor body) {
  const auto [entry, is_new] = schemas_.try_emplace(body.get<std::uint16_t>());
  if (!is_new) return;
  topic_bytes_ += body.rest().size();
  entry->second.schema_name = body.text();
  entry->second.schema_encoding = body.text();
  entry->second.schema = body.text();
}

void McapReader::parse_channel(Cursor body) {
  const auto id = body.get<std::uint16_t>(), schema_id = body.get<std::uint16_t>();
  if (const auto known = channels_.find(id); known != channels_.end()) {
    if (known->second.name != body.text()) throw Broken("has two topics with one number");
    return;
  }
  RecordedTopic topic = schemas_[schema_id];
  topic_bytes_ += body.rest().size() + topic.schema_name.size() + topic.schema_encoding.size() + topic.schema.size();
  topic.name = body.text();
  topic.encoding = body.text();
  topic.latched = body.fields()[std::string(kLatchedKey)] == "true";
  channels_.emplace(id, std::move(topic));
}

void McapReader::parse_record(Op op, Cursor body, const Visit& visit) {
  if (op == Op::kMessage) {
    const auto channel = channels_.find(body.get<std::uint16_t>());
    if (channel == channels_.end()) throw Broken("has a message with no topic");
    body.get<std::uint32_t>();  // its sequence number
    const auto time_ns = body.get<std::uint64_t>();
    body.get<std::uint64_t>();  // when it was published
    const std::string_view bytes = unpack_message(body.rest());
    const std::span payload(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    visit(channel->second, {channel->first, time_ns, payload});
  } else if (op == Op::kSchema) {
    parse_schema(body);
  } else if (op == Op::kChannel) {
    parse_channel(body);
  }
  if (topic_bytes_ > kMaxTopicBytes) throw Broken("has over 16 MiB of message definitions");
}

void McapReader::parse_chunk(const Visit& visit) {
  for (Cursor records(unpack_chunk(Cursor(buffer_))); !records.rest().empty();) {
    const auto op = records.get<Op>();
    parse_record(op, Cursor(records.bytes(records.get<std::uint64_t>())), visit);
  }
}

std::string McapReader::scan(const Visit& visit) {
  // The size of a file that is packed whole says nothing of its length.
  core::Progress progress("Reading the recording", packed_whole_ ? 0 : static_cast<double>(size_));
  try {
    for (;;) {
      progress.set(static_cast<double>(offset_));
      const std::uint32_t crc_before = crc_;
      const Op op = read_record();
      if (op == Op::kDataEnd) {
        // A run has no summary until it is finished.
        if (is_run() && file_->sgetc() == static_cast<int>(Op::kFooter)) throw Broken("is cut off");
        if (!agrees(Cursor(buffer_).get<std::uint32_t>(), crc_before)) throw Broken("fails its checksum");
        break;
      }
      op == Op::kChunk ? parse_chunk(visit) : parse_record(op, Cursor(buffer_), visit);
    }
    while (read_record() != Op::kFooter) continue;
    if (read(kMagic.size()) != kMagic) throw Broken("has a damaged end");
    return {};
  } catch (const Broken& broken) {
    return broken.what();
  }
}

void McapReader::seek(std::uint64_t offset) { file_->pubseekpos(static_cast<std::streamoff>(offset_ = offset)); }

void McapReader::read_indexes(const std::function<void(std::uint64_t, const Topic&, const Extent&)>& visit) {
  constexpr std::size_t kEntryBytes = 2 * sizeof(std::uint64_t), kChunkHeadBytes = 3 * sizeof(std::uint64_t);
  try {
    for (std::uint64_t chunk = 0;;) {
      const std::uint64_t start = offset_;
      Cursor prefix(read(kPrefixBytes));
      const auto op = prefix.get<Op>();
      const auto bytes = prefix.get<std::uint64_t>();
      if (op == Op::kNone || op == Op::kDataEnd || bytes > size_ - offset_) return;
      if (op == Op::kChunk) {
        chunk = start;
        Cursor head(read(kChunkHeadBytes));
        seek(start + kPrefixBytes + bytes);
        read_unpacked_size(head);
        continue;
      }
      Cursor body(read(bytes));
      if (op != Op::kMessageIndex) {
        parse_record(op, body, [](const Topic&, const Message&) {});
        continue;
      }
      const auto channel = channels_.find(body.get<std::uint16_t>());
      const std::string_view entries = body.text();
      if (channel == channels_.end() || entries.size() < kEntryBytes || chunk == 0) continue;
      visit(chunk, channel->second,
            {channel->first, Cursor(entries).get<std::uint64_t>(),
             Cursor(entries.substr(entries.size() - kEntryBytes)).get<std::uint64_t>()});
    }
  } catch (const Broken&) {
    return;
  }
}

void McapReader::scan_chunk(std::uint64_t offset, const Visit& visit) {
  try {
    seek(offset);
    unpacked_bytes_ = 0;
    read_record();
    parse_chunk(visit);
  } catch (const Broken&) {
    return;
  }
}

}  // namespace hadley::mcap
