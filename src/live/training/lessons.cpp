#include "training/lessons.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "terrain_io/feature_file.hpp"

namespace hadley::training {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestName = 60;

void require_plain(const std::string& name) {
  const auto plain = [](unsigned char letter) {
    return letter >= 0x80 || std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == ' ';
  };
  if (name.empty() || name.size() > kLongestName || !std::ranges::all_of(name, plain) || name.front() == '-') {
    throw core::InputError("a name has 1 to {} letters, digits, spaces, - or _, and does not start with -",
                           kLongestName);
  }
}

bool is_version(const fs::path& file) {
  const std::string number = file.stem().extension();
  return number.size() > 1 && number.find_first_not_of("0123456789", 1) == std::string::npos;
}

// It must be new, so that nothing in it can be overwritten.
void make_new_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder.parent_path(), error);
  if (!error && fs::create_directory(folder, error)) return;
  if (error && error != std::errc::file_exists) {
    throw core::InputError("{} cannot be made ({}); choose another folder", folder.string(), error.message());
  }
  throw core::InputError("{} exists, and is left as it is; choose another name, or open that lesson to change it",
                         folder.string());
}

int first_free(const std::function<fs::path(int)>& numbered) {
  int number = 1;
  while (exists(fs::symlink_status(numbered(number)))) ++number;
  return number;
}

bool have_same_bytes(const fs::path& one, const fs::path& other) {
  return file_size(one) == file_size(other) &&
         core::read_bytes(one, file_size(one)) == core::read_bytes(other, file_size(other));
}

// Returns the name of a new file, or of the last one if that is the same.
std::string add_feature_file(const terrain::FeatureTree& tree, const fs::path& lesson, std::vector<fs::path>& made) {
  const bool has_folder = lesson.parent_path().filename() == lesson.stem();
  const std::string stem = has_folder ? "features" : lesson.stem().string() + "-features";
  const auto numbered = [&](int number) {
    return lesson.parent_path() / (number == 1 ? stem + ".xml" : fmt::format("{}-{}.xml", stem, number));
  };
  const int number = first_free(numbered);
  terrain_io::write_features(tree, made.emplace_back(numbered(number)));
  if (number == 1 || !have_same_bytes(numbered(number), numbered(number - 1))) return numbered(number).filename();
  fs::remove(numbered(number));
  return numbered(number - 1).filename();
}

}  // namespace

std::vector<fs::path> lessons_in(const fs::path& folder) {
  std::vector<fs::path> lessons;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(folder), ignored)) {
    const std::string name = entry.path().filename();
    const fs::path file = entry.is_directory(ignored) ? entry.path() / (name + ".toml") : entry.path();
    if (!name.starts_with('.') && core::extension_of(file) == ".toml" && !is_version(file) &&
        is_regular_file(file, ignored)) {
      lessons.push_back(file.lexically_normal());
    }
  }
  std::ranges::sort(lessons, {}, &fs::path::stem);
  return lessons;
}

LessonPlace LessonPlace::of(const fs::path& lesson) {
  const fs::path folder = fs::absolute(lesson).lexically_normal().parent_path();
  return {folder.filename() == lesson.stem() ? folder.parent_path() : folder, lesson.stem()};
}

fs::path save_lesson(const LessonPlace& place, const LessonFiles& files, const std::vector<fs::path>& replaceable) {
  require_plain(place.name);
  const auto may_replace = [&](const fs::path& file) {
    std::error_code ignored;
    return std::ranges::any_of(replaceable, [&](const fs::path& own) { return equivalent(own, file, ignored); });
  };
  const fs::path folder = fs::absolute(place.folder).lexically_normal(), loose = folder / (place.name + ".toml");
  fs::path lesson = may_replace(loose) ? loose : folder / place.name / loose.filename();
  const auto version = [&](int number) { return lesson.parent_path() / fmt::format("{}.{}.toml", place.name, number); };

  std::vector<fs::path> made;
  fs::path last;
  try {
    if (may_replace(lesson)) {
      const fs::path aside = version(first_free(version));
      fs::rename(lesson, aside);
      last = aside;
    } else {
      make_new_folder(lesson.parent_path());
      made.push_back(lesson.parent_path());
    }
    const std::string features = files.features != nullptr ? add_feature_file(*files.features, lesson, made) : "";
    core::update_record(made.emplace_back(lesson), files.text(features));
    files.check(lesson);
  } catch (...) {
    std::error_code ignored;
    for (const fs::path& path : std::views::reverse(made)) fs::remove(path, ignored);
    if (!last.empty()) fs::rename(last, lesson, ignored);
    throw;
  }
  if (!last.empty() && have_same_bytes(last, lesson)) fs::remove(last);
  return lesson;
}

}  // namespace hadley::training
