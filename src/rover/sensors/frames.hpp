#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "core/geometry.hpp"
#include "messages/rates.hpp"
#include "sensors/lens.hpp"
#include "terrain/rocks.hpp"

// What the lidar and the cameras deliver. Poses are the true ones.
namespace hadley::sensors {

inline core::Pose seen_from(const core::Pose& frame, const core::Pose& pose) {
  const Quat back = frame.orientation.conjugate();
  return {back * (pose.position_m - frame.position_m), back * pose.orientation};
}

// Whether Embree and OpenCV may spread their work over a pool of threads. The results are the same. Both libraries keep
// this for the whole process, so a process should use one kind.
enum class Threads { kCallerOnly, kAllCores };

// What a ray really met. The numbers are stored in label images: add to them, and change none.
enum class Label : std::uint8_t { kNothing, kGround, kRock, kVehicle };

struct Ray {
  Eigen::Vector3f direction_W = Eigen::Vector3f::UnitX();
  float range_m = 0;              // as measured, with noise; 0 if there was no return
  std::uint8_t intensity = 0;     // reflectivity, 100 for a white wall seen square on
  Label label = Label::kNothing;  // without a return, kNothing means that the ray was clear out to `max_range_m`

  bool returned() const { return range_m > 0; }
};

// One turn of a lidar. The rover moves during it, so each firing has a pose of its own.
struct Scan {
  int vehicle = 0;
  messages::Tick tick = 0;  // at the end of the turn
  double duration_s = 0;
  double max_range_m = 0;
  core::Pose vehicle_pose;  // of base_link, at `tick`
  int beams = 0;
  std::vector<core::Pose> poses;  // of the lidar in the world, at each firing
  std::vector<Ray> rays;          // firing by firing; beams are in the lidar's own order, not by elevation

  int firings() const { return static_cast<int>(poses.size()); }
  const Ray& ray(int firing, int beam) const { return rays[static_cast<std::size_t>(firing) * beams + beam]; }
  Vec3 point_W_m(int firing, int beam) const {
    const Ray& shot = ray(firing, beam);
    return poses[firing].position_m + (shot.range_m * shot.direction_W).cast<double>();
  }
  // Leaves what a lidar of that range would have given.
  void shorten(double range_m) {
    max_range_m = std::min(max_range_m, range_m);
    for (Ray& shot : rays) {
      if (shot.range_m > range_m) shot = {shot.direction_W};
    }
  }
};

// From a camera's mount to its optical frame.
inline core::Pose optical_frame() { return {Vec3::Zero(), Quat(Mat3{{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}})}; }

inline std::uint32_t rock_tag(const terrain::Rock& rock) { return static_cast<std::uint32_t>(rock.id) | 1U; }

inline constexpr float kLamplitTo_m = 30;

// What a camera saw at one instant, which is the middle of its exposure. Images run row by row from the top left.
struct View {
  int vehicle = 0;
  messages::Tick tick = 0;
  core::Pose vehicle_pose;
  core::Pose pose;  // of the optical frame, in the world
  Intrinsics intrinsics;
  double exposure_s = 0, gain = 0;

  // The truth, for the centre of each pixel.
  std::vector<float> depth_m;  // along z; 0 for the sky
  std::vector<Label> labels;
  std::vector<std::uint8_t> sunlit;   // 1 where half or more of the Sun's disc shines, else 0
  std::vector<std::uint8_t> lamplit;  // 1 where a lamp shines, within kLamplitTo_m of the camera
  std::vector<std::uint32_t> rocks;   // the tag of the rock there, or 0
};

// A rectified pair in sRGB greys, with the left camera's view.
struct StereoFrame : View {
  double baseline_m = 0;  // the right camera is this far along the left one's x
  std::vector<std::uint8_t> left, right;
};

// From one of the further cameras.
struct Picture : View {
  int camera = 0;    // -1 for the pair's left one
  int channels = 1;  // grey, or red, green and blue; in sRGB
  std::vector<std::uint8_t> pixels;
};

// Takes frames on the sensors' workers, in order of their ticks. In real time a scan may come while a camera's frame
// is being taken, on another thread. A frame is the same whoever else wants it, and whichever were made before it.
class Listener {
 public:
  virtual ~Listener() = default;

  // The tick asks when a frame falls due, so these must not lock or allocate. A frame that nobody wants is not made.
  virtual bool wants_scan(int vehicle, messages::Tick tick) const noexcept = 0;
  virtual bool wants_stereo(int vehicle, messages::Tick tick) const noexcept = 0;
  virtual bool wants_picture(int /*vehicle*/, int /*camera*/) const noexcept { return false; }

  // Its scans are those of a lidar with no more than this range, which cost far less.
  virtual double scan_range_m() const noexcept { return std::numeric_limits<double>::infinity(); }

  // The frame lasts until the call returns.
  virtual void take(const Scan& scan) = 0;
  virtual void take(const StereoFrame& frame) = 0;
  virtual void take_picture(const Picture& /*picture*/) {}
};

}  // namespace hadley::sensors
