#include "dataset/folder.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <functional>
#include <regex>
#include <utility>

#include <sys/file.h>

#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/log.hpp"
#include "dataset/manifest.hpp"

namespace hadley::dataset {
namespace {

namespace fs = std::filesystem;
using core::Json;

constexpr const char *kManifest = "dataset.json", *kRecords = "frames";

// Null unless the file is there, and holds an object with that key.
Json read_own_json(const fs::path& file, const char* key) {
  constexpr std::size_t kLargest = 256 << 20;
  constexpr int kDeepest = 8;
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored) || fs::file_size(file, ignored) > kLargest) return {};
  // Not by core::read_bytes, which would make it an input that may not be replaced.
  std::string text(fs::file_size(file, ignored), '\0');
  std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text));
  Json json = core::measure_json(text).depth > kDeepest ? Json() : Json::parse(text, nullptr, false);
  return json.contains(key) ? std::move(json) : Json();
}

// A link counts, wherever it leads.
bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

bool is_view(const Json& view) {
  const auto is_instance = [](const Json& instance) {
    return instance.contains("category_id") && instance["category_id"].is_number_unsigned();
  };
  return view.contains("image") && view["image"].contains("split") && view.contains("instances") &&
         view["instances"].is_array() && std::all_of(view["instances"].begin(), view["instances"].end(), is_instance);
}

}  // namespace

Folder::Folder(fs::path path, const scenario::Setup& setup, int frames) : path_(std::move(path)) {
  for (const sensors::CameraSettings& camera : setup.sensors.settings.cameras) suffixes_.push_back("_" + camera.name);
  if (suffixes_.empty()) suffixes_.emplace_back();
  const Json manifest = manifest_of(setup);
  const std::string text = core::json_text(manifest, 1) + "\n";
  digest_ = core::to_hex(core::Hash().add(text).digest());

  core::will_write({path_ / kManifest, path_ / kAll, path_ / kTrain, path_ / kVal});
  lock();
  const Json held = read_own_json(path_ / kManifest, kManifestKey);
  if (std::error_code error; !held.is_null() && !fs::is_empty(path_ / kRecords, error) && !error) {
    if (const std::string difference = difference_between(held, manifest); !difference.empty()) {
      throw core::InputError("{} holds a data set that was made with {}; choose another folder", path_.string(),
                             difference);
    }
  }
  for (int frame = 0; frame < frames; ++frame) {
    std::vector<fs::path> files = paths_of(frame);
    const bool whole = std::erase_if(files, std::not_fn(is_there)) == 0;
    if (whole && read_views(frame)) continue;
    core::will_write(files);
    missing_.push_back(frame);
  }
  if (is_there(record_of(frames)))
    core::warn(fmt::format("the folder holds further frames, which stay; the COCO files list the first {}", frames));
  remove_partial_files();
  core::write_text(path_ / kManifest, text);
}

// Where the file system has no locks, it does without.
void Folder::lock() {
  std::error_code ignored;
  fs::create_directories(path_, ignored);
  lock_ = core::Descriptor(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw core::InputError("another process is making a data set in {}; wait for it to end", path_.string());
}

// Those that core::write_stream leaves when it is killed.
void Folder::remove_partial_files() const {
  const std::regex partial(R"(\.\d+-\d+-(\d{6}(_.*)?\.(png|pfm|json)|(dataset|annotations|train|val)\.json))");
  std::vector<fs::path> samples = paths_of(0);
  samples.push_back(path_ / kManifest);
  std::error_code ignored;
  for (const fs::path& sample : samples) {
    for (const fs::directory_entry& entry : fs::directory_iterator(sample.parent_path(), ignored)) {
      if (std::regex_match(entry.path().filename().string(), partial)) fs::remove(entry, ignored);
    }
  }
}

PictureFiles Folder::files_of(int frame, int camera) const {
  const auto name = [&](const char* folder, const char* extension) {
    return fmt::format("{}/{:06}{}.{}", folder, frame, suffixes_[camera], extension);
  };
  return {name("images", "png"), name("depth", "pfm"), name("labels", "png"), name("shadows", "png"),
          suffixes_[camera].empty() ? name("right", "png") : ""};
}

fs::path Folder::record_of(int frame) const { return path_ / kRecords / fmt::format("{:06}.json", frame); }

std::vector<fs::path> Folder::paths_of(int frame) const {
  std::vector paths{record_of(frame)};
  for (int camera = 0; camera < cameras(); ++camera) {
    const auto [picture, depth, labels, shadow, right] = files_of(frame, camera);
    for (const std::string& file : {picture, depth, labels, shadow, right}) {
      if (!file.empty()) paths.push_back(path_ / file);
    }
  }
  return paths;
}

void Folder::write_record(int frame, Json views) const {
  const Json record{{"hadley_frame", frame}, {"settings", digest_}, {"views", std::move(views)}};
  core::write_text(record_of(frame), core::json_text(record) + "\n");
}

std::optional<Json> Folder::read_views(int frame) const {
  Json record = read_own_json(record_of(frame), "hadley_frame");
  if (record["hadley_frame"] != frame || record["settings"] != digest_) return std::nullopt;
  Json& views = record["views"];
  if (!views.is_array() || std::ssize(views) != cameras() || !std::all_of(views.begin(), views.end(), is_view))
    return std::nullopt;
  return std::make_optional<Json>(std::move(views));
}

}  // namespace hadley::dataset
