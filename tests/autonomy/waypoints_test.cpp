#include "autonomy/waypoints.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace hadley::autonomy {
namespace {

using test::refuses;

class WaypointFiles : public testing::Test {
 protected:
  std::vector<Vec2> read(const std::string& name, const std::string& text,
                         const std::optional<Vec2>& site_deg = {}) const {
    return read_waypoints(scratch_.write(name, text), plane_, site_deg);
  }

  test::Scratch scratch_;
  terrain::Terrain plane_{{.source = terrain::Source::kPlane, .size_m = 1000}, 1};
};

TEST_F(WaypointFiles, InMetresHoweverTheyWereSaved) {
  const std::vector<Vec2> places_m{{10.5, -20}, {0, 30}};
  EXPECT_EQ(read("a.csv", "x_m,y_m\n10.5,-20\n0,30\n"), places_m);
  EXPECT_EQ(read("b.csv", "\xEF\xBB\xBFMy route\r\n\r\nName;Y (m);X (m)\r\nrim;-20;10,5\r\n\r\nbase;30;0\r\n"),
            places_m);
  EXPECT_EQ(read("c.geojson", R"({"type": "LineString", "units": "m", "coordinates": [[10.5, -20, 7], [0, 30]]})"),
            places_m);
}

// A degree of latitude is 30,323 m, and one of longitude at 60 degrees half of that.
TEST_F(WaypointFiles, ByLatitudeAndLongitude) {
  const std::string point = R"({"type": "Feature", "geometry": {"type": "Point", "coordinates": [-9.99, 60.01]}})";
  for (const auto& [name, text] : {std::pair<std::string, std::string>("a.csv", "Longitude,Latitude\n350.01,60.01\n"),
                                   {"b.json", R"({"type": "FeatureCollection", "features": [)" + point + "]}"}}) {
    const std::vector<Vec2> places_m = read(name, text, Vec2(60, -10));
    ASSERT_EQ(places_m.size(), 1);
    EXPECT_LT((places_m.front() - Vec2(151.6, 303.2)).norm(), 0.1) << name;
  }
}

TEST_F(WaypointFiles, OnAPolarDemKeepTheirDistanceAndBearing) {
  const auto dem = test::shared_path("data/dem/south_pole.tif");
  SKIP_WITHOUT(dem);
  const terrain::Terrain pole({.source = terrain::Source::kDem, .path = dem}, 1);
  const Vec2 centre_deg = pole.placement().centre_lat_lon_deg.value();
  const auto file = scratch_.write(
      "a.csv", fmt::format("lat,lon\n{0},{1}\n{2},{1}\n", centre_deg.x(), centre_deg.y(), centre_deg.x() + 0.01));
  const std::vector<Vec2> places_m = read_waypoints(file, pole);
  EXPECT_LT(places_m[0].norm(), 0.01);
  EXPECT_LT((places_m[1] - 303.23 * core::direction_of(pole.placement().north_rad)).norm(), 1);
}

TEST_F(WaypointFiles, CostFollowsTheirSizeUpToALimit) {
  const auto line = [](std::size_t points, int objects) {
    std::string text = R"({"type": "LineString", "units": "m", "coordinates": [[0, 0])";
    for (std::size_t i = 1; i < points; ++i) text += ",[1, 1]";
    text += R"(], "notes": [{})";
    for (int i = 1; i < objects; ++i) text += ",{}";
    return text + "]}";
  };
  EXPECT_EQ(read("a.json", line(kMostWaypoints, 300'000)).size(), kMostWaypoints);
  EXPECT_THAT([&] { read("a.json", line(kMostWaypoints + 1, 1)); }, refuses("10000 waypoints, the limit"));
}

TEST_F(WaypointFiles, FaultsAreNamed) {
  EXPECT_THAT([&] { read("a.csv", "x,y\n0,0\n900,0\n"); }, refuses("a.csv:3", "off the map", "-500 to 500"));
  EXPECT_THAT([&] { read("a.csv", "x,z\n0,0\n"); }, refuses("a.csv", "no column y_m"));
  EXPECT_THAT([&] { read("a.csv", "lat,lon\n26,3\n"); }, refuses("a.csv:2", "world.site_lat_lon_deg"));
  EXPECT_THAT([&] { read("a.csv", "lat,lon\n3,26\n", Vec2(26, 3)); }, refuses("a.csv:2", "order"));
  EXPECT_THAT([&] { read("a.csv", "lat,lon\n-26,183\n", Vec2(26, 3)); }, refuses("off the map"));
  EXPECT_THAT([&] { read("a.json", "{\"type\":\n oops"); }, refuses("a.json", "line 2"));
  EXPECT_THAT([&] { read("a.json", R"({"type": "Polygon"})"); }, refuses("polygon", "points or a line"));
  EXPECT_THAT([&] { read("a.json", R"({"type": "Point", "coordinates": [1]})"); }, refuses("not valid GeoJSON"));
  EXPECT_THAT([&] { read("a.json", R"({"type": "LineString", "coordinates": []})"); }, refuses("no waypoints"));
  EXPECT_THAT([&] { read("a.json", std::string(100'000, '[')); }, refuses("nested too deeply"));
}

}  // namespace
}  // namespace hadley::autonomy
