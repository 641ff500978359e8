#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/descriptor.hpp"
#include "core/json.hpp"
#include "scenario/setup.hpp"

namespace hadley::dataset {

// The files of one picture, from the data set's folder.
struct PictureFiles {
  std::string picture, depth, labels, shadow;
  std::string right;  // empty unless it is the left of a pair
};

// A data set's files. A frame's record is written after its pictures, and so marks it as done.
class Folder {
 public:
  static constexpr const char *kAll = "annotations.json", *kTrain = "train.json", *kVal = "val.json";

  // Takes the folder for itself, and finds which of the first `frames` it lacks. Throws an InputError if it holds
  // another data set, or if a file that is not Hadley's is in the way.
  Folder(std::filesystem::path path, const scenario::Setup& setup, int frames);

  const std::filesystem::path& path() const { return path_; }
  const std::vector<int>& missing_frames() const { return missing_; }
  // The pair is one camera.
  int cameras() const { return static_cast<int>(suffixes_.size()); }
  PictureFiles files_of(int frame, int camera) const;

  // Each of `views` is an `image` and its `instances`.
  void write_record(int frame, core::Json views) const;
  // None unless the record is whole, and of these settings.
  std::optional<core::Json> read_views(int frame) const;

 private:
  std::filesystem::path record_of(int frame) const;
  std::vector<std::filesystem::path> paths_of(int frame) const;
  void lock();
  void remove_partial_files() const;

  std::filesystem::path path_;
  std::vector<std::string> suffixes_;  // of each camera's files
  std::string digest_;                 // of the manifest
  core::Descriptor lock_;
  std::vector<int> missing_;
};

}  // namespace hadley::dataset
