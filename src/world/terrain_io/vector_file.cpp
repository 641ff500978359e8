#include "terrain_io/vector_file.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "terrain_io/gdal_file.hpp"
#include "terrain_io/raster_dem.hpp"
#include "terrain_io/vector_copy.hpp"

namespace hadley::terrain_io {
namespace {

using Shape = VectorLayer::Shape;

struct VectorDriver {
  const char *format, *name;
  void (*add)();
};
// In the order of VectorFormat.
constexpr std::array<VectorDriver, 5> kVectorDrivers{{{"GeoJSON", "GeoJSON", RegisterOGRGeoJSON},
                                                      {"GPX", "GPX", RegisterOGRGPX},
                                                      {"KML", "LIBKML", RegisterOGRLIBKML},
                                                      {"a GeoPackage", "GPKG", RegisterOGRGeoPackage},
                                                      {"a shapefile", "ESRI Shapefile", RegisterOGRShape}}};

// They are kept off GDAL's list, or a DEM's sidecar could have it open a GeoPackage that nothing has checked.
GDALDriver& driver_of(VectorFormat format) {
  static const auto drivers = [] {
    confine_gdal();
    GDALDriverManager& manager = *GetGDALDriverManager();
    std::array<GDALDriver*, kVectorDrivers.size()> made{};
    for (std::size_t i = 0; i < made.size(); ++i) {
      const bool is_shared = manager.GetDriverByName(kVectorDrivers[i].name) != nullptr;
      kVectorDrivers[i].add();
      made[i] = manager.GetDriverByName(kVectorDrivers[i].name);
      if (!is_shared) manager.DeregisterDriver(made[i]);
    }
    return made;
  }();
  return *drivers.at(static_cast<std::size_t>(format));
}

// What the drivers add of their own, or is only for drawing.
bool is_drivers_field(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>({"route_fid", "route_point_id", "track_fid", "track_seg_id",
                                                           "track_seg_point_id", "tessellate", "extrude", "visibility",
                                                           "altitudeMode", "drawOrder", "icon", "snippet"});
  return std::ranges::count(kNames, name) > 0;
}

OGRSpatialReference degrees_of(const OGRSpatialReference& system) {
  OGRSpatialReference degrees;
  degrees.CopyGeogCSFrom(&system);
  degrees.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return degrees;
}

class VectorReader {
 public:
  VectorReader(const std::filesystem::path& path, const Terrain& map, std::size_t most_positions)
      : file_(path.string()), copy_(path), map_(map), most_positions_(most_positions) {}

  VectorFile read() && {
    GDALDriver& driver = driver_of(copy_.format());
    const std::array<CPLConfigOptionSetter, 2> options{
        {{"SHAPE_RESTORE_SHX", needs_index() ? "YES" : "NO", false}, {"SPATIALITE_LOAD", "NO", false}}};
    result_.is_geojson = copy_.format() == VectorFormat::kGeoJson;
    // The prefix spares GeoJSON the driver's guess from its first lines.
    const std::string name = (result_.is_geojson ? "GeoJSON:" : "") + copy_.path().string();
    GDALOpenInfo request(name.c_str(), GDAL_OF_VECTOR);
    CPLErrorReset();
    const std::unique_ptr<GDALDataset> dataset(driver.pfnOpen(&request));
    if (!dataset) refuse_unreadable();
    for (OGRLayer* layer : dataset->GetLayers()) read_layer(*layer);
    if (copy_.members().positions.value_or(positions_) != positions_) {
      throw core::InputError(
          "{} is not valid GeoJSON: only {} of its {} positions are two or three numbers in a point or a line", file_,
          positions_, *copy_.members().positions);
    }
    return std::move(result_);
  }

 private:
  bool needs_index() const { return !exists(std::filesystem::path(copy_.path()).replace_extension(".shx")); }

