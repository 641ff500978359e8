#include <sstream>

#include "core/text.hpp"
#include "terrain_io/fixtures.hpp"
#include "terrain_io/load.hpp"
#include "terrain_io/loopback_server.hpp"
#include "terrain_io/raster.hpp"
#include "terrain_io/repair.hpp"

namespace hadley::terrain_io {
namespace {

double counted_slope(int column, int row) { return 3 * column + row + 10; }

std::string pds3_label(std::string_view pointer, std::string_view more = "") {
  return fmt::format(R"(PDS_VERSION_ID = PDS3
RECORD_TYPE = FIXED_LENGTH
RECORD_BYTES = 8
^IMAGE = "{}"
OBJECT = IMAGE
  DESCRIPTION = "Not this UNIT = FOOT"
  LINES = 2
  LINE_SAMPLES = 2
  SAMPLE_TYPE = PC_REAL
  SAMPLE_BITS = 32
  {}
END_OBJECT = IMAGE
END
)",
                     pointer, more);
}

std::string four_floats(float value) {
  const std::array values{value, value, value, value};
  return {reinterpret_cast<const char*>(values.data()), sizeof values};
}

TEST(Formats, EachGivesTheSameGround) {
  struct Format {
    const char *name, *driver, *options;
  };
  for (const auto [name, driver, options] :
       {Format{"a.tif", "GTiff", "BIGTIFF=YES TILED=YES BLOCKXSIZE=48 BLOCKYSIZE=48"},
        {"a.cub", "ISIS3", ""},
        {"a.lbl", "ISIS3", "DATA_LOCATION=GEOTIFF"},
        {"a.xml", "PDS4", ""},
        {"a.asc", "AAIGrid", ""}}) {
    const Scratch scratch;
    const TestRaster raster{.value = counted_slope, .system = kMoonSouthPole, .driver = driver, .options = options};
    const Terrain terrain = load_terrain(bare_dem(raster.write(scratch / name)), 1);
    EXPECT_EQ(terrain.bounds().max(), Vec2(64, 64)) << name;
    EXPECT_NEAR(height_at(terrain, 20, 10), counted_slope(42, 27), 1e-6) << name;
    EXPECT_NEAR(terrain.placement().centre_lat_lon_deg.value().x(), -89.8335, 1e-3) << name;
  }
}

TEST(Formats, ScaleOffsetUnitsAndRadiiBecomeHeights) {
  struct Case {
    const char* unit;
    double scale, offset, height_m;
  };
  for (const char* driver : {"GTiff", "PDS4"}) {
    for (const auto [unit, scale, offset, height_m] : {Case{"", 0.5, -20, 30},
                                                       {"km", 0.01, 0, 1000},
                                                       {"ft", 1, 0, 30.48},
                                                       {"Meters", 0.5, 1'737'400, 50},
                                                       {"km", 0.001, 1737.4, 100},
                                                       {"", 0.001, 1737.4, 100}}) {
      const Scratch scratch;
      const TestRaster raster{.value = [](int, int) { return 100; },
                              .type = GDT_Int16,
                              .system = kMoonSouthPole,
                              .unit = unit,
                              .scale = scale,
                              .offset = offset,
                              .driver = driver};
      const Settings settings = bare_dem(raster.write(scratch / (driver[0] == 'G' ? "a.tif" : "a.xml")));
      EXPECT_NEAR(height_at(load_terrain(settings, 1), 0, 0), height_m, 1e-6) << driver << unit << offset;
      const DemInfo info = inspect_dem(settings);
      EXPECT_NEAR(info.mean_m - info.datum_m, height_m, 1e-6);
    }
  }
}

TEST(Formats, APds3LabelNamesItsUnitAndIsFoundFromItsData) {
  const Scratch scratch;
  scratch.write("a.lbl", pds3_label("A.IMG", "UNIT = KILOMETER"));
  scratch.write("a.img", four_floats(1737.5));
  for (const char* name : {"a.lbl", "a.img"}) {
    Settings settings = bare_dem(scratch / name);
    settings.cell_m = 5;
    EXPECT_NEAR(height_at(load_terrain(settings, 1), 0, 0), 100, 1e-6);
  }
}

TEST(Formats, IsisSaturatedPixelsAreVoids) {
  const Scratch scratch;
  const TestRaster cube{.value = [](int i, int j) { return j == 0 && i < 5 ? -32768 + i : 7; },
                        .type = GDT_Int16,
                        .system = kMoonSouthPole,
                        .driver = "ISIS3"};
  const DemInfo info = inspect_dem(bare_dem(cube.write(scratch / "a.cub")));
  EXPECT_EQ(info.nodata_cells, 5);
  EXPECT_EQ(info.min_m, 7);
}

TEST(Formats, PicturesRunFromBlackToWhite) {
  struct Picture {
    const char *name, *driver;
    GDALDataType type;
    double white;
  };
  for (const auto [name, driver, type, white] : {Picture{"a.png", "PNG", GDT_Byte, 255},
                                                 {"a.png", "PNG", GDT_UInt16, 65535},
                                                 {"a.bmp", "BMP", GDT_Byte, 255},
                                                 {"a.pgm", "PNM", GDT_UInt16, 65535},
                                                 {"a.jpg", "JPEG", GDT_Byte, 255},
                                                 {"a.tif", "GTiff", GDT_Byte, 255}}) {
    const Scratch scratch;
    const TestRaster picture{.value = [white = white](int i, int j) { return i >= 40 && j < 24 ? white : white / 5; },
                             .transform = {},
                             .type = type,
                             .driver = driver};
    Settings settings = bare_dem(picture.write(scratch / name));
    EXPECT_THAT([&] { load_terrain(settings, 1); }, refuses(name, "height_range_m"));
    settings.height_range_m = {-10, 40};
    EXPECT_THAT([&] { load_terrain(settings, 1); }, refuses(name, "cell_m"));
    settings.cell_m = 3;
    const Terrain terrain = load_terrain(settings, 1);
    EXPECT_EQ(terrain.bounds().max(), Vec2(96, 96));
    EXPECT_NEAR(height_at(terrain, 70, 70), 40, 1e-6) << name;
    EXPECT_NEAR(height_at(terrain, 70, -70), 0, 1e-6) << name;
  }
}

TEST(Formats, AClearPixelIsAVoidAndColoursAreRefused) {
  const Scratch scratch;
  TestRaster picture{.value = [](int i, int) { return i == 0 ? -1 : 50; },
                     .transform = {},
                     .type = GDT_Byte,
                     .bands = 2,
                     .driver = "PNG"};
  Settings settings{.path = picture.write(scratch / "clear.png"), .cell_m = 1, .height_range_m = {{0, 255}}};
  EXPECT_EQ(inspect_dem(settings).nodata_cells, 65);
  // The channels differ by a level or two, as in a picture that was painted.
  picture.value = [](int, int) { return 50; };
  picture.bands = 3;
  settings.path = picture.write(scratch / "nearly grey.png");
  EXPECT_EQ(inspect_dem(settings).mean_m, 50);
  picture.band_step = 5;
  settings.path = picture.write(scratch / "colour.png");
  EXPECT_THAT([&] { inspect_dem(settings); }, refuses("colour.png", "in colour"));
}

TEST(Formats, AnAsciiGridIsReadAsWrittenOrRefused) {
  const Scratch scratch;
  const auto inspect = [&](const std::string& cells) {
    return inspect_dem(
        {.path = scratch.write("a.asc", "NCOLS 2\r\nNROWS 2\r\nxllcorner 0\r\nyllcorner 9\r\ncellsize 2\r\n" + cells)});
  };
  EXPECT_EQ(inspect("1,5\t2.5\r\n\r\n+3 1e0").mean_m, 2);
  EXPECT_EQ(inspect("1 2\nnan 3\n").nodata_cells, 1);
  EXPECT_EQ(inspect("1 2\nnull 3\n").nodata_cells, 1);
  EXPECT_THAT([&] { inspect("1 2\n3 n/a\n"); }, refuses("a.asc:7", "n/a"));
  EXPECT_THAT([&] { inspect("1;2\n3;4\n"); }, refuses("a.asc:6", "spaces"));
  EXPECT_THAT([&] { inspect("1 2\n3\n"); }, refuses("holds 3 numbers"));
}

TEST(Formats, AWideRawFileThatIsCutShortGivesNoHeightsOfZero) {
  const Scratch scratch;
  const std::string label = core::replaced(core::replaced(pds3_label("a.img"), "LINES = 2", "LINES = 20"),
                                           "LINE_SAMPLES = 2", "LINE_SAMPLES = 20000");
  scratch.write("a.img", std::string(400'000, '\0'));
  Settings settings = bare_dem(scratch.write("a.lbl", label));
  settings.cell_m = 2;
  EXPECT_THAT([&] { height_at(load_terrain(settings, 1), 0, 0); }, refuses("a.lbl", "cut short"));
}

TEST(Formats, BrokenFilesAreNamed) {
  const Scratch scratch;
  const auto inspecting = [](const std::filesystem::path& path) {
    return [path] { inspect_dem({.path = path, .cell_m = 2}); };
  };
  EXPECT_THAT(inspecting(scratch / "none.tif"), refuses("none.tif", "no such file"));
  EXPECT_THAT(inspecting(scratch.write("empty.tif", "")), refuses("empty.tif", "GeoTIFF"));
  EXPECT_THAT(inspecting(scratch.write("alone.lbl", pds3_label("gone.img"))), refuses("alone.lbl", "gone.img"));
  scratch.write("short.img", four_floats(1).substr(0, 9));
  EXPECT_THAT(inspecting(scratch.write("short.lbl", pds3_label("short.img"))), refuses("short.lbl", "cut short"));
  const std::string tiff = bytes_of(TestRaster{.value = counted_slope}.write(scratch / "whole.tif"));
  EXPECT_THAT(inspecting(scratch.write("cut.tif", tiff.substr(0, tiff.size() / 2))), refuses("cut.tif", "cut short"));
  EXPECT_THAT(inspecting(TestRaster{.transform = {{0, 2, 1, 0, 0, -2}}}.write(scratch / "skew.tif")),
              refuses("skewed"));
}

TEST(Formats, NothingReachesOtherFoldersOrTheNetwork) {
  const Scratch scratch;
  const test::LoopbackServer server([](const std::string&) { return "HTTP/1.1 404 Not Found\r\n\r\n"; });
  const auto expect_refused = [](const std::filesystem::path& path) {
    EXPECT_THAT([&] { inspect_dem({.path = path, .cell_m = 2}); }, refuses(path.filename().string()));
  };
  const std::string vrt =
      fmt::format(R"(<VRTDataset rasterXSize="65" rasterYSize="65"><VRTRasterBand dataType="Float32" )"
                  R"(band="1"><SimpleSource><SourceFilename>{}</SourceFilename></SimpleSource>)"
                  "</VRTRasterBand></VRTDataset>",
                  TestRaster{}.write(scratch / "other.tif").string());
  expect_refused(scratch.write("a.vrt", vrt));
  expect_refused("/vsicurl/" + server.url() + "/a.tif");
  TestRaster{.driver = "ISIS3", .options = "DATA_LOCATION=GEOTIFF"}.write(scratch / "cube.lbl");
  scratch.write("cube.tif", vrt);
  expect_refused(scratch / "cube.lbl");

  scratch.write("outside.img", four_floats(1));
  expect_refused(scratch.write("inner/up.lbl", pds3_label("../outside.img")));
  const std::string to_root = std::filesystem::path("/").lexically_relative((scratch / "a").parent_path());
  for (const std::string& pointer :
       {"/vsicurl/" + server.url() + "/a.img", "/vsicurl?url=" + server.url() + "/a.img"}) {
    expect_refused(scratch.write("web.lbl", pds3_label(pointer)));
    expect_refused(scratch.write("web.lbl", pds3_label(to_root + pointer)));
    EXPECT_EQ(VSIFOpenL(pointer.c_str(), "rb"), nullptr);
  }
  EXPECT_THAT(server.requests(), testing::IsEmpty());
}

// Every row of the table beside the published files, which GDAL's own tools made.
TEST(PublishedDems, MatchTheirStatisticsAndHaveGroundToDriveOn) {
  const std::filesystem::path folder = test::shared_path("data/dem");
  SKIP_WITHOUT(folder / "STATS.csv");
  std::string table = bytes_of(folder / "STATS.csv");
  std::ranges::replace(table, ',', ' ');
  std::istringstream rows(table.substr(table.find('\n')));
  std::string file;
  int files = 0;
  for (DemInfo known; rows >> file >> known.columns >> known.rows >> known.cell_m.y() >> known.min_m >> known.max_m >>
                      known.mean_m >> known.nodata_cells;
       ++files) {
    SCOPED_TRACE(file);
    Settings settings{.source = Source::kDem, .path = folder / file};
    if (file.ends_with(".png")) {
      settings.cell_m = known.cell_m.y();
      settings.height_range_m = file.ends_with("8bit.png") ? std::array{0.0, 49.0} : std::array{460.0, 600.0};
    }
    const DemInfo info = inspect_dem(settings);
    EXPECT_EQ(std::tie(info.columns, info.rows, info.nodata_cells),
              std::tie(known.columns, known.rows, known.nodata_cells));
    EXPECT_NEAR(info.cell_m.y(), known.cell_m.y(), 1e-3);
    EXPECT_NEAR(info.min_m, known.min_m, 1e-3);
    EXPECT_NEAR(info.max_m, known.max_m, 1e-3);
    EXPECT_NEAR(info.mean_m, known.mean_m, 1e-3);

    const Terrain terrain = load_terrain(settings, 1);
    EXPECT_EQ(validity_at(terrain, 0, 0), Validity::kKnown);
    EXPECT_GT(height_at(terrain, 0, 0), known.min_m - info.datum_m);
    EXPECT_LT(height_at(terrain, 0, 0), known.max_m - info.datum_m);
    EXPECT_LT(std::abs(height_at(terrain, 0, 0)), 80'000);
  }
  EXPECT_GE(files, 12);
}

TEST(PublishedDems, AgreeOnWhereThingsAre) {
  const std::filesystem::path folder = test::shared_path("data/dem");
  SKIP_WITHOUT(folder);
  const auto height_of = [&](const char* file, double latitude_deg, double longitude_deg) {
    Settings settings = bare_dem(folder / file);
    settings.centre_lat_lon_deg = {latitude_deg, longitude_deg};
    settings.window_m = 100;
    return height_at(load_terrain(settings, 1), 0, 0);
  };
  // The same ground on a grid turned by 40 degrees.
  EXPECT_NEAR(height_of("south_pole.tif", -87.19, 62.9), height_of("formats/south_pole_nodata.tif", -87.19, 62.9), 0.2);
  // Apollo 11 stands 1.93 km below the sphere.
  EXPECT_NEAR(height_of("formats/LDEM_4.LBL", 0.674, 23.473), -1930, 100);
  EXPECT_NEAR(height_of("formats/moon_global_degrees.tif", 0.674, 23.473), -1930, 100);
  // Its cells are floats, but in the steps of the picture that it was made from.
  EXPECT_NEAR(terrace_step_m(Raster(folder / "apollo15_dune_2m.tif", {}).read({64, 192}, {64, 192})), 49.0 / 255, 1e-4);
  // Dune crater is in the north-east of the Apollo 15 site.
  const Terrain site = load_terrain(bare_dem(folder / "apollo15_dune_2m.tif"), 1);
  EXPECT_LT(height_at(site, 250, 90), 10);
  EXPECT_GT(std::min(height_at(site, -250, 90), height_at(site, 250, -200)), 30);
}

}  // namespace
}  // namespace hadley::terrain_io
