#include "terrain_io/vector_copy.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <memory>
#include <set>
#include <sstream>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sqlite3.h>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "terrain_io/vector_file.hpp"

namespace hadley::terrain_io {
namespace {

constexpr std::size_t kMostVectorText = 8 << 20, kMostVectorBytes = 64 << 20;
// GDAL gives every feature every field, and looks each layer and style up among all the others.
constexpr std::size_t kMostVectorNames = 1000, kMostStyles = 20'000;
constexpr int kDeepestVector = 32;

bool is_named_as_vector(const std::filesystem::path& file) {
  constexpr auto kExtensions = std::to_array<std::string_view>({".geojson", ".json", ".gpx", ".kml", ".gpkg", ".shp"});
  return std::ranges::count(kExtensions, core::extension_of(file)) > 0;
}

// After any byte order mark and white space.
char opening_of(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n\xef\xbb\xbf");
  return first == std::string_view::npos ? ' ' : text[first];
}

void require_few_names(std::size_t names, const std::string& file) {
  if (names <= kMostVectorNames) return;
  throw core::InputError("{} has over {} fields and folders, the limit; export only the route", file, kMostVectorNames);
}

class GeoJsonCheck {
 public:
  static VectorCopy::Members of(const std::string& text, const std::string& file) {
    if (core::measure_json(text).depth > kDeepestVector) {
      throw core::InputError("{} is nested too deeply to be GeoJSON", file);
    }
    try {
      const nlohmann::json root = nlohmann::json::parse(text);
      GeoJsonCheck check;
      check.visit(root);
      require_few_names(check.fields_.size(), file);
      const nlohmann::json crs = root.value("crs", nlohmann::json());
      const nlohmann::json::json_pointer name("/properties/name");
      return {root.value("units", ""), crs.is_null() ? "" : crs.value(name, crs.dump()), check.positions_};
    } catch (const nlohmann::json::exception& error) {
      const std::string_view what = error.what();
      throw core::InputError("{} is not valid GeoJSON: {:.300}", file, what.substr(what.find(' ') + 1));
    }
  }

 private:
  void visit(const nlohmann::json& object) {
    if (!object.is_structured()) return;
    for (const auto& [key, value] : object.items()) {
      if (key == "coordinates") {
        count_positions(value);
      } else if (key == "properties" && value.is_structured()) {
        for (const auto& field : value.items()) fields_.insert(field.key());
      } else if (object.is_array() || key == "features" || key == "geometry" || key == "geometries") {
        visit(value);
      }
    }
  }

  void count_positions(const nlohmann::json& coordinates) {
    if (coordinates.empty()) return;
    if (!coordinates.at(0).is_array()) {
      // These throw unless there are two numbers.
      coordinates.at(0).get<double>();
      coordinates.at(1).get<double>();
      ++positions_;
      return;
    }
    for (const nlohmann::json& part : coordinates) count_positions(part);
  }

  std::set<std::string> fields_;
  std::size_t positions_ = 0;
};

pugi::xml_document parse_xml(const std::string& text, const std::string& file) {
  pugi::xml_document document;
  const auto result = document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (result) return document;
  throw core::InputError("{} is not valid GPX or KML: {}, at byte {}", file, result.description(), result.offset);
}

// GDAL reads the extensions of a route's points only in a file that declares GDAL's own namespace.
std::string with_extensions(pugi::xml_document& document) {
  pugi::xml_node root = document.document_element();
  if (root.attribute("xmlns:ogr").empty()) root.prepend_attribute("xmlns:ogr") = "http://osgeo.org/gdal";
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return text.str();
}

class XmlCheck final : public pugi::xml_tree_walker {
 public:
  static VectorFormat of(pugi::xml_document& document, const std::string& file) {
    XmlCheck check(file);
    document.traverse(check);
    const std::string root = name_of(document.document_element());
    if (root == "gpx" || root == "kml") return root == "gpx" ? VectorFormat::kGpx : VectorFormat::kKml;
    throw core::InputError("{} is XML with the root <{:.40}>, not GPX or KML; export the route as one of those", file,
                           root);
  }

  bool for_each(pugi::xml_node& node) override {
    if (depth() > kDeepestVector) throw core::InputError("{} is nested too deeply to be GPX or KML", file_);
    const std::string name = name_of(node);
    names_.insert(name + " " + node.attribute("name").value());
    folders_ += name == "Folder" || name == "Document" ? 1 : 0;
    require_few_names(names_.size() + folders_, file_);
    if ((name == "Style" || name == "StyleMap") && ++styles_ > kMostStyles) {
      throw core::InputError("{} has over {} styles, the limit; export only the route", file_, kMostStyles);
    }
    if (name == "wpt" || name == "rtept" || name == "trkpt") {
      for (const char* angle : {"lat", "lon"}) require_number(node.attribute(angle).value());
    } else if (name == "coordinates") {
      std::string numbers = node.child_value();
      std::ranges::replace(numbers, ',', ' ');
      std::istringstream words(numbers);
      for (std::string word; words >> word;) require_number(word);
    }
    return true;
  }

