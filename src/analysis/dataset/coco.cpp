#include "dataset/coco.hpp"

#include <array>
#include <map>
#include <ostream>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/progress.hpp"
#include "dataset/labels.hpp"

namespace hadley::dataset {
namespace {

using core::Json;

// Writes one item at a time to the whole set's file and to its split's, so that memory does not grow with the set.
class CocoWriter {
 public:
  CocoWriter(std::ostream& all, std::ostream& train, std::ostream& val) : files_{{{&all}, {&train}, {&val}}} {
    Json head{{"info", {{"description", "Lunar ground, simulated by Hadley"}}}, {"licenses", Json::array()}};
    for (const std::string_view name : kCategoryNames) {
      Json& categories = head["categories"];
      categories.push_back({{"id", categories.size() + 1}, {"name", name}, {"supercategory", "terrain"}});
    }
    std::string text = core::json_text(head);
    text.pop_back();
    write(text);
  }

  void begin_list(std::string_view name) {
    write(fmt::format(",\n\"{}\":[", name));
    for (File& file : files_) file.items = 0;
  }
  void add(Json ids, const Json& item, bool validation) {
    ids.update(item);
    const std::string text = core::json_text(ids);
    for (File* file : {&files_.front(), &files_[validation ? 2 : 1]})
      *file->stream << (file->items++ > 0 ? ",\n" : "\n") << text;
  }
  void write(std::string_view text) {
    for (const File& file : files_) *file.stream << text;
  }

 private:
  struct File {
    std::ostream* stream;
    std::int64_t items = 0;
  };
  std::array<File, 3> files_;
};

Json write_lists(CocoWriter writer, const Folder& folder, int frames) {
  core::Progress progress("Listing", 2.0 * frames);
  const auto write_list = [&](std::string_view name, const auto& add_view) {
    writer.begin_list(name);
    std::int64_t image_id = 0;
    for (int frame = 0; frame < frames; ++frame, progress.advance()) {
      const std::optional<Json> views = folder.read_views(frame);
      if (!views) throw core::RunError("cannot read the record of frame {} in {}", frame, folder.path().string());
      for (const Json& view : *views) add_view(view, ++image_id, view["image"]["split"] == "val");
    }
    writer.write("]");
  };
  std::array<std::int64_t, 2> images{};
  write_list("images", [&](const Json& view, std::int64_t image_id, bool validation) {
    writer.add({{"id", image_id}}, view["image"], validation);
    ++images[validation ? 1 : 0];
  });
  std::int64_t annotations = 0;
  std::map<int, std::int64_t> instances;
  write_list("annotations", [&](const Json& view, std::int64_t image_id, bool validation) {
    for (const Json& instance : view["instances"]) {
      writer.add({{"id", ++annotations}, {"image_id", image_id}}, instance, validation);
      if (instance.value("iscrowd", Json()) == 0) ++instances[instance["category_id"].get<int>()];
    }
  });
  writer.write("}\n");
  return {{"images", images[0] + images[1]}, {"train_images", images[0]}, {"val_images", images[1]},
          {"annotations", annotations},      {"rocks", instances[kRock]}, {"craters", instances[kCrater]},
          {"shadows", instances[kShadow]}};
}

}  // namespace

Json write_coco(const Folder& folder, int frames) {
  Json counts;
  core::write_stream(folder.path() / Folder::kAll, [&](std::ostream& all) {
    core::write_stream(folder.path() / Folder::kTrain, [&](std::ostream& train) {
      core::write_stream(folder.path() / Folder::kVal,
                         [&](std::ostream& val) { counts = write_lists({all, train, val}, folder, frames); });
    });
  });
  return counts;
}

}  // namespace hadley::dataset
