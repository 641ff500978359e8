#include "ros/bag.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/folder.hpp"
#include "mcap/bag_index.hpp"
#include "mcap/compression.hpp"

namespace hadley::ros {
namespace {

bool is_named_as_bag(const std::filesystem::path& file) {
  const std::filesystem::path type = (file.extension() == ".zstd" ? file.stem() : file).extension();
  return type == ".mcap" || type == ".db3" || type == ".bag";
}

// rosbag2 splits a long bag into NAME_0, NAME_1 and so on.
std::vector<std::filesystem::path> bag_files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files = core::Folder(folder, 0).files();
  std::erase_if(files, [](const std::filesystem::path& file) { return !is_named_as_bag(file); });
  std::ranges::stable_sort(files, {}, [](const std::filesystem::path& file) { return file.native().size(); });
  // Playing a compressed bag leaves an unpacked copy beside it.
  std::erase_if(files, [](const std::filesystem::path& file) {
    std::error_code ignored;
    return file.extension() == ".zstd" && exists(std::filesystem::path(file).replace_extension(), ignored);
  });
  return files;
}

std::vector<std::filesystem::path> files_of_bag(const std::filesystem::path& path) {
  std::error_code ignored;
  const bool is_index = path.filename() == mcap::kBagIndexName;
  if (!is_index && !is_directory(path, ignored)) return {path};
  const std::filesystem::path folder = is_index ? path.parent_path() : path;
  if (exists(folder / "run.mcap", ignored)) return {folder / "run.mcap"};
  std::vector<std::filesystem::path> files = bag_files_in(folder);
  if (files.size() == 1 || (!files.empty() && exists(folder / mcap::kBagIndexName, ignored))) return files;
  throw core::InputError("{} holds {} MCAP files, and is not one bag; name a file", path.string(), files.size());
}

}  // namespace

bool Bag::is_at(const std::filesystem::path& path) {
  if (std::error_code ignored; is_directory(path, ignored)) return !bag_files_in(path).empty();
  const std::string signature = core::signature_of(path);
  return signature.starts_with(mcap::kMagic) || mcap::is_zstd(signature) || is_named_as_bag(path) ||
         path.filename() == mcap::kBagIndexName;
}

Bag::Bag(const std::filesystem::path& path)
    : name_(path.string()), files_(files_of_bag(path)), is_run_(mcap::McapReader(files_.front()).is_run()) {}

std::vector<std::string> Bag::for_each_message(const mcap::McapReader::Visit& visit) const {
  std::vector<std::string> flaws;
  for (const std::filesystem::path& file : files_) {
    const std::string flaw = mcap::McapReader(file).scan(visit);
    if (!flaw.empty()) flaws.push_back(fmt::format("{} is incomplete: it {}", file.string(), flaw));
  }
  return flaws;
}

std::string short_type(std::string_view type) {
  const std::size_t middle = type.find("/msg/");
  return middle == std::string_view::npos ? std::string(type)
                                          : fmt::format("{}/{}", type.substr(0, middle), type.substr(middle + 5));
}

void require_cdr(const Bag& bag, const mcap::RecordedTopic& topic, const mcap::Message& message) {
  // The second byte is 0 or 1 for big or little endian. Later versions of CDR align their fields otherwise.
  const bool is_later = message.payload.size() > 1 && message.payload[1] > 1;
  if (topic.encoding == "cdr" && !is_later) return;
  throw core::InputError(
      "{}: {:.80} is encoded as {:.20}, not in ROS 2's CDR; convert the original bag with rosbags-convert", bag.name(),
      topic.name, topic.encoding == "cdr" ? "XCDR2" : topic.encoding);
}

}  // namespace hadley::ros
