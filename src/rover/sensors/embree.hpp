#pragma once

#include <array>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "mesh/mesh.hpp"
#include "sensors/frames.hpp"

// What is handed to Embree: owners of its objects, meshes and packets of rays.
namespace hadley::sensors {

using Vec3f = Eigen::Vector3f;

struct Release {
  void operator()(RTCDevice device) const { rtcReleaseDevice(device); }
  void operator()(RTCScene scene) const { rtcReleaseScene(scene); }
};
using DeviceHandle = std::unique_ptr<RTCDeviceTy, Release>;
using SceneHandle = std::unique_ptr<RTCSceneTy, Release>;

DeviceHandle new_device(Threads threads);
// It is watertight: no ray slips between two triangles.
SceneHandle new_scene(RTCDevice device);
// Throws if Embree has failed since the last call.
void require_no_error(RTCDevice device);
// Geometries are numbered from 0, in the order that they are attached.
void attach(RTCScene scene, RTCGeometry geometry);
void attach(RTCDevice device, RTCScene scene, const mesh::Mesh& mesh);
void attach(RTCDevice device, RTCScene scene, std::span<const Vec3f> vertices_m, std::span<const RTCGrid> grids);

// Rays that are cast together. That is fastest if they run close to each other.
struct Packet {
  static constexpr int kLanes = 16;

  void aim(int lane, const Vec3f& from_m, const Vec3f& direction, float near_m, float far_m, float time) {
    RTCRay16& ray = rays.ray;
    active[lane] = -1;
    ray.org_x[lane] = from_m.x(), ray.org_y[lane] = from_m.y(), ray.org_z[lane] = from_m.z();
    ray.dir_x[lane] = direction.x(), ray.dir_y[lane] = direction.y(), ray.dir_z[lane] = direction.z();
    ray.tnear[lane] = near_m, ray.tfar[lane] = far_m, ray.time[lane] = time;
    rays.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
  }
  Vec3f from_m(int lane) const { return {rays.ray.org_x[lane], rays.ray.org_y[lane], rays.ray.org_z[lane]}; }
  Vec3f direction(int lane) const { return {rays.ray.dir_x[lane], rays.ray.dir_y[lane], rays.ray.dir_z[lane]}; }

  alignas(64) std::array<int, kLanes> active{};
  RTCRayHit16 rays{.ray = {.mask = {~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U}}};
};

// Finds the nearest hit of each active ray.
void intersect(RTCScene scene, Packet& packet);
// Finds only whether there is one, and then makes the ray's `tfar` negative.
void occlude(RTCScene scene, Packet& packet);

}  // namespace hadley::sensors
