#include "terrain_io/export.hpp"

#include <algorithm>
#include <ostream>

#include "core/authorship.hpp"
#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "core/progress.hpp"
#include "mesh/mesh.hpp"
#include "terrain/dem.hpp"
#include "terrain_io/feature_file.hpp"
#include "terrain_io/raster_writer.hpp"

namespace hadley::terrain_io {
namespace {

constexpr int kDefaultCellsAcross = 1024, kMostRasterNodes = 4097 * 4097, kMostMeshNodes = 2049 * 2049;

double fitting_cell_m(const Box2& bounds, int most_across) {
  return std::max(kFineCell_m, std::exp2(std::ceil(std::log2(bounds.sizes().maxCoeff() / most_across))));
}

Grid export_grid(const Box2& bounds, double cell_m, int most_nodes) {
  if (!(cell_m >= kExportCells_m.low)) {
    throw core::InputError("a cell of {} m is too small; give at least {}", cell_m, kExportCells_m.low);
  }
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

// A band of rows at a time.
HeightGrid heights_over(const Terrain& terrain, const Grid& grid) {
  constexpr int kBandRows = 128;
  HeightGrid ground{grid};
  ground.heights_m.reserve(grid.size());
  ground.validity.reserve(grid.size());
  core::Progress progress("Making the ground", grid.rows);
  for (int row = 0; row < grid.rows; row += kBandRows, progress.set(row)) {
    const HeightGrid band =
        terrain.heights({grid.node_m(0, row), grid.cell_m, grid.columns, std::min(kBandRows, grid.rows - row)});
    ground.heights_m.insert(ground.heights_m.end(), band.heights_m.begin(), band.heights_m.end());
    ground.validity.insert(ground.validity.end(), band.validity.begin(), band.validity.end());
  }
  return ground;
}

// Leaves holes where the ground is no-go.
mesh::Mesh ground_mesh(const HeightGrid& ground) {
  const Grid& grid = ground.grid;
  mesh::Mesh mesh{"ground"};
  const auto add_face = [&](const mesh::Face& face) {
    const auto is_no_go = [&](int node) { return ground.validity[node] == Validity::kNoGo; };
    if (std::ranges::none_of(face, is_no_go)) mesh.faces.push_back(face);
  };
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const auto node = static_cast<int>(grid.index(column, row));
      const Vec2 place_m = grid.node_m(column, row);
      mesh.vertices_m.emplace_back(Vec3(place_m.x(), place_m.y(), ground.heights_m[node]).cast<float>());
      if (row == 0 || column == 0) continue;
      const int south = node - grid.columns;
      add_face({south - 1, south, node});
      add_face({south - 1, node, node - 1});
    }
  }
  return mesh;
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
  std::vector<mesh::Mesh> meshes;
  meshes.push_back(ground_mesh(heights_over(terrain, grid)));
  if (meshes.front().faces.empty()) throw core::InputError("every cell touches a void; give a smaller --cell-m");
  if (!rocks.empty()) meshes.push_back({"rocks"});
  for (const Rock& rock : rocks) add_to(meshes.back(), rock);
  if (as_stl) return mesh::write_stl(meshes, "Hadley terrain: metres, the map's x and y, z up", file);
  mesh::write_glb(meshes, file);
}

Exported write_raster(const Terrain& terrain, Layer layer, bool as_png, const std::filesystem::path& path) {
  Overlay overlay = overlay_of(terrain, std::move(layer.values));
  if (layer.whole_numbers) {
    for (double& value : overlay.ground.heights_m) value = std::round(value);
  }
  const Grid written = overlay.ground.grid;
  const std::filesystem::path sidecar = path.string() + ".aux.xml";
  // That of an earlier export would misplace this one.
  const bool needs_sidecar = overlay.frame || core::authorship_of(sidecar) == core::Authorship::kOutput;
  const EncodedRaster raster =
      as_png ? encode_png(std::move(overlay)) : encode_tiff(std::move(overlay), terrain.placement(), layer.unit);
  const bool has_sidecar = needs_sidecar && !raster.sidecar.empty();
  if (has_sidecar) core::will_write({sidecar});
  core::write_text(path, raster.bytes);
  if (has_sidecar) core::write_text(sidecar, raster.sidecar);
  return {written, raster.height_range_m};
}

}  // namespace

Grid layer_grid(const Terrain& terrain, std::optional<double> cell_m) {
  constexpr int kFewestAcross = 32, kUsualAcross = 256, kMostAcross = 512;
  const Box2& bounds = terrain.bounds();
  if (!cell_m && terrain.dem() != nullptr) {
    const Vec2 across = bounds.sizes() / terrain.dem()->cell_m();
    if (across.minCoeff() >= kFewestAcross && across.maxCoeff() <= kMostAcross) cell_m = terrain.dem()->cell_m();
  }
  return export_grid(bounds, cell_m.value_or(fitting_cell_m(bounds, kUsualAcross)), kMostMeshNodes);
}

bool is_tiff_name(const std::filesystem::path& path) {
  const std::string extension = core::extension_of(path);
  return extension == ".tif" || extension == ".tiff";
}

Grid export_layer(const Terrain& terrain, Layer layer, const std::filesystem::path& path) {
  return write_raster(terrain, std::move(layer), false, path).grid.value_or(Grid{});
}

Exported export_terrain(const Terrain& terrain, const std::filesystem::path& path, std::optional<double> cell_m) {
  core::will_write({path});
  const std::string extension = core::extension_of(path);
  if (extension == ".xml") {
    if (cell_m) throw core::InputError("--cell-m has no effect on a feature tree, which has no cells; leave it out");
    const FeatureTree tree = terrain.features();
    if (tree.craters_by_law == ByLaw::kEverywhere || tree.rocks_by_law == ByLaw::kEverywhere) {
      core::inform("the map has too many craters and rocks to list, so the tree leaves them to the size laws");
    }
    write_features(tree, path);
    return {};
  }
  const bool is_mesh = extension == ".stl" || extension == ".glb";
  if (!is_mesh && !is_tiff_name(path) && extension != ".png") {
    throw core::InputError("{}: cannot tell the format; end the name with .tif, .png, .stl, .glb or .xml",
                           path.string());
  }
  const Grid grid =
      export_grid(terrain.bounds(), cell_m.value_or(fitting_cell_m(terrain.bounds(), kDefaultCellsAcross)),
                  is_mesh ? kMostMeshNodes : kMostRasterNodes);
  if (!is_mesh) return write_raster(terrain, {heights_over(terrain, grid), "m"}, extension == ".png", path);
  core::write_stream(path, [&](std::ostream& file) { write_meshes(terrain, grid, extension == ".stl", file); });
  return {grid};
}

}  // namespace hadley::terrain_io
