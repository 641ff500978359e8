#include "terrain/raster_writer.hpp"

#include <algorithm>

#include <ogr_spatialref.h>

#include "core/error.hpp"
#include "terrain/gdal_file.hpp"

namespace hadley::terrain {
namespace {

void require_encoded(bool encoded) {
  if (!encoded || CPLGetLastErrorType() >= CE_Failure) {
    throw core::RunError("cannot encode the raster: {}", CPLGetLastErrorMsg());
  }
}

// GDAL does not notice every failure of a disk, so it writes here first.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view extension)
      : name_(fmt::format("/vsimem/{}{}", static_cast<const void*>(this), extension)) {}
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { VSIUnlink(name()); }

  const char* name() const { return name_.c_str(); }
  void copy_to(std::ostream& file) const {
    vsi_l_offset size = 0;
    const GByte* bytes = VSIGetMemFileBuffer(name(), &size, FALSE);
    require_encoded(bytes != nullptr);
    file.write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(size));
  }

 private:
  std::string name_;
};

// A GeoTIFF of `values`, which run from the south, with north at the top.
GDALDatasetUniquePtr create_tiff(const MemoryFile& memory, const Grid& grid, GDALDataType type,
                                 std::vector<double> values) {
  confine_gdal();
  CPLErrorReset();
  const std::array<const char*, 3> options{"TILED=YES", "COMPRESS=DEFLATE", nullptr};
  GDALDatasetUniquePtr tiff(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
      memory.name(), grid.columns, grid.rows, 1, type, const_cast<char**>(options.data())));
  const GSpacing row_bytes = GSpacing{sizeof(double)} * grid.columns;
  require_encoded(tiff && tiff->GetRasterBand(1)->RasterIO(GF_Write, 0, 0, grid.columns, grid.rows,
                                                           &values[grid.index(0, grid.rows - 1)], grid.columns,
                                                           grid.rows, GDT_Float64, 0, -row_bytes, nullptr) == CE_None);
  return tiff;
}

}  // namespace

void write_tiff(HeightGrid ground, const Placement& placement, std::ostream& file) {
  const Grid& grid = ground.grid;
  for (std::size_t i = 0; i < grid.size(); ++i) {
    if (ground.validity[i] == Validity::kNoGo) ground.heights_m[i] = NAN;
  }
  const MemoryFile memory(".tif");
  GDALDatasetUniquePtr tiff = create_tiff(memory, grid, GDT_Float32, std::move(ground.heights_m));
  const Vec2 corner_m = grid.node_m(0, grid.rows - 1) + Vec2(-0.5, 0.5) * grid.cell_m;
  std::array<double, 6> terms{corner_m.x(), grid.cell_m, 0, corner_m.y(), 0, -grid.cell_m};
  tiff->SetGeoTransform(terms.data());
  OGRSpatialReference local;
  local.SetLocalCS("Metres from the terrain's centre");
  local.SetLinearUnits(SRS_UL_METER, 1);
  tiff->SetSpatialRef(&local);
  tiff->GetRasterBand(1)->SetNoDataValue(NAN);
  tiff->GetRasterBand(1)->SetUnitType("m");
  if (const auto& centre = placement.centre_lat_lon_deg) {
    tiff->SetMetadataItem("CENTRE_LAT_LON_DEG", fmt::format("{}, {}", centre->x(), centre->y()).c_str());
    tiff->SetMetadataItem("NORTH_DEG", fmt::format("{}", core::degrees(placement.north_rad)).c_str());
  }
  tiff.reset();
  memory.copy_to(file);
}

std::array<double, 2> write_png(HeightGrid ground, std::ostream& file) {
  constexpr double kWhite = 65535;
  const auto [lowest_m, highest_m] = std::ranges::minmax(ground.heights_m);
  // Whole metres are easy to type back in.
  const double black_m = std::floor(lowest_m), white_m = std::floor(highest_m) + 1;
  for (double& height_m : ground.heights_m) height_m = std::round(kWhite * (height_m - black_m) / (white_m - black_m));
  const MemoryFile tiff(".tif"), picture(".png");
  const GDALDatasetUniquePtr greys = create_tiff(tiff, ground.grid, GDT_UInt16, std::move(ground.heights_m));
  CPLStringList options;
  options.AddNameValue(
      "DESCRIPTION",
      fmt::format("cell_m = {}, height_range_m = [{}, {}]", ground.grid.cell_m, black_m, white_m).c_str());
  // No .aux.xml file beside it.
  const CPLConfigOptionSetter alone("GDAL_PAM_ENABLED", "NO", false);
  GDALDatasetUniquePtr png(GetGDALDriverManager()->GetDriverByName("PNG")->CreateCopy(
      picture.name(), greys.get(), FALSE, options.List(), nullptr, nullptr));
  require_encoded(png != nullptr);
  png.reset();
  picture.copy_to(file);
  return {black_m, white_m};
}

}  // namespace hadley::terrain
