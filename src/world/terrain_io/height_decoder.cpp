#include "terrain_io/height_decoder.hpp"

#include <algorithm>
#include <fstream>
#include <tuple>

#include <ogr_spatialref.h>

#include "core/text.hpp"
#include "core/units.hpp"

namespace hadley::terrain_io {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// GDAL passes on neither the UNIT of a PDS3 label's IMAGE object nor any way to ask for it.
std::string unit_in_pds3_label(const std::string& path) {
  std::string label(1 << 18, 0);
  std::ifstream(path, std::ios::binary).read(label.data(), std::ssize(label));
  const CPLStringList words(CSLTokenizeString2(label.c_str(), " \t\r\n=", CSLT_HONOURSTRINGS));
  bool in_image = false;
  for (int i = 0; i + 1 < words.size(); ++i) {
    if (EQUAL(words[i + 1], "IMAGE") && EQUAL(words[i], "OBJECT")) in_image = true;
    if (in_image && EQUAL(words[i], "END_OBJECT")) break;
    if (in_image && EQUAL(words[i], "UNIT")) return words[i + 1];
  }
  return "";
}

std::optional<double> metres_per(std::string_view unit_as_written) {
  std::string unit = core::lower_case(core::trimmed(unit_as_written));
  std::erase_if(unit, [](char letter) { return letter == '\'' || letter == '<' || letter == '>'; });
  if (is_one_of(unit, {"n/a", "none", "unk", "unknown", "unspecified"}) || unit.starts_with("meters ") ||
      unit.starts_with("metres ") || unit.starts_with("m a")) {
    return 1;
  }
  if (unit.ends_with('s') && unit != "ftus") unit.pop_back();
  if (is_one_of(unit, {"", "m", "meter", "metre"})) return 1;
  if (is_one_of(unit, {"km", "kilometer", "kilometre"})) return 1000;
  if (is_one_of(unit, {"dm", "decimeter", "decimetre"})) return 0.1;
  if (is_one_of(unit, {"cm", "centimeter", "centimetre"})) return 0.01;
  if (is_one_of(unit, {"mm", "millimeter", "millimetre"})) return 0.001;
  if (is_one_of(unit, {"ft", "foot", "feet", "international foot"})) return 0.3048;
  if (is_one_of(unit, {"us survey foot", "us-ft", "ftus", "foot_u"})) return 1200.0 / 3937;
  return std::nullopt;
}

}  // namespace

HeightDecoder::HeightDecoder(GDALDataset& dataset, const std::string& name,
                             const std::optional<std::array<double, 2>>& height_range_m, bool first_reader) {
  GDALRasterBand& band = *dataset.GetRasterBand(1);
  const GDALDataType type = band.GetRasterDataType();
  is_integer_ = GDALDataTypeIsInteger(type) != 0;
  const bool has_greys = type == GDT_Byte || type == GDT_UInt16;
  const bool has_scale = band.GetScale() != 1 || band.GetOffset() != 0;
  std::array<double, 6> ignored{};
  const bool is_picture = is_one_of(dataset.GetDriverName(), {"PNG", "JPEG", "BMP", "PNM"}) ||
                          (has_greys && dataset.GetGeoTransform(ignored.data()) != CE_None);
  if (band.GetColorTable() != nullptr) read_palette(*band.GetColorTable(), name);

  if (height_range_m && has_greys) {
    const char* bits = palette_greys_.empty() ? band.GetMetadataItem("NBITS", "IMAGE_STRUCTURE") : "8";
    const double white = std::exp2(bits != nullptr ? CPLAtof(bits) : GDALGetDataTypeSizeBits(type)) - 1;
    offset_m_ = (*height_range_m)[0];
    scale_m_ = ((*height_range_m)[1] - offset_m_) / white;
  } else if (is_picture && !has_scale) {
    throw core::InputError(
        "{}: a picture does not say how high its black and white are; give terrain.height_range_m = [0, 49] (or "
        "--height-range-m 0,49) with your own heights",
        name);
  } else {
    if (height_range_m) {
      refuse_ambiguous(first_reader,
                       fmt::format("{}: it is not a grey picture, so height_range_m does not apply; leave it out, "
                                   "or scale the heights with gdal_translate -scale",
                                   name));
    }
    scale_by_units(dataset, name, first_reader);
  }
  find_void_markers(dataset);
}

