#include "sensors/shading.hpp"

#include <cmath>
#include <cstdint>

#define HWY_DISABLED_TARGETS (HWY_AVX3_DL | HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_TARGET_INCLUDE "sensors/shading.cpp"
#include <hwy/foreach_target.h>
// These two must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hadley::sensors::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<std::int32_t> kInts;
using Ints = hn::Vec<decltype(kInts)>;
using Mask = hn::Mask<decltype(kFloats)>;

// A vector of floats that mixes with plain ones, so that formulas read as they are written.
struct Real {
  HWY_INLINE Real(hn::Vec<decltype(kFloats)> lanes) : lanes(lanes) {}  // NOLINT(*-explicit-*)
  HWY_INLINE Real(float value) : lanes(hn::Set(kFloats, value)) {}     // NOLINT(*-explicit-*)

  hn::Vec<decltype(kFloats)> lanes;
};
HWY_INLINE Real operator+(Real a, Real b) { return hn::Add(a.lanes, b.lanes); }
HWY_INLINE Real operator-(Real a, Real b) { return hn::Sub(a.lanes, b.lanes); }
HWY_INLINE Real operator*(Real a, Real b) { return hn::Mul(a.lanes, b.lanes); }
HWY_INLINE Real operator/(Real a, Real b) { return hn::Div(a.lanes, b.lanes); }
HWY_INLINE Mask operator>(Real a, Real b) { return hn::Gt(a.lanes, b.lanes); }
HWY_INLINE Real sqrt(Real a) { return hn::Sqrt(a.lanes); }
HWY_INLINE Real abs(Real a) { return hn::Abs(a.lanes); }
HWY_INLINE Real floor(Real a) { return hn::Floor(a.lanes); }
HWY_INLINE Real max(Real a, Real b) { return hn::Max(a.lanes, b.lanes); }
HWY_INLINE Real min(Real a, Real b) { return hn::Min(a.lanes, b.lanes); }
HWY_INLINE Real choose(Mask first, Real a, Real b) { return hn::IfThenElse(first, a.lanes, b.lanes); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(kFloats, mask); }
HWY_INLINE Real mix(Real a, Real b, Real share) { return a + share * (b - a); }
HWY_INLINE Real saturate(Real a) { return min(max(a, 0.0F), 1.0F); }
HWY_INLINE Real load(const Samples::Column& column, int first) { return hn::Load(kFloats, &column[first]); }
HWY_INLINE Ints whole(Real a) { return hn::ConvertTo(kInts, a.lanes); }
// These two read a float's exponent, so the first is exact only at powers of 2, and the second takes whole numbers.
HWY_INLINE Real rough_log2(Real a) {
  return Real(hn::ConvertTo(kFloats, hn::BitCast(kInts, a.lanes))) * 0x1p-23F - 127.0F;
}
HWY_INLINE Real exp2(Real a) { return hn::BitCast(kFloats, hn::ShiftLeft<23>(whole(a + 127.0F))); }

