#include "sensors/cameras.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "realtime/thread_pool.hpp"
#include "sensors/daylight.hpp"
#include "sensors/film.hpp"
#include "sensors/photosensor.hpp"

namespace hadley::sensors {
namespace {

// The meter reads spots in the lower two thirds of the picture, where the near ground is. It takes the level that this
// share of all but the sky is under.
constexpr int kMeterSpots = 24, kMeteredRows = 16;
constexpr double kMeteredShare = 0.75;

// With fewer samples than this for each pixel, those on an edge get so many: on a turned grid.
constexpr std::array<std::array<float, 2>, 4> kEdgeSamples_px{
    {{-0.125F, -0.375F}, {0.375F, -0.125F}, {0.125F, 0.375F}, {-0.375F, 0.125F}}};

// Pebbles are left out where one of this size is under a pixel wide.
constexpr double kPebbleSeen_m = 0.04, kFurthestPebbles_m = 32;
constexpr int kMostBlurSamples = 16;
constexpr double kVisibleContrast = 0.02, kFogPerMetered = 2;

Tracer& own_tracer(int eye = 0) {
  static thread_local std::vector<Tracer> tracers(2);
  return tracers[eye];
}

Posture after(Posture posture, double time_s) {
  const Vec3 turn_rad = time_s * posture.spin_rad_s;
  posture.pose.position_m += time_s * posture.velocity_m_s;
  posture.pose.orientation = Eigen::AngleAxisd(turn_rad.norm(), turn_rad.normalized()) * posture.pose.orientation;
  return posture;
}

}  // namespace

struct Cameras::Parts {
  const Plan& plan;
  realtime::ThreadPool pool;
  Scene scene;
  std::map<const CameraSettings*, PixelRays> rays;
  std::vector<Film> films;
  std::shared_ptr<const Regolith> regolith;  // kept for the next frame
};

// The making of one picture or pair.
class Cameras::Exposure {
 public:
  Exposure(Parts& parts, const Order& order, View& view)
      : parts_(parts),
        order_(order),
        view_(view),
        lens_(view.intrinsics = order.settings.intrinsics()),
        rays_(parts.rays.try_emplace(&order.settings, lens_).first->second),
        own_(*std::ranges::find(order.postures, view.vehicle, &Posture::vehicle)),
        channels_(order.settings.colour ? 3 : 1),
        band_rows_(std::min(8, Samples::kMost / lens_.width / 4 * 4)),
        bands_((lens_.height - 1) / band_rows_ + 1) {}

  void take() {
    make_room();
    parts_.scene.show_pebbles_to(std::min(kPebbleSeen_m * lens_.focal_px, kFurthestPebbles_m));
    pose_at(0);
    view_.tick = own_.tick;
    view_.vehicle_pose = own_.pose;
    view_.pose = pose_;
    daylight_.emplace(parts_.plan, parts_.scene, own_, pose_.position_m, own_tracer());
    parts_.regolith = daylight_->regolith();
    light_up(0);
    const double metered_cd_m2 = meter();
    fog_cd_m2_ = kFogPerMetered * metered_cd_m2;
    const Photosensor sensor(order_.settings, metered_cd_m2);
    view_.exposure_s = sensor.exposure_s();
    view_.gain = sensor.gain();

    const double open_s = order_.settings.motion_blur ? sensor.exposure_s() : 0;
    samples_ = std::max(static_cast<int>(order_.settings.samples), std::min(kMostBlurSamples, blur_px(open_s)));
    for (int sample = 0; sample < samples_; ++sample) {
      // The first is the truth: at the middle of the pixel, of the Sun and of the exposure. The rest fill each evenly.
      const auto off_middle = [&](double step) { return std::fmod(0.5 + sample * step, 1) - 0.5; };
      if (sample > 0 && open_s > 0) pose_at(open_s * off_middle(1.0 / samples_));
      // The meter's light serves for a single sample with no fog.
      if (samples_ > 1 || own_.conditions.visibility_m > 0) light_up(1.7 * off_middle(0.6180339887));
      const Eigen::Vector2f off_px = Vec2(off_middle(0.7548776662), off_middle(0.5698402910)).cast<float>();
      parts_.pool.for_each(bands_, [&](int band) { expose(band, sample, off_px); });
    }
    if (samples_ < std::ssize(kEdgeSamples_px)) smooth_edges();
    for_each(bands_, [&](int eye, int band) { read_out(sensor, eye, band); });
  }

