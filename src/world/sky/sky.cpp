#include "sky/sky.hpp"

#include <array>

#include <erfa.h>
#include <erfam.h>

namespace hadley::sky {
namespace {

constexpr double kJ2000Utc_s = 946'728'000;
constexpr double kTerrestrialAheadOfAtomic_s = 32.184;
constexpr double kSunRadius_m = 695'700'000, kEarthRadius_m = 6'371'000;
constexpr double kIrradianceAtOneAu_w_m2 = 1361;

// Days of terrestrial time since J2000.
double days_at(double utc_s) {
  const double days = (utc_s - kJ2000Utc_s) / ERFA_DAYSEC;
  int year = 0, month = 0, day = 0;
  double share = 0, leap_s = 0;
  eraJd2cal(ERFA_DJ00, days, &year, &month, &day, &share);
  eraDat(year, month, day, share, &leap_s);
  return days + (leap_s + kTerrestrialAheadOfAtomic_s) / ERFA_DAYSEC;
}

// From the celestial frame to the Moon's mean-Earth frame (M), which LRO's maps use. ERFA has no lunar orientation, so
// this is the series of the IAU's working group on cartographic coordinates (2009), in degrees.
Mat3 to_moon_frame(double days) {
  struct Term {
    double phase, per_day, right_ascension, declination, meridian;
  };
  constexpr std::array<Term, 13> kTerms{{{125.045, -0.0529921, -3.8787, 1.5419, 3.5610},
                                         {250.089, -0.1059842, -0.1204, 0.0239, 0.1208},
                                         {260.008, 13.0120009, 0.0700, -0.0278, -0.0642},
                                         {176.625, 13.3407154, -0.0172, 0.0068, 0.0158},
                                         {357.529, 0.9856003, 0, 0, 0.0252},
                                         {311.589, 26.4057084, 0.0072, -0.0029, -0.0066},
                                         {134.963, 13.0649930, 0, 0.0009, -0.0047},
                                         {276.617, 0.3287146, 0, 0, -0.0046},
                                         {34.226, 1.7484877, 0, 0, 0.0028},
                                         {15.134, -0.1589763, -0.0052, 0.0008, 0.0052},
                                         {119.743, 0.0036096, 0, 0, 0.0040},
                                         {239.961, 0.1643573, 0, 0, 0.0019},
                                         {25.053, 12.9590088, 0.0043, -0.0009, -0.0044}}};
  double right_ascension = 269.9949 + 0.0031 * days / ERFA_DJC;
  double declination = 66.5392 + 0.0130 * days / ERFA_DJC;
  double meridian = 38.3213 + 13.17635815 * days - 1.4e-12 * days * days;
  for (const Term& term : kTerms) {
    const double angle_rad = core::radians(term.phase + term.per_day * days);
    right_ascension += term.right_ascension * std::sin(angle_rad);
    declination += term.declination * std::cos(angle_rad);
    meridian += term.meridian * std::sin(angle_rad);
  }
  const Mat3 equator = core::rotation_of({core::radians(90 - declination), 0, core::radians(90 + right_ascension)});
  return (equator * core::rotation_of({0, 0, core::radians(meridian)})).transpose();
}

Vec3 earth_from_moon_m(double days) {
  double moon_au[2][3];
  eraMoon98(ERFA_DJ00, days, moon_au);
  return -ERFA_DAU * Vec3(moon_au[0]);
}

// As it appears: where it was when its light left. The planets' series is good to 0.002 degrees, and far quicker than
// the Earth's own.
Vec3 sun_from_moon_m(double days) {
  constexpr int kEarthAndMoon = 3;
  constexpr double kEarthsShareOfMass = 0.98785;
  double barycentre_au[2][3];
  eraPlan94(ERFA_DJ00, days, kEarthAndMoon, barycentre_au);
  const Vec3 place_au(barycentre_au[0]), au_per_day(barycentre_au[1]);
  return kEarthsShareOfMass * earth_from_moon_m(days) - ERFA_DAU * (place_au - au_per_day * place_au.norm() / ERFA_DC);
}

}  // namespace

void declare(core::Keys& keys, Settings& settings) {
  keys.numbers("site_lat_lon_deg", settings.site_lat_lon_deg, {-360, 360},
               "Where on the Moon, north and east, for the sky. By default the DEM's centre, or else Apollo 15's site");
  keys.numbers("sun_azimuth_elevation_deg", settings.sun_azimuth_elevation_deg, {-360, 360},
               "Holds the Sun there, whatever the date. Azimuth is clockwise from true north");
  keys.require(!settings.site_lat_lon_deg || std::abs(settings.site_lat_lon_deg->x()) <= 90, "site_lat_lon_deg",
               "has a latitude past a pole; give the latitude first, from -90 to 90");
  keys.require(!settings.sun_azimuth_elevation_deg || std::abs(settings.sun_azimuth_elevation_deg->y()) <= 90,
               "sun_azimuth_elevation_deg", "has an elevation past the zenith; give it second, from -90 to 90");
}

double irradiance_w_m2(const Disc& sun) noexcept {
  return kIrradianceAtOneAu_w_m2 * core::square(ERFA_DAU / sun.distance_m);
}

Sky::Sky(const Settings& settings, const terrain::Placement& placement, std::int64_t start_utc_s)
    : north_rad_(placement.north_rad), start_utc_s_(static_cast<double>(start_utc_s)) {
  const bool on_moon = core::is_same_planet(placement.radius_m, core::kMoonRadius_m);
  if (on_moon && placement.centre_lat_lon_deg) site_lat_lon_deg_ = *placement.centre_lat_lon_deg;
  if (settings.site_lat_lon_deg) site_lat_lon_deg_ = *settings.site_lat_lon_deg;
  if (const auto& sun_deg = settings.sun_azimuth_elevation_deg) {
    held_sun_ = held_sun(core::radians(sun_deg->x()), core::radians(sun_deg->y()));
  }
}

Disc Sky::held_sun(double azimuth_rad, double elevation_rad) const noexcept {
  return {core::rotation_of({0, -elevation_rad, north_rad_ - azimuth_rad}).col(0), kSunRadius_m / ERFA_DAU, ERFA_DAU};
}

Disc Sky::seen_from_site(const Vec3& place_M_m, double radius_m) const noexcept {
  const Vec3 local_m =
      terrain::up_east_north(site_lat_lon_deg_).transpose() * place_M_m - core::kMoonRadius_m * Vec3::UnitX();
  const double distance_m = local_m.norm();
  return {
      core::rotation_of({0, 0, north_rad_ - core::kPi / 2}) * Vec3(local_m.y(), local_m.z(), local_m.x()) / distance_m,
      std::asin(radius_m / distance_m), distance_m};
}

Disc Sky::sun(double time_s) const noexcept {
  if (held_sun_) return *held_sun_;
  const double days = days_at(start_utc_s_ + time_s);
  return seen_from_site(to_moon_frame(days) * sun_from_moon_m(days), kSunRadius_m);
}

Disc Sky::sun(double time_s, const messages::Conditions& conditions) const noexcept {
  return conditions.sun_set ? held_sun(conditions.sun_azimuth_rad, conditions.sun_elevation_rad) : sun(time_s);
}

Disc Sky::earth(double time_s) const noexcept {
  const double days = days_at(start_utc_s_ + time_s);
  return seen_from_site(to_moon_frame(days) * earth_from_moon_m(days), kEarthRadius_m);
}

std::vector<Disc> Sky::track(Body body, double start_s, double step_s, std::size_t steps) const {
  std::vector<Disc> discs(steps);
  for (std::size_t step = 0; step < steps; ++step) {
    const double time_s = start_s + step_s * static_cast<double>(step);
    discs[step] = body == Body::kSun ? sun(time_s) : earth(time_s);
  }
  return discs;
}

Vec2 Sky::azimuth_elevation_deg(const Vec3& direction) const {
  const double from_south_rad = core::wrap_angle(north_rad_ - std::atan2(direction.y(), direction.x()) - core::kPi);
  return {180 + core::degrees(from_south_rad), core::degrees(std::asin(core::clamp_size(direction.z(), 1)))};
}

}  // namespace hadley::sky
