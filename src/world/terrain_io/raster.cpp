#include "terrain_io/raster.hpp"

#include <algorithm>
#include <string_view>

#include "core/error.hpp"

namespace hadley::terrain_io {
namespace {

constexpr double kMostBlockCells = 1 << 26, kMostBlockBytes = 1 << 29, kMostCells = 1e11;
constexpr int kMostCellsAcross = 1 << 22;
// A large raster that is nearly all unwritten tiles has some 10,000 cells to a byte.
constexpr double kLargeRasterCells = 1e9, kMostCellsPerByte = 1e5;

[[noreturn]] void refuse_row(const std::string& name, int row) {
  throw core::InputError("{}: row {} cannot be read ({}); the file is cut short or damaged, so copy it again", name,
                         row + 1, CPLGetLastErrorMsg());
}

void require_modest_size(GDALDataset& dataset, Stride block, const std::string& name) {
  const int columns = dataset.GetRasterXSize(), rows = dataset.GetRasterYSize();
  const double cells = 1.0 * columns * rows, block_cells = 1.0 * block.columns * block.rows;
  if (std::max(columns, rows) > kMostCellsAcross || cells > kMostCells) {
    throw core::InputError("{}: {} by {} cells are over the limit of {} a side and {:g} in all; cut out a part", name,
                           columns, rows, kMostCellsAcross, kMostCells);
  }
  const char* interleave = dataset.GetMetadataItem("INTERLEAVE", "IMAGE_STRUCTURE");
  const int bands = interleave != nullptr && EQUAL(interleave, "PIXEL") ? dataset.GetRasterCount() : 1;
  const int cell_bytes = bands * GDALGetDataTypeSizeBytes(dataset.GetRasterBand(1)->GetRasterDataType());
  if (block_cells > kMostBlockCells || block_cells * cell_bytes > kMostBlockBytes) {
    throw core::InputError(
        "{}: blocks of {} by {} cells of {} bytes are over the limit of {:.0f} cells and {:.0f} bytes; tile its first "
        "band with gdal_translate -b 1 -co TILED=YES",
        name, block.columns, block.rows, cell_bytes, kMostBlockCells, kMostBlockBytes);
  }
  if (cells <= kLargeRasterCells) return;
  std::uintmax_t bytes = 0;
  for (const std::filesystem::path& part : files_of(dataset)) bytes += std::filesystem::file_size(part);
  if (cells > kMostCellsPerByte * static_cast<double>(bytes)) {
    throw core::InputError(
        "{}: it claims {} by {} cells in only {} bytes, over the limit of {:.0f} cells to a byte; "
        "copy it again, or cut out a part",
        name, columns, rows, bytes, kMostCellsPerByte);
  }
}

// GDAL may read a window of a raw file in one piece, and take what is missing for zeros. It does check a whole block.
void require_whole(GDALDataset& dataset, Stride block, const std::string& name) {
  constexpr auto kRawDrivers = std::to_array<std::string_view>({"PDS", "PDS4", "ISIS3", "PNM"});
  if (std::ranges::count(kRawDrivers, dataset.GetDriverName()) == 0) return;
  const int last_column = dataset.GetRasterXSize() - 1;
  // The rows may be stored from either end.
  for (const int row : {0, dataset.GetRasterYSize() - 1}) {
    GDALRasterBlock* cells = dataset.GetRasterBand(1)->GetLockedBlockRef(last_column / block.columns, row / block.rows);
    if (cells == nullptr) refuse_row(name, row);
    cells->DropLock();
  }
}

// An alpha band, or a mask in or beside the file. Null if there is neither.
GDALRasterBand* mask_of(GDALDataset& dataset, const std::string& name) {
  GDALRasterBand* last = dataset.GetRasterBand(dataset.GetRasterCount());
  if (last->GetColorInterpretation() == GCI_AlphaBand) return last;
  if (dataset.GetRasterBand(1)->GetMaskFlags() != GMF_PER_DATASET) return nullptr;
  GDALRasterBand* mask = dataset.GetRasterBand(1)->GetMaskBand();
  Stride block;
  mask->GetBlockSize(&block.columns, &block.rows);
  if (mask->GetDataset() != nullptr) require_modest_size(*mask->GetDataset(), block, name + "'s mask");
  return mask;
}

}  // namespace

Raster::Raster(const std::filesystem::path& path, const std::optional<std::array<double, 2>>& height_range_m,
               bool first_reader)
    : path_(path),
      dataset_(open_raster(path)),
      decoder_(*dataset_, path.string(), height_range_m, first_reader),
      first_reader_(first_reader) {
  dataset_->GetRasterBand(1)->GetBlockSize(&block_.columns, &block_.rows);
  require_modest_size(*dataset_, block_, path.string());
  require_whole(*dataset_, block_, path.string());
  if (std::string_view(dataset_->GetDriverName()) == "AAIGrid") check_ascii_grid(path, columns(), rows(), first_reader);
  mask_ = mask_of(*dataset_, path.string());
  has_colours_ = dataset_->GetRasterCount() >= 3 && dataset_->GetRasterBand(1)->GetColorInterpretation() == GCI_RedBand;
}

// Always at full resolution, so that GDAL never looks for overviews in other files.
std::vector<double> Raster::read_band(GDALRasterBand& band, int row, int first_column, int count) const {
  std::vector<double> raw(count);
  const std::scoped_lock lock(mutex_);
  if (band.RasterIO(GF_Read, first_column, row, count, 1, raw.data(), count, 1, GDT_Float64, 0, 0, nullptr) !=
      CE_None) {
    refuse_row(path_.string(), row);
  }
  return raw;
}

void Raster::read_cells(int row, int first_column, int step, std::span<double> heights_m) const {
  const int count = (static_cast<int>(heights_m.size()) - 1) * step + 1;
  const auto read_numbered = [&](int band) {
    return read_band(*dataset_->GetRasterBand(band), row, first_column, count);
  };
  const std::vector<double> raw = read_numbered(1);
  if (has_colours_) {
    const std::vector<double> green = read_numbered(2), blue = read_numbered(3);
    const double white = dataset_->GetRasterBand(1)->GetRasterDataType() == GDT_UInt16 ? 65'535 : 255;
    for (int i = 0; i < count; ++i) {
      if (!is_grey(raw[i], green[i], blue[i], white)) refuse_colours(path_.string());
    }
  }
  const std::vector<double> valid =
      mask_ != nullptr ? read_band(*mask_, row, first_column, count) : std::vector<double>();
  for (std::size_t i = 0; i < heights_m.size(); ++i) {
    heights_m[i] = mask_ != nullptr && valid[i * step] == 0 ? kVoid : decoder_.metres(raw[i * step]);
  }
}

Lattice<double> Raster::read(Span columns, Span rows, Stride stride, bool wrap) const {
  Lattice<double> cells(columns, rows, kVoid);
  const int width = this->columns();
  for (int j = std::max(rows.first, 0); j <= std::min(rows.last, (this->rows() - 1) / stride.rows); ++j) {
    for (int i = wrap ? columns.first : std::max(columns.first, 0); i <= columns.last;) {
      const int column = wrap ? (i * stride.columns % width + width) % width : i * stride.columns;
      if (column >= width) break;
      // A long stride steps over whole blocks, which need not be unpacked.
      const int further = stride.columns > block_.columns ? 0 : (width - 1 - column) / stride.columns;
      const int count = std::min(columns.last - i, further) + 1;
      read_cells(j * stride.rows, column, stride.columns, {&cells.at(i, j), static_cast<std::size_t>(count)});
      i += count;
    }
  }
  return cells;
}

}  // namespace hadley::terrain_io