  [[noreturn]] void refuse_unreadable() const {
    CPLString cause = *CPLGetLastErrorMsg() != 0 ? CPLGetLastErrorMsg() : "it is not in that format";
    cause.replaceAll(copy_.path().parent_path().string() + "/route", std::filesystem::path(file_).stem().string());
    throw core::InputError("{} cannot be read as {} ({:.200}); export it again", file_,
                           kVectorDrivers.at(static_cast<std::size_t>(copy_.format())).format, cause.c_str());
  }

  void read_layer(OGRLayer& source) {
    VectorLayer layer{source.GetName()};
    const bool is_gpx = copy_.format() == VectorFormat::kGpx;
    // GPX's lines are there again as their corners.
    if (is_gpx && (layer.name == "routes" || layer.name == "tracks")) return;
    CPLErrorReset();
    const OGRSpatialReference* system = source.GetSpatialRef();
    if (system == nullptr && CPLGetLastErrorType() == CE_Failure) refuse_unreadable();
    if (source.GetGeomType() == wkbNone) return;
    const bool is_track_of_route = is_gpx && layer.name == "track_points" && has_layer("route_points");

    const std::size_t before = positions_;
    CPLErrorReset();
    for (const OGRFeatureUniquePtr& feature : source) {
      if (is_track_of_route) return leave_out("its track, since it has a route");
      if (CPLGetLastErrorType() == CE_Failure) break;
      read_feature(*feature, is_gpx && layer.name != "waypoints", layer);
      if (positions_ - before > most_positions_) {
        throw core::InputError("{}: there are over {} waypoints, the limit; thin them out", file_, most_positions_);
      }
    }
    if (CPLGetLastErrorType() == CE_Failure) refuse_unreadable();
    if (layer.shapes.empty()) return;
    layer.coordinates = place_on_planet(system, layer);
    result_.layers.push_back(std::move(layer));
  }

  void leave_out(std::string what) { result_.left_out.insert(std::move(what)); }

  bool has_layer(const std::string& name) const {
    return std::ranges::count(result_.layers, name, &VectorLayer::name) > 0;
  }

  void read_feature(const OGRFeature& feature, bool is_corner, VectorLayer& layer) {
    const std::size_t first = layer.shapes.size();
    if (const OGRGeometry* geometry = feature.GetGeometryRef()) {
      const bool is_curved = geometry->hasCurveGeometry() != 0;
      add_shapes(is_curved ? *OGRGeometryUniquePtr(geometry->getLinearGeometry()) : *geometry, layer);
    }
    if (layer.shapes.size() == first) return leave_out("the features that have no point or line");
    std::map<std::string, std::string> fields;
    for (int i = 0; i < feature.GetFieldCount(); ++i) {
      const char* name = feature.GetFieldDefnRef(i)->GetNameRef();
      if (feature.IsFieldSetAndNotNull(i) != 0 && !is_drivers_field(name)) fields[name] = feature.GetFieldAsString(i);
    }
    const auto shared = std::make_shared<const Shape::Fields>(std::move(fields));
    for (Shape& shape : std::span(layer.shapes).subspan(first)) shape.fields = shared;
    if (is_corner) layer.shapes[first].kind = Shape::Kind::kCorner;
  }

  void add_shapes(const OGRGeometry& geometry, VectorLayer& layer) {
    const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
    if (geometry.IsEmpty() != 0) return;
    const auto add = [&](const OGRPoint& point) {
      const Vec2& position = layer.shapes.back().positions.emplace_back(point.getX(), point.getY());
      ++positions_;
      if (!position.allFinite()) throw core::InputError("{}: a position is not a number; export it again", file_);
    };
    if (type == wkbPoint) {
      layer.shapes.push_back({Shape::Kind::kPoint});
      add(*geometry.toPoint());
    } else if (type == wkbLineString) {
      layer.shapes.push_back({Shape::Kind::kLine});
      for (const OGRPoint& point : *geometry.toLineString()) add(point);
    } else if (type == wkbMultiPoint || type == wkbMultiLineString || type == wkbGeometryCollection) {
      for (const OGRGeometry* part : *geometry.toGeometryCollection()) add_shapes(*part, layer);
    } else if (result_.is_geojson) {
      // The other formats keep areas and pictures beside a route.
      throw core::InputError("{} holds a {}, which is not a route; use points or a line", file_,
                             core::lower_case(OGRGeometryTypeToName(type)));
    }
  }

