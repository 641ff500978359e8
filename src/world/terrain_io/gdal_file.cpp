#include "terrain_io/gdal_file.hpp"

#include <algorithm>
#include <mutex>

#include <cpl_http.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"

namespace hadley::terrain_io {
namespace {

constexpr GIntBig kGdalCacheBytes = 48 << 20;

// As for a coordinate system that is given by its address.
CPLHTTPResult* refuse_to_fetch(const char*, CSLConstList, GDALProgressFunc, void*, CPLHTTPFetchWriteFunc, void*,
                               void*) {
  auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  result->nStatus = 1;
  return result;
}

// A label may point to another file, which GDAL then opens with any driver and file system that it has. So it is given
// no others at all, rather than a list for each call.
void set_up_gdal() {
  CPLSetErrorHandler(CPLQuietErrorHandler);
  for (const auto add :
       {GDALRegister_GTiff, GDALRegister_PDS, GDALRegister_PDS4, GDALRegister_ISIS3, GDALRegister_AAIGrid,
        GDALRegister_PNG, GDALRegister_JPEG, GDALRegister_BMP, GDALRegister_PNM}) {
    add();
  }
  // GDAL keeps pointers to these names, and leaves two out of its own list.
  static const CPLStringList prefixes(
      CSLAddString(CSLAddString(VSIGetFileSystemsPrefixes(), "/vsicurl?"), "/vsistdin?"));
  VSIFilesystemPluginCallbacksStruct* nothing = VSIAllocFilesystemPluginCallbacksStruct();
  nothing->open = [](void*, const char*, const char*) -> void* { return nullptr; };
  for (const char* prefix : std::span(prefixes.List(), prefixes.size())) {
    if (std::string_view(prefix) != "/vsimem/") VSIInstallPluginHandler(prefix, nothing);
  }
  VSIFreeFilesystemPluginCallbacksStruct(nothing);
  install_gdal_file_system();
  OSRSetPROJEnableNetwork(FALSE);
  CPLHTTPSetFetchCallback(refuse_to_fetch, nullptr);
  GDALSetCacheMax64(kGdalCacheBytes);
  // Else a grid of whole numbers reads nan as 0.
  CPLSetConfigOption("AAIGRID_DATATYPE", "Float64");
}

GDALDatasetUniquePtr try_to_open(const std::filesystem::path& file) {
  return GDALDatasetUniquePtr(GDALDataset::Open(file.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR));
}

// Users pick the large file, but bare PDS data can only be read through its label.
GDALDatasetUniquePtr open_through_label(const std::filesystem::path& data) {
  for (const char* extension : {".LBL", ".lbl", ".xml", ".XML"}) {
    const std::filesystem::path label = std::filesystem::path(data).replace_extension(extension);
    std::error_code ignored;
    GDALDatasetUniquePtr dataset = std::filesystem::is_regular_file(label, ignored) ? try_to_open(label) : nullptr;
    if (dataset && std::ranges::count(files_of(*dataset), data) > 0) return dataset;
  }
  return nullptr;
}

}  // namespace

void confine_gdal() {
  static std::once_flag once;
  std::call_once(once, set_up_gdal);
}

std::vector<std::filesystem::path> files_of(GDALDataset& dataset) {
  const CPLStringList names(dataset.GetFileList());
  return {names.List(), names.List() + names.size()};
}

GDALDatasetUniquePtr open_raster(const std::filesystem::path& path) {
  core::require_file(path);
  confine_gdal();
  // An absolute path cannot be mistaken for one of GDAL's connection strings.
  const std::filesystem::path file = std::filesystem::absolute(path);
  take_disk_refusal();
  GDALDatasetUniquePtr dataset = try_to_open(file);
  const std::string cause = dataset ? "it holds no raster" : CPLGetLastErrorMsg();
  if (!dataset) dataset = open_through_label(file);
  // Asking for these has GDAL open the sidecars, and the files that they name.
  if (dataset) dataset->GetSpatialRef();
  const std::vector<std::filesystem::path> parts = dataset ? files_of(*dataset) : std::vector<std::filesystem::path>();
  if (const std::string refusal = take_disk_refusal(); !refusal.empty()) {
    throw core::InputError("{}: cannot be read as a DEM, since {}; remove or replace that file", path.string(),
                           refusal);
  }
  if (!dataset || dataset->GetRasterCount() == 0) {
    throw core::InputError(
        "{}: cannot be read as a DEM ({}); give a GeoTIFF, an ISIS3 cube, an ESRI ASCII grid, a grey picture, or a "
        "PDS3 or PDS4 label with its data beside it",
        path.string(), cause);
  }
  for (const std::filesystem::path& part : parts) {
    const std::filesystem::path from_folder =
        part.lexically_normal().lexically_relative(file.parent_path().lexically_normal());
    if (from_folder.empty() || *from_folder.begin() == "..") {
      throw core::InputError("{}: it points to {}, outside its folder; keep a label's data beside it", path.string(),
                             part.string());
    }
    core::note_read(part);
  }
  return dataset;
}

}  // namespace hadley::terrain_io
