#include "sensors/embree.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace hadley::sensors {

DeviceHandle new_device(Threads threads) {
  const auto open = [](const char* config) {
    DeviceHandle device(rtcNewDevice(config));
    require_no_error(device.get());
    return device;
  };
  if (threads != Threads::kCallerOnly) return open(nullptr);
  // Shared, since Embree lifts the limit on TBB's threads for a moment as it opens a second device, and one starts.
  static thread_local const DeviceHandle serial = open("threads=1");
  rtcRetainDevice(serial.get());
  return DeviceHandle(serial.get());
}

SceneHandle new_scene(RTCDevice device) {
  SceneHandle scene(rtcNewScene(device));
  rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
  return scene;
}

void require_no_error(RTCDevice device) {
  const RTCError error = rtcGetDeviceError(device);
  if (error == RTC_ERROR_OUT_OF_MEMORY) throw core::RunError("Embree is out of memory");
  if (error != RTC_ERROR_NONE) throw core::RunError("Embree failed with error {}", static_cast<int>(error));
}

void attach(RTCScene scene, RTCGeometry geometry) {
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene, geometry);
  rtcReleaseGeometry(geometry);
}

namespace {

template <class Item>
void copy_to(RTCGeometry geometry, RTCBufferType type, RTCFormat format, std::span<const Item> items) {
  void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(Item), items.size());
  if (buffer == nullptr && !items.empty()) throw core::RunError("Embree is out of memory");
  std::ranges::copy(items, static_cast<Item*>(buffer));
}

}  // namespace

void attach(RTCDevice device, RTCScene scene, const mesh::Mesh& mesh) {
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  copy_to<Vec3f>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.vertices_m);
  copy_to<mesh::Face>(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.faces);
  attach(scene, geometry);
}

void attach(RTCDevice device, RTCScene scene, std::span<const Vec3f> vertices_m, std::span<const RTCGrid> grids) {
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_GRID);
  copy_to(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, vertices_m);
  copy_to(geometry, RTC_BUFFER_TYPE_GRID, RTC_FORMAT_GRID, grids);
  attach(scene, geometry);
}

// `occlude` must not say that its rays are coherent. As GCC compiles that path for AVX-512, Debian's among others, it
// takes stale bytes on the stack for further lanes, and never ends (Embree's pull request 574).
#if RTC_VERSION_MAJOR >= 4
void intersect(RTCScene scene, Packet& packet) {
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  rtcIntersect16(packet.active.data(), scene, &packet.rays, &arguments);
}

void occlude(RTCScene scene, Packet& packet) { rtcOccluded16(packet.active.data(), scene, &packet.rays.ray, nullptr); }
#else
namespace {

RTCIntersectContext prepare(Packet& packet) {
  // Without AVX-512, Embree 3 ignores the mask, and skips only rays that end before they start.
  for (int lane = 0; lane < Packet::kLanes; ++lane) {
    if (packet.active[lane] == 0) packet.rays.ray.tfar[lane] = -std::numeric_limits<float>::infinity();
  }
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  return context;
}

}  // namespace

void intersect(RTCScene scene, Packet& packet) {
  RTCIntersectContext context = prepare(packet);
  context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  rtcIntersect16(packet.active.data(), scene, &context, &packet.rays);
}

void occlude(RTCScene scene, Packet& packet) {
  RTCIntersectContext context = prepare(packet);
  rtcOccluded16(packet.active.data(), scene, &context, &packet.rays.ray);
}
#endif

}  // namespace hadley::sensors
