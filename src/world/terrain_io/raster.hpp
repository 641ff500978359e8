#pragma once

#include <array>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "terrain/lattice.hpp"
#include "terrain_io/gdal_file.hpp"
#include "terrain_io/height_decoder.hpp"
#include "terrain_io/terrain_names.hpp"

// Reading the cells of a DEM as heights.
namespace hadley::terrain_io {

// Throws an InputError unless the ESRI ASCII grid holds just the rows and columns of numbers that its header says. GDAL
// would read a word, or a missing last cell, as a height of 0, and takes no notice of where a line ends.
void check_ascii_grid(const std::filesystem::path& path, int columns, int rows, bool first_reader);

// Every how many columns and rows to take.
struct Stride {
  int columns = 1, rows = 1;
  auto operator<=>(const Stride&) const = default;
};

// The cells of a DEM in the file's own order, in metres, with NaN for voids. Any thread may read.
class Raster {
 public:
  Raster(const std::filesystem::path& path, const std::optional<std::array<double, 2>>& height_range_m,
         bool first_reader = false);

  int columns() const { return dataset_->GetRasterXSize(); }
  int rows() const { return dataset_->GetRasterYSize(); }
  GDALDataset& dataset() const { return *dataset_; }
  const std::filesystem::path& path() const { return path_; }
  bool first_reader() const { return first_reader_; }
  double step_m() const { return decoder_.step_m(); }
  // How the file groups its cells: reading is fastest block by block.
  Stride block() const { return block_; }

  // Entry (i, j) is the cell (i * stride.columns, j * stride.rows). Off the file it is void, unless `wrap` joins the
  // last column to the first.
  Lattice<double> read(Span columns, Span rows, Stride stride = {}, bool wrap = false) const;

 private:
  void read_cells(int row, int first_column, int step, std::span<double> heights_m) const;
  std::vector<double> read_band(GDALRasterBand& band, int row, int first_column, int count) const;

  std::filesystem::path path_;
  GDALDatasetUniquePtr dataset_;
  HeightDecoder decoder_;
  Stride block_;
  GDALRasterBand* mask_ = nullptr;  // zero at voids; the dataset owns it
  bool first_reader_, has_colours_ = false;
  mutable std::mutex mutex_;  // a dataset serves one thread at a time
};

}  // namespace hadley::terrain_io
