#include "terrain/export.hpp"

#include <algorithm>
#include <ostream>

#include <ogr_spatialref.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "terrain/features.hpp"
#include "terrain/gdal_file.hpp"
#include "terrain/mesh.hpp"

namespace hadley::terrain {
namespace {

constexpr int kDefaultCellsAcross = 1024, kMostRasterNodes = 4097 * 4097, kMostMeshNodes = 2049 * 2049;

Grid export_grid(const Box2& bounds, std::optional<double> given_cell_m, int most_nodes) {
  const double fitting_m = std::exp2(std::ceil(std::log2(bounds.sizes().maxCoeff() / kDefaultCellsAcross)));
  const double cell_m = given_cell_m.value_or(std::max(kFineCell_m, fitting_m));
  const Vec2 cells = (bounds.sizes().array() / cell_m + 1e-6).floor();
  const double nodes = (cells.x() + 1) * (cells.y() + 1);
  if (cells.minCoeff() < 1) {
    throw core::InputError("a cell of {} m is wider than the map; give a --cell-m of at most {:g}", cell_m,
                           bounds.sizes().minCoeff());
  }
  if (nodes > most_nodes) {
    throw core::InputError(
        "a cell of {} m makes {:.0f} nodes, over this format's limit of {}; give a --cell-m of {:.2g} "
        "or more, or a smaller map",
        cell_m, nodes, most_nodes, 1.06 * cell_m * std::sqrt(nodes / most_nodes));
  }
  return {-cells * cell_m / 2, cell_m, static_cast<int>(cells.x()) + 1, static_cast<int>(cells.y()) + 1};
}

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

// Returns the heights of black and white.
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

void write_meshes(const Terrain& terrain, const Grid& grid, bool as_stl, std::ostream& file) {
  constexpr std::size_t kMostMeshRocks = 100'000;
  double smallest_m = grid.cell_m / 2;
  std::vector<Rock> rocks = terrain.rocks_in_plan(terrain.bounds(), smallest_m);
  while (rocks.size() > kMostMeshRocks) {
    smallest_m *= 1.25;
    std::erase_if(rocks, [&](const Rock& rock) { return 2 * rock.radius_m() < smallest_m; });
  }
  rocks = terrain.rocks(terrain.bounds(), smallest_m);
  std::vector<Mesh> meshes;
  meshes.push_back(ground_mesh(terrain.heights(grid)));
  if (meshes.front().faces.empty()) throw core::InputError("every cell touches a void; give a smaller --cell-m");
  if (!rocks.empty()) meshes.push_back(rock_mesh(rocks));
  (as_stl ? write_stl : write_glb)(meshes, file);
}

}  // namespace

Exported export_terrain(const Terrain& terrain, const std::filesystem::path& path, std::optional<double> cell_m) {
  std::error_code no_such_file;
  for (const std::filesystem::path& source : terrain.files()) {
    if (!std::filesystem::equivalent(source, path, no_such_file)) continue;
    throw core::InputError("{}: the terrain is made from this file; export to another name", path.string());
  }
  const std::string extension = core::lower_case(path.extension().string());
  if (extension == ".xml") {
    const FeatureTree tree = terrain.features();
    if (tree.craters_by_law == ByLaw::kEverywhere || tree.rocks_by_law == ByLaw::kEverywhere) {
      core::inform("the map has too many craters and rocks to list, so the tree leaves them to the size laws");
    }
    write_features(tree, path);
    return {};
  }
  const bool is_mesh = extension == ".stl" || extension == ".glb";
  if (!is_mesh && extension != ".tif" && extension != ".tiff" && extension != ".png") {
    throw core::InputError("{}: cannot tell the format; end the name with .tif, .png, .stl, .glb or .xml",
                           path.string());
  }
  const Grid grid = export_grid(terrain.bounds(), cell_m, is_mesh ? kMostMeshNodes : kMostRasterNodes);
  Exported exported{grid};
  core::write_stream(path, [&](std::ostream& file) {
    if (is_mesh) {
      write_meshes(terrain, grid, extension == ".stl", file);
    } else if (extension == ".png") {
      exported.height_range_m = write_png(terrain.heights(grid), file);
    } else {
      write_tiff(terrain.heights(grid), terrain.placement(), file);
    }
  });
  return exported;
}

}  // namespace hadley::terrain