 private:
  explicit XmlCheck(const std::string& file) : file_(file) {}

  static std::string name_of(const pugi::xml_node& node) {
    const std::string name = node.name();
    return name.substr(name.find(':') + 1);
  }

  void require_number(std::string_view text) const {
    if (const auto number = core::to_number(core::trimmed(text)); number && std::isfinite(*number)) return;
    throw core::InputError("{}: '{:.40}' is not a latitude or longitude; write a plain number, with a decimal point",
                           file_, text);
  }

  const std::string& file_;
  std::set<std::string> names_;
  std::size_t folders_ = 0, styles_ = 0;
};

// A view can run for ever, and a virtual table can open any file.
void keep_plain_tables(const std::filesystem::path& copy, const std::string& file) {
  sqlite3* opened = nullptr;
  sqlite3_open_v2(copy.c_str(), &opened, SQLITE_OPEN_READWRITE, nullptr);
  const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database(opened, sqlite3_close);
  constexpr const char* kSql =
      "PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY; PRAGMA writable_schema = ON;"
      "DELETE FROM sqlite_master WHERE type <> 'index' AND sql NOT LIKE 'CREATE TABLE %'";
  if (sqlite3_exec(opened, kSql, nullptr, nullptr, nullptr) == SQLITE_OK) return;
  throw core::InputError("{} cannot be read as a GeoPackage ({}); export it again", file, sqlite3_errmsg(opened));
}

}  // namespace

bool is_vector_file(const std::filesystem::path& path) {
  const std::string signature = core::signature_of(path);
  return is_named_as_vector(path) || opening_of(signature) == '{' || opening_of(signature) == '<' || core::is_zip(path);
}

VectorCopy::VectorCopy(const std::filesystem::path& original) : path_(scratch_.folder() / "route") {
  if (!core::is_zip(original)) {
    take(original, std::nullopt);
    return;
  }
  const core::Folder archive(original, 1);
  std::vector<std::filesystem::path> files = archive.files();
  std::erase_if(files, [](const std::filesystem::path& file) { return !is_named_as_vector(file); });
  // In the KMZ that GDAL writes, doc.kml only links to a file for each layer.
  if (files.size() == 2 && files[0].filename() == "doc.kml" && files[1].parent_path().filename() == "layers") {
    files.erase(files.begin());
  }
  if (files.size() != 1) {
    throw core::InputError(
        "{} is a zip archive with {} files that could be a route; unzip the one to use, or save a spreadsheet as CSV",
        original.string(), files.size());
  }
  take(files.front(), archive);
}

void VectorCopy::take(const std::filesystem::path& file, const std::optional<core::Folder>& archive) {
  const auto read = [&](const std::filesystem::path& part, std::size_t most) {
    return archive ? archive->read(part, most) : core::read_bytes(part, most);
  };
  const auto copy_with = [&](std::initializer_list<const char*> extensions) {
    write(*extensions.begin(), read(file, kMostVectorBytes));
    path_ += *extensions.begin();
    for (const std::filesystem::path& part : (archive ? *archive : core::Folder::around(file)).files()) {
      if (part.stem() != file.stem() || part.filename() == file.filename()) continue;
      const auto* sidecar = std::ranges::find(extensions.begin() + 1, extensions.end(), core::extension_of(part));
      if (sidecar != extensions.end()) write(*sidecar, read(part, kMostVectorBytes));
    }
  };
  const std::string name = file.string(), extension = core::extension_of(file);
  if (extension == ".shp") {
    format_ = VectorFormat::kShapefile;
    copy_with({".shp", ".shx", ".dbf", ".prj", ".cpg"});
  } else if (extension == ".gpkg") {
    format_ = VectorFormat::kGeoPackage;
    // While QGIS has it open, the latest edits are in its log.
    copy_with({".gpkg", ".gpkg-wal"});
    keep_plain_tables(path_, name);
  } else {
    std::string text = core::decode_text(read(file, kMostVectorText), file);
    if (opening_of(text) == '<' || extension == ".gpx" || extension == ".kml") {
      pugi::xml_document document = parse_xml(text, name);
      format_ = XmlCheck::of(document, name);
      if (format_ == VectorFormat::kGpx) text = with_extensions(document);
    } else {
      members_ = GeoJsonCheck::of(text, name);
    }
    const char* suffix = format_ == VectorFormat::kGpx ? ".gpx" : format_ == VectorFormat::kKml ? ".kml" : ".geojson";
    write(suffix, std::string(core::trimmed(text)));
    path_ += suffix;
  }
}

void VectorCopy::write(const char* extension, const std::string& bytes) const {
  const std::filesystem::path part = std::filesystem::path(path_).replace_extension(extension);
  if (std::ofstream(part, std::ios::binary) << bytes << std::flush) return;
  throw core::RunError("cannot write {}; set TMPDIR to a disk with room", part.string());
}

}  // namespace hadley::terrain_io
