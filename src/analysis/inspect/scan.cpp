#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "drive/simulation.hpp"
#include "inspect/inspect.hpp"
#include "realtime/clock.hpp"
#include "scenario/setup.hpp"
#include "sensors/frame_files.hpp"
#include "sensors/pcap.hpp"
#include "sensors/suite.hpp"

namespace hadley::inspect {
namespace {

Json bearing_of(const sky::Sky& sky, const Vec3& direction) {
  const Vec2 angles_deg = sky.azimuth_elevation_deg(direction);
  return {{"azimuth_deg", angles_deg.x()}, {"elevation_deg", angles_deg.y()}};
}

double milliseconds_since(realtime::Clock::time_point start) {
  return 1e3 * realtime::seconds_in(realtime::Clock::now() - start);
}

}  // namespace

Json scan_from_start(scenario::Scenario scenario, const ScanRequest& request) {
  const std::string format = core::extension_of(request.out);
  if (!request.out.empty() && format != ".csv" && format != ".pcd" && format != ".pcap") {
    throw core::InputError("--out {}: a scan is written by its extension; use .csv, .pcd or .pcap",
                           request.out.string());
  }
  scenario.sensors.stereo.enabled = !request.images.empty();
  const scenario::Setup setup = scenario::set_up(std::move(scenario));
  std::vector<std::filesystem::path> outputs{request.out};
  for (const char* name : {"camera.json", "left.png", "right.png", "labels.png", "depth.pfm"}) {
    if (!request.images.empty()) outputs.push_back(request.images / name);
  }
  for (const sensors::CameraSettings& camera : setup.sensors.settings.cameras) {
    for (const char* name : {"camera.json", "image.png", "labels.png", "depth.pfm"}) {
      if (!request.images.empty()) outputs.push_back(request.images / camera.name / name);
    }
  }
  core::will_write(outputs);
  const sensors::Plan& plan = setup.sensors;
  const drive::Simulation simulation(setup.plan);
  if (!simulation.fault().empty()) throw core::RunError("the rover did not settle: {}", simulation.fault());
  sensors::Suite suite(plan, sensors::Threads::kAllCores);
  for (int vehicle = 0; vehicle < std::ssize(simulation.state()); ++vehicle) {
    suite.observe(0, vehicle, simulation.state()[vehicle]);
  }
  if (simulation.ruts() != nullptr) suite.observe(*simulation.ruts());

  // The first turn also makes the scene, which a drive does only once.
  auto start = realtime::Clock::now();
  suite.scan(0);
  const double first_ms = milliseconds_since(start);
  start = realtime::Clock::now();
  const sensors::Scan& scan = suite.scan(0);
  const double scan_ms = milliseconds_since(start);

  const std::vector<sensors::CloudPoint> cloud = sensors::cloud_of(scan);
  if (format == ".csv") core::write_text(request.out, sensors::csv_of(cloud));
  if (format == ".pcd") core::write_text(request.out, sensors::pcd_of(cloud, scan.poses.front()));
  if (format == ".pcap") {
    core::write_text(request.out, sensors::pcap_of(scan, plan.lidar, setup.plan.world.time_utc_s));
  }
  const Vec3& origin_m = scan.poses.front().position_m;
  Json result{{"points", cloud.size()},
              {"rays", scan.rays.size()},
              {"scan_ms", scan_ms},
              {"first_scan_ms", first_ms},
              {"origin", {{"x_m", origin_m.x()}, {"y_m", origin_m.y()}, {"z_m", origin_m.z()}}},
              {"sun", bearing_of(plan.lighting->sky(), plan.lighting->sky().sun(0).direction)},
              {"earth", bearing_of(plan.lighting->sky(), plan.lighting->sky().earth(0).direction)}};
  if (request.images.empty()) return result;
  sensors::write_images(request.images, suite.stereo(0));
  for (int camera = 0; camera < std::ssize(plan.settings.cameras); ++camera) {
    sensors::write_images(request.images / plan.settings.cameras[camera].name, suite.picture(0, camera));
  }
  return result;
}

}  // namespace hadley::inspect