void HeightDecoder::read_palette(const GDALColorTable& palette, const std::string& name) {
  for (int i = 0; i < palette.GetColorEntryCount(); ++i) {
    const GDALColorEntry& colour = *palette.GetColorEntry(i);
    if (!is_grey(colour.c1, colour.c2, colour.c3, 255)) refuse_colours(name);
    palette_greys_.push_back(colour.c4 == 0 ? kVoid : colour.c1);
  }
}

void HeightDecoder::scale_by_units(GDALDataset& dataset, const std::string& name, bool first_reader) {
  GDALRasterBand& band = *dataset.GetRasterBand(1);
  std::string unit = band.GetUnitType();
  if (std::string_view(dataset.GetDriverName()) == "PDS") unit = unit_in_pds3_label(dataset.GetDescription());
  const OGRSpatialReference* system = dataset.GetSpatialRef();
  const double radius_km = (system != nullptr ? system->GetSemiMajor() : core::kMoonRadius_m) / 1000;
  // An offset of the planet's radius shows the unit, where the file does not name it.
  if (unit.empty() && std::abs(band.GetOffset() - radius_km) < 1e-3) unit = "km";
  const std::optional<double> unit_m = metres_per(unit);
  if (!unit_m) {
    refuse_ambiguous(first_reader,
                     fmt::format("{}: its unit, \"{:.40}\", is not m, km, dm, cm, mm or ft; if its cells are heights, "
                                 "correct the unit in its label, or with gdal_edit.py -units",
                                 name, unit));
  }
  if (unit.empty() && band.GetRasterDataType() == GDT_Byte && band.GetScale() == 1 && band.GetOffset() == 0) {
    refuse_ambiguous(first_reader,
                     fmt::format("{}: its 8-bit cells have no unit; give the heights of 0 and 255 as "
                                 "terrain.height_range_m (or --height-range-m), which is [0, 255] for metres",
                                 name));
  }
  scale_m_ = band.GetScale() * unit_m.value_or(1);
  offset_m_ = band.GetOffset() * unit_m.value_or(1);
  if (!std::isfinite(scale_m_ + offset_m_)) {
    throw core::InputError("{}: its scale or offset is not a number; correct it with gdal_edit.py", name);
  }
}

void HeightDecoder::find_void_markers(GDALDataset& dataset) {
  GDALRasterBand& band = *dataset.GetRasterBand(1);
  const GDALDataType type = band.GetRasterDataType();
  int has_marker = 0;
  const double marker = band.GetNoDataValue(&has_marker);
  if (has_marker != 0) void_markers_.push_back(type == GDT_Float32 ? static_cast<float>(marker) : marker);
  // The usual markers, which tools often fail to declare. With a scale, the smaller ones could be heights.
  void_markers_.push_back(-32768);
  if (scale_m_ == 1) void_markers_.insert(void_markers_.end(), {-9999, -32767, 32767, -99999, -999999});
  // ISIS has further special pixels, for saturation, at the ends of each type's range.
  if (std::string_view(dataset.GetDriverName()) != "ISIS3") return;
  if (type == GDT_Byte) std::tie(lowest_raw_, highest_raw_) = std::pair(1, 254);
  if (type == GDT_UInt16) std::tie(lowest_raw_, highest_raw_) = std::pair(3, 65522);
  if (type == GDT_Int16) lowest_raw_ = -32752;
}

double HeightDecoder::metres(double raw) const {
  constexpr double kLargestRadius_m = 1e7;
  if (raw < lowest_raw_ || raw > highest_raw_ || std::ranges::count(void_markers_, raw) > 0) return kVoid;
  if (raw >= 0 && raw < std::ssize(palette_greys_)) raw = palette_greys_[static_cast<std::size_t>(raw)];
  const double height_m = raw * scale_m_ + offset_m_;
  return std::abs(height_m) < kLargestRadius_m ? height_m : kVoid;
}

bool is_grey(double red, double green, double blue, double white) {
  return std::max({red, green, blue}) - std::min({red, green, blue}) <= white * 4 / 255;
}

void refuse_colours(const std::string& name) {
  throw core::InputError("{}: it is in colour, so its cells are not heights; give the DEM itself or a grey picture",
                         name);
}

}  // namespace hadley::terrain_io
