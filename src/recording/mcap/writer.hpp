#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "mcap/append_file.hpp"
#include "mcap/bag_index.hpp"
#include "mcap/message.hpp"
#include "messages/run_info.hpp"

struct ZSTD_CCtx_s;

namespace hadley::mcap {

// Writes a run as MCAP. For one thread. If the disk fails, it warns once and drops all that follows: the drive
// matters more than its recording. The file is valid MCAP after each flush, though it has no index until the end.
class McapWriter {
 public:
  // Makes the folder if need be. Throws an InputError if the file exists, or may not be made.
  // With `as_bag` it also keeps a metadata.yaml beside the file, in place of any other.
  McapWriter(const std::filesystem::path& path, const messages::RunInfo& info, const std::vector<Topic>& topics,
             bool as_bag = false);
  ~McapWriter() { finish(); }

  void write(const Message& message);
  // Writes the open chunk to the file, where it survives if the process is killed. It waits until time has begun.
  void flush();
  // Adds the indexes and closes the file. Later calls do nothing.
  void finish();
  // Why the file or the bag is not whole; empty if it is.
  const std::string& failure() const { return file_.failure().empty() ? bag_failure_ : file_.failure(); }

 private:
  struct TimeSpan {
    std::uint64_t first_ns = std::numeric_limits<std::uint64_t>::max(), last_ns = 0;
  };

  // The records before the first chunk. It also starts the summary section.
  std::string preamble(const messages::RunInfo& info, const std::vector<Topic>& topics);

  void write_chunk();
  void write_bag_index(bool in_place);

  std::vector<int> channel_of_;  // by topic; -1 for one that is not for recordings
  std::vector<TopicCount> channels_;
  std::string summary_;  // the summary section so far; records of one kind stay together
  std::uint16_t schema_count_ = 0;
  std::uint32_t chunk_count_ = 0;
  AppendFile file_;
  std::shared_ptr<ZSTD_CCtx_s> zstd_;
  std::vector<std::string> indexes_;  // by channel, of its messages in the open chunk
  std::filesystem::path bag_file_;    // empty unless it is a bag
  std::string bag_failure_;
  std::string chunk_, packed_, records_;
  TimeSpan chunk_span_, whole_span_;
};

}  // namespace hadley::mcap