  Coordinates place_on_planet(const OGRSpatialReference* system, VectorLayer& layer) const {
    const auto& [units, crs, positions] = copy_.members();
    if (units == "m") return Coordinates::kMetres;
    // GDAL would take it for WGS 84.
    if (!crs.empty() && OGRSpatialReference().SetFromUserInput(
                            crs.c_str(), OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get()) != OGRERR_NONE) {
      throw core::InputError("{}: its crs, {:.100}, is not known; give one such as IAU_2015:30100, or remove it", file_,
                             crs);
    }
    // A GeoPackage must name some system, and has two that say there is none.
    if (system == nullptr || (system->IsGeographic() == 0 && system->IsProjected() == 0) ||
        std::string_view(system->GetName()).starts_with("Undefined")) {
      return Coordinates::kUnstated;
    }
    const auto* dem = dynamic_cast<const RasterDem*>(map_.dem());
    const std::string map_system = dem != nullptr ? dem->source_frame().value_or(SourceFrame{}).system : "";
    if (dem != nullptr && map_system.empty() && system->IsProjected() != 0) return Coordinates::kOfDem;

    const double radius_m = map_.placement().radius_m;
    const bool on_planet = core::is_same_planet(system->GetSemiMajor(), radius_m);
    // Only the Earth has datums that lie apart.
    const bool on_earth = on_planet && core::is_same_planet(radius_m, SRS_WGS84_SEMIMAJOR);
    const OGRSpatialReference degrees = degrees_of(on_earth ? OGRSpatialReference(map_system.c_str()) : *system);
    const char* datum = system->GetAttrValue("DATUM");
    if (system->IsGeographic() != 0 && datum != nullptr && std::string_view(datum) == SRS_DN_WGS84) {
      if (units == "deg") return Coordinates::kDegrees;
      if (on_earth && is_within(layer, {180, 90})) transform(layer, *system, degrees);
      return Coordinates::kByDefault;
    }
    if (!on_planet) {
      throw core::InputError(
          "{}: its coordinate system, {:.80}, is of another planet, with a radius of {:.0f} km where the map's has "
          "{:.0f}; export the route in a system of the map's planet",
          file_, system->GetName(), system->GetSemiMajor() / 1000, radius_m / 1000);
    }
    transform(layer, *system, degrees);
    return Coordinates::kDegrees;
  }

  static bool is_within(const VectorLayer& layer, const Vec2& reach) {
    const auto holds = [&](const Vec2& position) { return Box2(-reach, reach).contains(position); };
    return std::ranges::all_of(layer.shapes,
                               [&](const Shape& shape) { return std::ranges::all_of(shape.positions, holds); });
  }

  void transform(VectorLayer& layer, const OGRSpatialReference& from, const OGRSpatialReference& to) const {
    const std::unique_ptr<OGRCoordinateTransformation> transformation(OGRCreateCoordinateTransformation(&from, &to));
    for (Shape& shape : layer.shapes) {
      for (Vec2& position : shape.positions) {
        const Vec2 given = position;
        if (transformation && transformation->Transform(1, &position.x(), &position.y()) != 0) continue;
        throw core::InputError(
            "{}: [{}, {}] has no latitude and longitude in {:.80}; check the layer's coordinate system", file_,
            given.x(), given.y(), from.GetName());
      }
    }
  }

  std::string file_;
  VectorCopy copy_;
  const Terrain& map_;
  std::size_t most_positions_, positions_ = 0;
  VectorFile result_;
};

}  // namespace

VectorFile read_vector_file(const std::filesystem::path& path, const Terrain& map, std::size_t most_positions) {
  return VectorReader(path, map, most_positions).read();
}

}  // namespace hadley::terrain_io