 private:
  void for_each(int parts, const auto& job) {
    const auto eyes = static_cast<int>(order_.eyes.size());
    parts_.pool.for_each(eyes * parts, [&](int index) { job(index % eyes, index / eyes); });
  }

  // The first, and how many. A thread takes a band at a time.
  std::pair<int, int> rows_of(int band) const {
    return {band * band_rows_, std::min(band_rows_, lens_.height - band * band_rows_)};
  }

  void make_room() {
    const auto pixels = static_cast<std::size_t>(lens_.width) * lens_.height;
    view_.depth_m.resize(pixels);
    view_.labels.resize(pixels);
    view_.sunlit.resize(pixels);
    view_.lamplit.assign(pixels, 0);
    view_.rocks.resize(pixels);
    parts_.films.resize(std::max(parts_.films.size(), order_.eyes.size()));
    for (std::size_t eye = 0; eye < order_.eyes.size(); ++eye) {
      order_.eyes[eye].pixels->resize(pixels * channels_);
      parts_.films[eye].resize(lens_.width, lens_.height, channels_);
    }
  }

  // From the middle of the exposure.
  void pose_at(double time_s) {
    std::vector<Posture> postures;
    std::vector<Motion> motions(parts_.plan.vehicles.size());
    for (const Posture& posture : order_.postures) {
      const Posture& moved = postures.emplace_back(after(posture, time_s));
      motions[posture.vehicle] = {moved.link_poses(parts_.plan.vehicles[posture.vehicle].links)};
    }
    parts_.scene.build(own_.pose.position_m, sight_m(*parts_.plan.terrain), motions, order_.ruts, &parts_.pool);
    lamps_ = lamps_of(parts_.plan, parts_.scene, postures, kMostLights - 2);
    pose_ = motions[view_.vehicle].front()[order_.mount.link] * order_.mount.pose * optical_frame();
    rotation_ = pose_.orientation.toRotationMatrix().cast<float>();
  }

  void light_up(double aside) {
    const double spacing_rad = std::max(0.5, 1 / std::sqrt(samples_)) / lens_.focal_px;
    const double visibility_m = fog_cd_m2_ > 0 ? own_.conditions.visibility_m : 0;
    outlooks_.clear();
    for (const Eye& eye : order_.eyes) {
      Outlook& outlook =
          outlooks_.emplace_back(daylight_->outlook(pose_ * Vec3(eye.right_m, 0, 0), spacing_rad, lamps_));
      outlook.aside = static_cast<float>(aside);
      // Koschmieder's law.
      outlook.shader.fog_per_m = visibility_m > 0 ? static_cast<float>(-std::log(kVisibleContrast) / visibility_m) : 0;
      outlook.shader.fog_cd_m2 = static_cast<float>(fog_cd_m2_);
      if (visibility_m == 0) own_tracer().find_glare(outlook);
    }
  }

  void aim(Samples& samples, int sample, const Vec3f& direction_C) const {
    const Vec3f direction = rotation_ * direction_C;
    for (int axis = 0; axis < 3; ++axis) samples.direction[axis][sample] = direction[axis];
  }

  void shade_and_draw(Tracer& tracer, int eye) const {
    shade(outlooks_[eye].shader, tracer.samples);
    if (outlooks_[eye].shader.fog_per_m == 0) daylight_->draw_earth(tracer);
  }