struct Vector {
  Real x, y, z;
};
HWY_INLINE Vector spread(const Eigen::Vector3f& a) { return {a.x(), a.y(), a.z()}; }
HWY_INLINE Vector load(const std::array<Samples::Column, 3>& columns, int first) {
  return {load(columns[0], first), load(columns[1], first), load(columns[2], first)};
}
HWY_INLINE Vector operator+(const Vector& a, const Vector& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Vector operator-(const Vector& a, const Vector& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Vector operator*(Real scale, const Vector& a) { return {scale * a.x, scale * a.y, scale * a.z}; }
HWY_INLINE Real dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

#include <hapke.glsl>

constexpr float kPi = core::kPi;

// The grain is laid at two scales. Where one has faded with distance, it comes again this much larger, on the hills.
constexpr std::array kTexels_m{0.0022, 0.0105};
constexpr float kFarLevels = 9, kFarStrength = 0.8F;
// A third, finer still, shows only in samples that are narrower than this.
constexpr double kPowderTexel_m = 0.00053;
constexpr float kPowderTo_m = 0.003F;
// Light still reaches into the grain under a grazing Sun, since it is porous. This adds to the tangent of its height.
constexpr float kPorosity = 0.16F;
// Grains hide their own shadows from an eye that looks along the light: half of them, at this versine of the phase.
constexpr float kHalfHiddenAt = 0.07F, kMostContrast = 0.98F;
// Of what a rough surface sees, the share that is the ground round it, even if it is level. Assumed.
constexpr float kEnclosure = 0.04F;
// The share of the normal albedo that Hapke's law gives back under light from all round, roughly.
constexpr float kDiffuseAlbedo = 0.4F;
// A lens scatters this share of a light's flux, falling with the square of the angle. Assumed.
constexpr float kGlare = 1e-3F, kGlareSolidAngle = 30;

struct Grain {
  Real slope_u, slope_v, albedo, horizon;
};

HWY_INLINE Grain mix(const Grain& a, const Grain& b, Real share) {
  return {mix(a.slope_u, b.slope_u, share), mix(a.slope_v, b.slope_v, share), mix(a.albedo, b.albedo, share),
          mix(a.horizon, b.horizon, share)};
}

HWY_INLINE Grain operator+(const Grain& a, const Grain& b) {
  return {a.slope_u + b.slope_u, a.slope_v + b.slope_v, a.albedo + b.albedo, max(a.horizon, b.horizon)};
}

HWY_INLINE Grain texel_at(const Regolith& regolith, Ints index) {
  const Ints bits = hn::GatherIndex(kInts, reinterpret_cast<const std::int32_t*>(regolith.texels.data()), index);
  const Ints byte = hn::Set(kInts, 255);
  return {hn::ConvertTo(kFloats, hn::And(bits, byte)), hn::ConvertTo(kFloats, hn::And(hn::ShiftRight<8>(bits), byte)),
          hn::ConvertTo(kFloats, hn::And(hn::ShiftRight<16>(bits), byte)),
          hn::ConvertTo(kFloats, hn::And(hn::ShiftRight<24>(bits), byte))};
}

// At a place in the finest texels.
HWY_INLINE Grain level_at(const Regolith& regolith, Real u, Real v, Real level) {
  const Real shrink = exp2(0.0F - level), x = (u + 0.5F) * shrink - 0.5F, y = (v + 0.5F) * shrink - 0.5F;
  const Real column = floor(x), row = floor(y);
  const Ints one = hn::Set(kInts, 1), side = whole(shrink * Regolith::kSide), wrap = hn::Sub(side, one);
  const Ints west = hn::And(whole(column), wrap), east = hn::And(hn::Add(west, one), wrap);
  const Ints south = hn::Mul(side, hn::Add(side, hn::And(whole(row), wrap)));
  const Ints north = hn::Mul(side, hn::Add(side, hn::And(whole(row + 1.0F), wrap)));
  return mix(mix(texel_at(regolith, hn::Add(south, west)), texel_at(regolith, hn::Add(south, east)), x - column),
             mix(texel_at(regolith, hn::Add(north, west)), texel_at(regolith, hn::Add(north, east)), x - column),
             y - row);
}

// The grain lies on the plane of two of the world's axes, u and v: whichever is nearest to the surface's own.
struct Projection {
  HWY_INLINE explicit Projection(const Vector& normal)
      : upright(max(abs(normal.x), abs(normal.y)) > abs(normal.z)),
        facing_x(hn::And(upright, abs(normal.x) > abs(normal.y))) {}

  HWY_INLINE Real u(const Vector& a) const { return choose(facing_x, a.y, a.x); }
  HWY_INLINE Real v(const Vector& a) const { return choose(upright, a.z, a.y); }

  Mask upright, facing_x;
};

class Layer {
 public:
  HWY_INLINE Layer(const Shader& shader, double texel_m)
      : regolith_(*shader.regolith),
        per_m_(static_cast<float>(1 / texel_m)),
        near_anchor_(anchor_in(shader, texel_m)),
        far_anchor_(anchor_in(shader, texel_m * std::exp2(kFarLevels))) {}

  // `blur_m` is the width of a sample there.
  HWY_INLINE Grain at(const Vector& point_m, const Projection& plane, Real blur_m, Real roughness) const {
    const Real coarseness = rough_log2(blur_m * per_m_);
    const Mask far = coarseness > kFarLevels - 1;
    const Real per_m = choose(far, per_m_ * std::exp2(-kFarLevels), per_m_);
    const Real u = plane.u(point_m) * per_m + choose(far, plane.u(spread(far_anchor_)), plane.u(spread(near_anchor_)));
    const Real v = plane.v(point_m) * per_m + choose(far, plane.v(spread(far_anchor_)), plane.v(spread(near_anchor_)));
    const Real level = min(max(choose(far, coarseness - kFarLevels, coarseness), 0.0F), Regolith::kCoarsestLevel - 1);
    // One level gives way to the next over a third of its range, which spares most samples the second.
    const Real nearest = floor(level + 1 / 3.0F), blend = 3.0F * (level - nearest) - 1.0F;
    Grain grain = level_at(regolith_, u, v, nearest);
    if (any(blend > 0.0F)) grain = mix(grain, level_at(regolith_, u, v, nearest + 1.0F), max(blend, 0.0F));

    const Real strength = saturate(0.7F * abs(coarseness - (kFarLevels - 1))) * choose(far, kFarStrength, 1.0F);
    const Real relief = strength * roughness;
    return {relief * (1 / Regolith::kPerSlope) * (grain.slope_u - Regolith::kZero),
            relief * (1 / Regolith::kPerSlope) * (grain.slope_v - Regolith::kZero),
            strength * min(4.0F * roughness, 1.0F) * (1 / Regolith::kPerAlbedo) * (grain.albedo - Regolith::kZero),
            choose(plane.upright, 0.0F, relief * (1 / Regolith::kPerHorizon) * grain.horizon)};
  }

 private:
  static Eigen::Vector3f anchor_in(const Shader& shader, double texel_m) {
    const auto wrapped = [&](double along_m) {
      return static_cast<float>(std::fmod(along_m / texel_m, Regolith::kSide));
    };
    return {wrapped(shader.anchor_m.x()), wrapped(shader.anchor_m.y()), wrapped(shader.anchor_m.z())};
  }

  const Regolith& regolith_;
  float per_m_;
  Eigen::Vector3f near_anchor_, far_anchor_;
};

struct Arrival {
  Vector from;
  Real lux;  // on a surface that faces it
};

HWY_INLINE Arrival arrival_at(const Vector& point_m, const Light& light) {
  if (!light.is_lamp) return {spread(light.direction), light.strength};
  const Vector way_m = spread(light.place_m) - point_m;
  const Real per_m2 = 1.0F / max(dot(way_m, way_m), 0.01F);
  const Vector from = sqrt(per_m2) * way_m;
  const Real along = min(dot(from, spread(light.direction)), 0.0F);
  const Real above = dot(from, spread(light.up)) * (1 / Light::kBeamHalfHeight);
  return {from, -light.strength * per_m2 * along / (1.0F + above * above)};
}

struct Surface {
  Vector point_m, normal, to_eye;
  Real emergence, lambert;
  Projection plane;
  Grain fine, coarse;
};

// How much of a light a layer's facet catches, as a multiple of what the surface would if it were smooth. Light that a
// shadow loses falls on some other facet, so the mean is about 1, and the law of the whole surface holds.
HWY_INLINE Real caught(const Grain& grain, Real along_u, Real along_v, Real rise, bool with_shadows) {
  const Real facing = max(1.0F - (grain.slope_u * along_u + grain.slope_v * along_v) / rise, 0.0F);
  return with_shadows ? facing * saturate(2.6F - 1.5F * grain.horizon / rise) : facing;
}

// In cd/m2, if the albedo were 1.
HWY_INLINE Real reflected(const Surface& surface, const Light& light, bool with_shadows) {
  const auto [from, lux] = arrival_at(surface.point_m, light);
  const Real incidence = saturate(dot(surface.normal, from)), phase = dot(surface.to_eye, from);
  const Vector level = from - incidence * surface.normal;
  const Real per_level = 1.0F / sqrt(max(dot(level, level), 1e-6F));
  const Real along_u = surface.plane.u(level) * per_level, along_v = surface.plane.v(level) * per_level;
  const Real rise = incidence * per_level + kPorosity;
  const Real grain = caught(surface.fine, along_u, along_v, rise, with_shadows) *
                     caught(surface.coarse, along_u, along_v, rise, with_shadows);
  const Real contrast = kMostContrast * (1.0F - phase) / (1.0F + kHalfHiddenAt - phase);
  const Real dust = hapke(incidence, surface.emergence, phase) * mix(1.0F, grain, contrast);
  return lux * (1 / kPi) * mix(dust, incidence * grain, surface.lambert);
}

HWY_INLINE Real reflected(const Surface& surface, const Scattered& scattered) {
  const Vector hills = spread(scattered.from_hills);
  const Real tilt = (surface.fine.slope_u + surface.coarse.slope_u) * surface.plane.u(hills) +
                    (surface.fine.slope_v + surface.coarse.slope_v) * surface.plane.v(hills);
  const Real up = surface.normal.z;
  const Real lux = max(dot(surface.normal, hills) - 0.5F * tilt, 0.0F) +
                   scattered.from_all_round * sqrt(saturate(1.0F - up * up)) +
                   scattered.from_below * (0.5F - 0.5F * up + kEnclosure);
  return lux * (1 / kPi) * mix(kDiffuseAlbedo, 1.0F, surface.lambert);
}

HWY_INLINE Real glare_along(const Vector& direction, const Arrival& at_eye, float radius_rad) {
  const Vector off = direction - at_eye.from;
  const Real square_rad = dot(off, off), disc = radius_rad * radius_rad;
  // The lens's hood shades it from the side.
  const Real hood = max(1.0F - 0.5F * square_rad, 0.0F);
  const Real halo = kGlare / kGlareSolidAngle * hood * hood / (square_rad + disc);
  return at_eye.lux * choose(disc > square_rad, 1.0F / (kPi * disc), halo);
}

}  // namespace

void shade_all(const Shader& shader, Samples& samples) {
  const Layer powder(shader, kPowderTexel_m), fine(shader, kTexels_m[0]), coarse(shader, kTexels_m[1]);
  const Vector eye_m = spread(shader.eye_m);
  for (int first = 0; first < samples.count; first += static_cast<int>(hn::Lanes(kFloats))) {
    const Vector direction = load(samples.direction, first);
    const Real distance_m = load(samples.distance_m, first);
    Real light = 0.0F, veil = 0.0F;
    if (any(distance_m > 0.0F)) {
      const Vector point_m = eye_m + distance_m * direction, normal = load(samples.normal, first);
      const Vector to_eye = -1.0F * direction;
      const Real emergence = max(dot(normal, to_eye), 0.02F), roughness = load(samples.roughness, first);
      // A sample's footprint is longer than it is wide; this is between the two.
      const Real blur_m = max(distance_m, 1e-3F) * shader.spacing_rad * (0.7F / sqrt(sqrt(emergence)));
      const Projection plane(normal);
      const Real lambert = load(samples.lambert, first);
      Surface surface{point_m,
                      normal,
                      to_eye,
                      emergence,
                      lambert,
                      plane,
                      fine.at(point_m, plane, blur_m, roughness),
                      coarse.at(point_m, plane, blur_m, roughness)};
      if (const Real close = saturate(2.0F - blur_m * (2 / kPowderTo_m)); any(close * distance_m > 0.0F)) {
        surface.fine = surface.fine + powder.at(point_m, plane, blur_m, close * roughness);
      }
      light = reflected(surface, shader.scattered);
      for (std::size_t i = 0; i < shader.lights.size(); ++i) {
        const Real share = load(samples.shares[i], first);
        if (any(share > 0.0F)) light = light + share * reflected(surface, shader.lights[i], i == 0);
      }
      light = light * load(samples.albedo, first) * (1.0F + surface.fine.albedo + surface.coarse.albedo);
      light = choose(distance_m > 0.0F, light, 0.0F);
    }
    if (shader.fog_per_m > 0) {
      const Real through = hn::Exp(kFloats, max(-shader.fog_per_m * distance_m, -30.0F).lanes);
      light = through * light;
      veil = shader.fog_cd_m2 * (1.0F - choose(distance_m > 0.0F, through, 0.0F));
    }
    for (const Light& source : shader.lights) {
      if (source.share_at_eye == 0) continue;
      veil = veil + source.share_at_eye * glare_along(direction, arrival_at(eye_m, source), source.radius_rad);
    }
    hn::Store(light.lanes, kFloats, &samples.surface_cd_m2[first]);
    hn::Store(veil.lanes, kFloats, &samples.veil_cd_m2[first]);
  }
}

}  // namespace hadley::sensors::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hadley::sensors {

HWY_EXPORT(shade_all);

void shade(const Shader& shader, Samples& samples) { HWY_DYNAMIC_DISPATCH(shade_all)(shader, samples); }

}  // namespace hadley::sensors
#endif
