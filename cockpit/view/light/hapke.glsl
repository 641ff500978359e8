// Hapke's law (1981) for the Moon's dust, without large-scale roughness, which the terrain itself has. The cockpit
// compiles this as GLSL and the cameras as C++, so it keeps to what both understand. A Real is a float, or a vector of
// them. The constants are assumed, in the range of published fits for the maria.
const float kScatteringAlbedo = 0.25f, kBackscatter = 0.28f, kSurge = 1.0f, kSurgeWidth = 0.06f;
// The root of 1 - kScatteringAlbedo, and what the law gives square on to both the light and the eye.
const float kAlbedoFactor = 0.8660254f, kSquareOn = 2.5720f;

// The brightness as a multiple of that of a Lambert surface of the same albedo that faces the light: about 1 when the
// light is behind the eye. The arguments are cosines, and `emergence` is over 0.
Real hapke(Real incidence, Real emergence, Real phase) {
  Real lobe = 1.0f + kBackscatter * kBackscatter - 2.0f * kBackscatter * phase;
  Real single = (1.0f - kBackscatter * kBackscatter) / (lobe * sqrt(lobe));
  Real half_phase_tangent = sqrt(max(1.0f - phase, 0.0f) / max(1.0f + phase, 1e-6f));
  Real surge = kSurge * kSurgeWidth / (kSurgeWidth + half_phase_tangent);
  Real multiple = (1.0f + 2.0f * incidence) * (1.0f + 2.0f * emergence) /
                  ((1.0f + 2.0f * kAlbedoFactor * incidence) * (1.0f + 2.0f * kAlbedoFactor * emergence));
  return incidence / (kSquareOn * (incidence + emergence)) * ((1.0f + surge) * single + multiple - 1.0f);
}
