import HAPKE_GLSL from "./hapke.glsl";

// What every fragment shader of the picture may use. Sunlight sets the uniforms.
export const LIGHT_GLSL = /* glsl */ `
  uniform vec3 toSun, sunGlow, skyGlow, groundGlow, lamp_m, beam;
  uniform vec4 fog;
  uniform sampler2D regolith;
  uniform highp sampler2DShadow shadowMap0, shadowMap1;
  uniform mat4 toShadowMap0, toShadowMap1;
  uniform float shadowTexel0_m, shadowTexel1_m;
  const vec3 DUST = vec3(0.4, 0.376, 0.342);

  // The share of light that passes, and how well the map covers the point.
  vec2 lookUpShadow(highp sampler2DShadow map, mat4 toMap, float texel_m, vec3 point, vec3 lift) {
    vec3 at = 0.5 + 0.5 * (toMap * vec4(point + lift * texel_m, 1.0)).xyz;
    float cover = smoothstep(0.5, 0.45, max(abs(at.x - 0.5), abs(at.y - 0.5)));
    if (cover == 0.0) return vec2(1.0, 0.0);
    at.z = min(at.z, 1.0);
    #ifdef HIGH_QUALITY
      vec3 a = vec3(0.7, 0.3, 0.0) / float(textureSize(map, 0).x), b = vec3(-a.y, a.x, 0.0);
      float light = textureLod(map, at + a, 0.0) + textureLod(map, at - a, 0.0);
      return vec2(0.25 * (light + textureLod(map, at + b, 0.0) + textureLod(map, at - b, 0.0)), cover);
    #else
      return vec2(textureLod(map, at, 0.0), cover);
    #endif
  }

  // A surface that casts shadows itself gives its normal as the lift, so as not to speckle.
  float unshadowed(vec3 point, vec3 lift) {
    vec2 near = lookUpShadow(shadowMap0, toShadowMap0, shadowTexel0_m, point, lift);
    float far = 1.0;
    #ifdef HIGH_QUALITY
      if (near.y < 1.0) {
        vec2 wide = lookUpShadow(shadowMap1, toShadowMap1, shadowTexel1_m, point, lift);
        far = mix(1.0, wide.x, wide.y);
      }
    #endif
    return mix(far, near.x, near.y);
  }

  #define Real float
  ${HAPKE_GLSL}

  // The eye adapts, so level ground across the light looks about as bright under any Sun.
  float adapted(float brightness) { return 0.52 * brightness / hapke(max(toSun.z, 0.0) + 0.07, 0.3, 0.0); }

  float dustReflectance(vec3 normal, vec3 toEye) {
    return adapted(hapke(max(dot(normal, toSun), 0.0), max(dot(normal, toEye), 0.05), dot(toSun, toEye)));
  }

  // Dust throws light back at the Sun: it is dark up-Sun, and has a halo round the shadow of the eye.
  float dustPhase(vec3 toEye) { return 0.62 * hapke(0.5, 0.5, dot(toSun, toEye)) / hapke(0.5, 0.5, 0.0); }

  // A wide, flat beam, aimed so as to light near and far ground more evenly than the inverse square would.
  vec3 headlight(vec3 point, vec3 normal) {
    if (beam == vec3(0.0)) return vec3(0.0);
    vec3 ray = point - lamp_m;
    float range_m = length(ray), reach_m = length(beam);
    float cone = smoothstep(0.62, 0.96, dot(ray, beam) / (range_m * reach_m));
    float incidence = clamp(0.22 - dot(normal, ray) / range_m, 0.0, 1.0);
    return vec3(2.6, 2.5, 2.25) * cone * incidence / (1.0 + range_m * range_m / (reach_m * reach_m));
  }

  float clearness(vec3 point) { return exp(-fog.a * distance(point, cameraPosition)); }
  vec3 fogged(vec3 light, vec3 point) { return mix(fog.rgb, light, clearness(point)); }

  // Like film: deep shadows, and highlights that roll off.
  vec4 develop(vec3 light) {
    vec3 exposed = light * (2.6 * light + 0.42) / (light * (2.5 * light + 0.8) + 0.62);
    return vec4(sqrt(exposed), 1.0);
  }
`;