  double meter() const {
    Tracer& tracer = own_tracer();
    tracer.samples.count = kMeterSpots * kMeteredRows;
    const auto spot = [](int step, int pixels) { return (2 * step + 1) * pixels / (2 * kMeterSpots); };
    for (int i = 0; i < tracer.samples.count; ++i) {
      const int column = spot(i / kMeteredRows, lens_.width),
                row = spot(kMeterSpots - 1 - i % kMeteredRows, lens_.height);
      aim(tracer.samples, i, rays_.centres().row(row * lens_.width + column));
    }
    tracer.trace(outlooks_[0]);
    shade_and_draw(tracer, 0);
    std::vector<float> read_cd_m2;
    const auto is_sky = [](Thing thing) { return label_of(thing) == Label::kNothing; };
    const bool all_sky = std::all_of(tracer.things.begin(), tracer.things.begin() + tracer.samples.count, is_sky);
    for (int i = 0; i < tracer.samples.count; ++i) {
      if (all_sky || !is_sky(tracer.things[i]))
        read_cd_m2.push_back(tracer.samples.surface_cd_m2[i] + tracer.samples.veil_cd_m2[i]);
    }
    const auto level = read_cd_m2.begin() + static_cast<int>(kMeteredShare * std::ssize(read_cd_m2));
    std::ranges::nth_element(read_cd_m2, level);
    return *level;
  }

  // How far ground that is 2 m away moves in the picture, rounded up.
  int blur_px(double open_s) const {
    const double rate_rad_s = own_.spin_rad_s.norm() + own_.velocity_m_s.norm() / 2;
    return terrain::ceil_to_int(std::min(1e3, lens_.focal_px * rate_rad_s * open_s));
  }

  // Both eyes' rows go together, since the second sees nearly what the first does.
  void expose(int band, int sample, const Eigen::Vector2f& off_px) {
    const auto [top, rows] = rows_of(band);
    const int width = lens_.width, count = width * rows;
    const auto centres = rays_.centres().middleRows(Eigen::Index{top} * width, count);
    for (int eye = 0; eye < std::ssize(order_.eyes); ++eye) {
      Tracer& tracer = own_tracer(eye);
      Samples& samples = tracer.samples;
      samples.count = count;
      for (int i = 0; i < count && sample > 0; ++i) aim(samples, i, rays_.at(i % width, top + i / width, off_px));
      for (int axis = 0; axis < 3 && sample == 0; ++axis) {
        Eigen::Map<Eigen::ArrayXf>(samples.direction[axis].data(), count) = rotation_(axis, 0) * centres.col(0) +
                                                                            rotation_(axis, 1) * centres.col(1) +
                                                                            rotation_(axis, 2) * centres.col(2);
      }
      if (samples_ > 1) {
        tracer.trace(outlooks_[eye]);
      } else if (eye == 0) {
        tracer.trace_rows(outlooks_[eye], width);
      } else {
        const auto parallax_px_m = static_cast<float>(lens_.focal_px * order_.eyes[eye].right_m);
        tracer.trace_beside(outlooks_[eye], own_tracer(0), parallax_px_m, centres.col(2).data());
      }
      shade_and_draw(tracer, eye);
      parts_.films[eye].gather(tracer, top, sample, samples_);
    }
    if (sample == 0) note_truth(own_tracer(0), top * width);
  }

  void note_truth(const Tracer& tracer, int first_pixel) {
    const int count = tracer.samples.count;
    std::transform(tracer.things.begin(), tracer.things.begin() + count, &view_.labels[first_pixel], label_of);
    std::transform(tracer.things.begin(), tracer.things.begin() + count, &view_.rocks[first_pixel],
                   [](Thing thing) { return label_of(thing) == Label::kRock ? thing : 0; });
    const float *distance_m = tracer.samples.distance_m.data(), *sun = tracer.samples.shares[0].data();
    std::transform(distance_m, distance_m + count, &rays_.centres()(first_pixel, 2), &view_.depth_m[first_pixel],
                   std::multiplies());
    std::transform(sun, sun + count, &view_.sunlit[first_pixel], [](float share) { return share >= 0.5F ? 1 : 0; });
    for (std::size_t lamp = outlooks_[0].sky.size(); lamp < outlooks_[0].shader.lights.size(); ++lamp) {
      for (int i = 0; i < count; ++i) {
        if (tracer.samples.shares[lamp][i] >= 0.5F && distance_m[i] < kLamplitTo_m) view_.lamplit[first_pixel + i] = 1;
      }
    }
  }

