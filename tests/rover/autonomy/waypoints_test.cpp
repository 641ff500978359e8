#include "autonomy/waypoints.hpp"

#include <gmock/gmock.h>

#include "core/log.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "terrain_io/load.hpp"

namespace hadley::autonomy {
namespace {

using test::refuses;

class WaypointFiles : public testing::Test {
 protected:
  std::vector<Vec2> read(const std::string& name, const std::string& text,
                         const std::optional<Vec2>& site_deg = {}) const {
    std::vector<Vec2> places_m;
    for (const Waypoint& waypoint : read_waypoints(scratch_.write(name, text), plane_, site_deg))
      places_m.push_back(waypoint.place_m);
    return places_m;
  }
  std::vector<double> dwells_s(const std::string& name, const std::string& text) const {
    std::vector<double> times_s;
    for (const Waypoint& waypoint : read_waypoints(scratch_.write(name, text), plane_, Vec2(0, 0)))
      times_s.push_back(waypoint.dwell_s);
    return times_s;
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
  for (const auto& [name, text] :
       {std::pair<std::string, std::string>("a.csv", "Longitude,Latitude\n350.01,60.01\n"),
        {"qgis.csv", "X,Y,name,\n-9.99,60.01,s1\n"},
        {"a.gpx", R"(<gpx><wpt lat="60.01" lon="-9.99"><name>s1</name></wpt></gpx>)"},
        {"b.gpx", R"(<gpx><trk><trkseg><trkpt lat="60.01" lon="-9.99"/></trkseg></trk></gpx>)"},
        {"a.kml", "<kml><Placemark><Point><coordinates> -9.99,60.01,0 </coordinates></Point></Placemark></kml>"},
        {"b.json", R"({"type": "FeatureCollection", "features": [)" + point + "]}"}}) {
    const std::vector<Vec2> places_m = read(name, text, Vec2(60, -10));
    ASSERT_EQ(places_m.size(), 1);
    EXPECT_LT((places_m.front() - Vec2(151.6, 303.2)).norm(), 0.1) << name;
  }
}

TEST_F(WaypointFiles, OnAPolarDemKeepTheirDistanceAndBearing) {
  const auto dem = test::shared_path("data/dem/south_pole.tif");
  SKIP_WITHOUT(dem);
  const terrain::Terrain pole = terrain_io::load_terrain({.source = terrain::Source::kDem, .path = dem}, 1);
  const Vec2 centre_deg = pole.placement().centre_lat_lon_deg.value();
  const auto file = scratch_.write(
      "a.csv", fmt::format("lat,lon\n{0},{1}\n{2},{1}\n", centre_deg.x(), centre_deg.y(), centre_deg.x() + 0.01));
  const std::vector<Waypoint> route = read_waypoints(file, pole);
  EXPECT_LT(route[0].place_m.norm(), 0.01);
  EXPECT_LT((route[1].place_m - 303.23 * core::direction_of(pole.placement().north_rad)).norm(), 1);
}

TEST_F(WaypointFiles, BareXAndYAreNeverDegreesDrivenAsMetres) {
  const std::string degrees = "X,Y\n3.6689,26.0355\n3.668,26.036\n";
  EXPECT_THAT([&] { read("a.csv", degrees); }, refuses("look like degrees", "x_m and y_m"));
  EXPECT_THAT([&] { read("a.csv", degrees, Vec2(-20, 100)); }, refuses("look like degrees"));
  EXPECT_THAT([&] { read("a.csv", "X,Y\n3.6689,26.0355\n"); }, refuses("look like degrees"));
  EXPECT_THAT([&] { read("a.csv", "X,Y\n26.03,3.67\n", Vec2(26.03, 3.67)); }, refuses("look like degrees"));
  EXPECT_EQ(read("a.csv", "x,y\n3.7,26.1\n"), std::vector{Vec2(3.7, 26.1)});
  EXPECT_EQ(read("a.csv", "x,y\n0,0\n20,5\n", Vec2(0, 0)), (std::vector<Vec2>{{0, 0}, {20, 5}}));
  EXPECT_EQ(read("a.csv", "x_m,y_m\n3.6689,26.0355\n", Vec2(26.03, 3.67)), std::vector{Vec2(3.6689, 26.0355)});
}

TEST_F(WaypointFiles, InAFormatForDegreesMayBeMetresButAnotherSitesDegreesAreNot) {
  const auto line = [](const std::string& positions) {
    return R"({"type": "LineString", "coordinates": [)" + positions + "]}";
  };
  EXPECT_EQ(read("a.json", line("[0, 0], [20.25, 5]"), Vec2(0, 0)), (std::vector<Vec2>{{0, 0}, {20.25, 5}}));
  for (const char* elsewhere :
       {"[30.77, 20.19], [30.78, 20.2]", "[30.77, 20.19], [32.1, 22.4]", "[10.25, -89.91], [80, -89.95]"}) {
    EXPECT_THAT([&] { read("a.json", line(elsewhere), Vec2(26, 3)); }, refuses("off the map"));
    EXPECT_THAT([&] { read("a.json", line(elsewhere)); }, refuses("world.site_lat_lon_deg"));
  }
}

TEST_F(WaypointFiles, AGpxRouteGoesBeforeItsTrackAndWaitsWhereItSays) {
  EXPECT_THAT(dwells_s("a.gpx", R"(<gpx><rte><rtept lat="0" lon="0"/><rtept lat="0.001" lon="0"/>
      <rtept lat="0" lon="0"><extensions><dwell_s>7</dwell_s></extensions></rtept></rte>
      <trk><trkseg><trkpt lat="0" lon="0"/></trkseg></trk></gpx>)"),
              testing::ElementsAre(0, 0, 7));
}

TEST_F(WaypointFiles, AsAGisExportsThemForADem) {
  const auto dem = test::shared_path("data/dem/apollo15_dune_2m.tif");
  SKIP_WITHOUT(dem);
  const terrain::Terrain site = terrain_io::load_terrain({.source = terrain::Source::kDem, .path = dem}, 1);
  const auto end_m = [&](const std::string& name, const std::string& text) {
    return read_waypoints(scratch_.write(name, text), site).back().place_m;
  };
  const Vec2 station_m = end_m("a.csv", "lon,lat\n3.668,26.036\n");
  EXPECT_LT((station_m - Vec2(-53.5, 35)).norm(), 1.2);
  EXPECT_EQ(end_m("b.csv", "X,Y,name,\n3.6689,26.0355,s1\n3.668,26.036,s2\n"), station_m);
  EXPECT_LT((end_m("c.csv", "X,Y\n-4805831.1176,789498.7516\n") - station_m).norm(), 0.01);
  EXPECT_LT((end_m("d.json", R"({"type": "Point", "coordinates": [-4805831.1176, 789498.7516]})") - station_m).norm(),
            0.01);
  EXPECT_THAT([&] { end_m("e.json", R"({"type": "Point", "coordinates": [5e5, 5e5]})"); }, refuses("own coordinates"));
}

TEST_F(WaypointFiles, KeepTheirDwellAndNameWhatIsNotUsed) {
  using testing::ElementsAre;
  const core::WarningScope scope;
  EXPECT_THAT(dwells_s("a.csv", "Name;x_m;y_m;Dwell (s)\na;1;2;1,5\nb;5;6;\n"), ElementsAre(1.5, 0));
  const auto drawing = [](const std::string& point) {
    return R"({"type": "FeatureCollection", "units": "m", "features": [
      {"type": "Feature", "properties": null, "geometry": {"type": "LineString", "coordinates": [[1, 2], [5, 6]]}},
      {"type": "Feature", "properties": {"dwell_s": "30"}, "geometry": {"type": "Point", "coordinates": )" +
           point + "}}]}";
  };
  EXPECT_THAT(dwells_s("a.json", drawing("[5, 6]")), ElementsAre(0, 30));
  EXPECT_THAT(dwells_s("a.gpx", R"(<gpx><rte><rtept lat="0" lon="0"><extensions><h:dwell_s>7</h:dwell_s></extensions>
                                   </rtept></rte></gpx>)"),
              ElementsAre(7));
  EXPECT_THAT(dwells_s("a.kml", R"(<kml><Placemark><ExtendedData><Data name="dwell_s"><value>8</value></Data>
                                   </ExtendedData><Point><coordinates>0,0</coordinates></Point></Placemark></kml>)"),
              ElementsAre(8));
  EXPECT_THAT(core::warnings()->texts(), testing::IsEmpty());

  EXPECT_THAT(dwells_s("a.csv", "x_m,y_m,Dwell time (h)\n1,2,1.5\n"), ElementsAre(5400));
  EXPECT_THAT(dwells_s("a.json", R"({"type": "Feature", "units": "m", "properties": {"dwell_min": 4, "X": 1},
                                     "geometry": {"type": "Point", "coordinates": [1, 2]}})"),
              ElementsAre(240));
  read("b.csv", "x_m,y_m,speed,dwell_sols\n1,2,3,4\n");
  read("b.json", R"({"type": "Feature", "units": "m", "properties": {"heading": 90},
                     "geometry": {"type": "Point", "coordinates": [1, 2]}})");
  EXPECT_THAT(core::warnings()->texts(),
              ElementsAre(testing::EndsWith("dwell_sols, speed"), testing::EndsWith("heading")));
  EXPECT_THAT([&] { read("a.json", drawing("[9, 9]")); }, refuses("not a corner"));
  EXPECT_THAT([&] { read("a.csv", "x_m,y_m,dwell_s\n1,2,-3\n"); }, refuses("a.csv:2", "dwell_s"));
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
  const auto kml = [](const char* element, int count) {
    std::string text = "<kml><Document>";
    for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(element), i);
    return text + "</Document></kml>";
  };
  EXPECT_THAT([&] { read("a.kml", kml("<Data name='f{}'/>", 1001)); }, refuses("1000 fields and folders, the limit"));
  EXPECT_THAT([&] { read("a.kml", kml("<Style id='s{}'/>", 20'001)); }, refuses("20000 styles, the limit"));
}

TEST_F(WaypointFiles, FaultsAreNamed) {
  EXPECT_THAT([&] { read("a.csv", "x,y\n0,0\n900,0\n"); }, refuses("a.csv:3", "off the map", "-500 to 500"));
  EXPECT_THAT([&] { read("a.csv", "x,z\n0,0\n"); }, refuses("a.csv", "no column y_m"));
  EXPECT_THAT([&] { read("a.csv", "lat,lon\n26,3\n"); }, refuses("a.csv:2", "world.site_lat_lon_deg"));
  EXPECT_THAT([&] { read("a.csv", "lat,lon\n3,26\n", Vec2(26, 3)); }, refuses("a.csv:2", "order"));
  EXPECT_THAT([&] { read("a.csv", "lat,lon\n-26,183\n", Vec2(26, 3)); }, refuses("off the map"));
  EXPECT_THAT([&] { read("a.json", "{\"type\":\n oops"); }, refuses("a.json", "line 2"));
  EXPECT_THAT([&] { read("a.json", R"({"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [0, 1], [0, 0]]]})"); },
              refuses("polygon", "points or a line"));
  EXPECT_THAT([&] { read("a.json", R"({"type": "MultiLineString", "coordinates": [[[0, 0], [9, 9]], [2, 2]]})"); },
              refuses("only 2 of its 3 positions"));
  EXPECT_THAT([&] { read("a.gpx", R"(<gpx><wpt lat="0,001" lon="0"/></gpx>)"); }, refuses("'0,001'", "decimal point"));
  EXPECT_THAT([&] { read("a.json", R"({"type": "Point", "coordinates": [1]})"); }, refuses("not valid GeoJSON"));
  EXPECT_THAT([&] { read("a.json", R"({"type": "LineString", "coordinates": []})"); }, refuses("no waypoints"));
  EXPECT_THAT([&] { read("a.gpx", "<gpx><wpt"); }, refuses("not valid GPX or KML"));
  EXPECT_THAT([&] { read("a.gpkg", "SQLite"); }, refuses("cannot be read as a GeoPackage"));
  EXPECT_THAT([&] { read("a.json", std::string(100'000, '[')); }, refuses("nested too deeply"));
}

}  // namespace
}  // namespace hadley::autonomy