  // All are found before any is changed.
  void smooth_edges() {
    std::vector<std::vector<int>> edges(order_.eyes.size() * bands_);
    for_each(bands_, [&](int eye, int band) {
      const auto [top, rows] = rows_of(band);
      edges[eye * bands_ + band] = parts_.films[eye].edges_in(top, rows);
    });
    for_each(bands_, [&](int eye, int band) {
      constexpr std::size_t kAtOnce = Samples::kMost / kEdgeSamples_px.size();
      const std::span<const int> pixels = edges[eye * bands_ + band];
      for (std::size_t first = 0; first < pixels.size(); first += kAtOnce) {
        resample(eye, pixels.subspan(first, std::min(kAtOnce, pixels.size() - first)));
      }
    });
  }

  void resample(int eye, std::span<const int> pixels) {
    constexpr int kEach = kEdgeSamples_px.size();
    Tracer& tracer = own_tracer();
    tracer.samples.count = kEach * static_cast<int>(pixels.size());
    for (int i = 0; i < tracer.samples.count; ++i) {
      const int pixel = pixels[i / kEach];
      aim(tracer.samples, i,
          rays_.at(pixel % lens_.width, pixel / lens_.width, Eigen::Vector2f(kEdgeSamples_px[i % kEach].data())));
    }
    tracer.trace(outlooks_[eye]);
    shade_and_draw(tracer, eye);
    parts_.films[eye].replace(pixels, tracer);
  }

  void read_out(const Photosensor& sensor, int eye, int band) const {
    const FrameNoise noise(parts_.plan.seed, "camera", view_.vehicle, order_.number, eye, view_.tick);
    const auto [top, rows] = rows_of(band);
    for (int row = top; row < top + rows; ++row) {
      const std::size_t first = static_cast<std::size_t>(row) * lens_.width * channels_;
      for (int channel = 0; channel < channels_; ++channel) {
        const Eigen::ArrayXXf& light = parts_.films[eye].channel_cd_m2(channel);
        sensor.read_out(light.col(std::max(row - 1, 0)), light.col(row), light.col(std::min(row + 1, lens_.height - 1)),
                        noise, first + static_cast<std::size_t>(channel) * lens_.width,
                        &(*order_.eyes[eye].pixels)[first + channel], channels_);
      }
    }
  }

  Parts& parts_;
  const Order& order_;
  View& view_;
  const Intrinsics lens_;
  const PixelRays& rays_;
  const Posture& own_;
  const int channels_, band_rows_, bands_;
  int samples_ = 1;
  double fog_cd_m2_ = 0;
  std::optional<Daylight> daylight_;

  // At the instant that is being sampled.
  core::Pose pose_;
  Eigen::Matrix3f rotation_;
  std::vector<Light> lamps_;
  std::vector<Outlook> outlooks_;
};

double sight_m(const terrain::Terrain& terrain) {
  constexpr double kLeast_m = 8000;
  if (!terrain.has_surround()) return kLeast_m;
  return std::clamp(light::known_area_m(terrain).diagonal().norm(), kLeast_m, light::kFurthestSight_m);
}

Cameras::Cameras(const Plan& plan, Threads threads)
    : parts_(new Parts{plan, realtime::ThreadPool(threads == Threads::kAllCores ? 0 : 1),
                       Scene(plan, threads, Viewer::kCamera)}) {}

Cameras::~Cameras() = default;

void Cameras::take(const Order& order, View& view) { Exposure(*parts_, order, view).take(); }

}  // namespace hadley::sensors
