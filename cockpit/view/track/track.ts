import { BackSide, BoxGeometry, Group, Mesh, Vector4 } from "three";

import type { Quadruple, TrackDescription } from "../../link/messages";
import type { Sunlight } from "../light/sunlight";
import { roadsideOf, SHOULDER_M } from "./roadside";

// Left of the road there is room to turn.
const APRON_M = 160;

// A box round the eye. The ground is level, so each ray finds its own point on it.
const VERTEX_GLSL = /* glsl */ `
  varying vec3 ray, mapOrigin;

  void main() {
    ray = position;
    mapOrigin = modelMatrix[3].xyz;
    gl_Position = projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0);
  }
`;

const FRAGMENT_GLSL = /* glsl */ `
  uniform float lanes, laneWidth_m;
  uniform vec4 bounds_m;
  varying vec3 ray, mapOrigin;

  float noise(vec2 place) { return texture(regolith, place).a - 0.5; }
  vec3 haze() { return vec3(1.75, 1.6, 1.35) * skyGlow; }

  // The share of a pixel, blur wide, that is within reach of a line.
  float paint(float from, float reach, float blur) {
    return (clamp(from + 0.5 * blur, -reach, reach) - clamp(from - 0.5 * blur, -reach, reach)) / blur;
  }

  vec3 sky(vec3 towards) {
    float height = max(towards.z, 0.0);
    vec3 light = mix(haze(), vec3(0.25, 0.55, 1.25) * skyGlow, 1.0 - exp(-5.0 * height));
    // The layer of cloud is flat, and its far sides are in shade.
    vec2 aloft = 0.035 * towards.xy / (height + 0.08);
    float cloud = noise(aloft) + 0.6 * noise(0.31 * aloft + 0.4), thicker = noise(aloft + 0.004 * toSun.xy);
    vec3 white = 0.9 * haze() + sunGlow * clamp(0.6 - 3.0 * thicker, 0.0, 1.0);
    light = mix(light, white, smoothstep(0.04, 0.24, cloud) * smoothstep(0.01, 0.1, height));
    // Hills and woods on the horizon give the eye something to turn against.
    vec2 bearing = normalize(towards.xy + 1e-6);
    float edge = fwidth(towards.z), ragged = noise(0.25 * bearing);
    float hills = 0.03 + 0.011 * sin(4.0 * bearing.x + 1.0) + 0.009 * sin(7.0 * bearing.y);
    hills += 0.03 * noise(0.02 * bearing);
    light = mix(vec3(0.78, 0.8, 0.72) * skyGlow, light, smoothstep(-edge, edge, towards.z - hills));
    vec3 woods = vec3(0.3, 0.36, 0.22) * (1.0 + ragged) * skyGlow;
    return mix(woods, light, smoothstep(-edge, edge, towards.z - 0.009 - 0.008 * ragged));
  }

  vec3 surface(vec2 place) {
    vec2 blur = fwidth(place) + 1e-4;
    float fine = noise(0.5 * place), broad = noise(0.013 * place), fields = noise(0.0011 * place);
    float lane = place.y / laneWidth_m, line = clamp(floor(lane + 1.0), 0.0, lanes);
    float dash = line == 0.0 || line == lanes ? 1.0 : paint(mod(place.x, 9.0) - 4.5, 1.5, min(blur.x, 9.0));
    float white = dash * paint(place.y - (line - 0.5) * laneWidth_m, 0.075, blur.y);
    // Tyres polish two strips in each lane.
    float worn = 0.09 * cos(12.566 * lane) * smoothstep(0.6, 0.1, blur.y);
    vec3 road = mix(vec3(0.075, 0.076, 0.08) * (1.0 + 0.3 * fine + 0.5 * broad + worn), vec3(0.7), white);
    vec2 slab = mod(place, 6.0) - 3.0;
    float joints = paint(slab.x, 0.025, min(blur.x, 6.0)) + paint(slab.y, 0.025, min(blur.y, 6.0));
    vec3 apron = vec3(0.2, 0.192, 0.175) * (1.0 + 0.3 * fine + 0.7 * broad - 0.6 * min(joints, 1.0));
    vec3 grass = mix(vec3(0.06, 0.13, 0.025), vec3(0.17, 0.18, 0.05), 0.4 + 1.5 * broad + 1.5 * fields);
    grass *= 1.0 + 1.2 * fine;

    float half_m = 0.5 * lanes * laneWidth_m + ${SHOULDER_M}, off_m = place.y - 0.5 * (lanes - 1.0) * laneWidth_m;
    float along = float(place.x > bounds_m.x && place.x < bounds_m.z);
    vec3 beside = mix(grass, apron, along * paint(off_m - ${APRON_M / 2}.0, ${APRON_M / 2}.0, blur.y));
    return mix(beside, road, paint(off_m + 0.04 * fine, half_m, blur.y));
  }

  void main() {
    vec3 towards = normalize(ray);
    float range_m = (cameraPosition.z - mapOrigin.z) / max(-towards.z, 1e-4);
    vec3 point = cameraPosition + range_m * towards, up = vec3(0.0, 0.0, 1.0);
    vec3 light = surface(point.xy - mapOrigin.xy);
    light *= 1.9 * toSun.z * sunGlow * unshadowed(point, vec3(0.0)) + 0.75 * skyGlow + 2.0 * headlight(point, up);
    light = mix(light, 0.45 * haze(), 0.6 * (1.0 - exp(-range_m / 2500.0)));
    // Fog lies low, so the sky shows through it overhead.
    vec3 above = mix(fog.rgb, sky(towards), exp(-fog.a * 150.0 / max(towards.z, 0.03)));
    gl_FragColor = develop(towards.z < 0.0 ? fogged(light, point) : above);
  }
`;

// A test track on the Earth: a road with its cones and surroundings, under a sky. It stands in for the lunar ground.
export function trackOf(track: TrackDescription, bounds_m: Quadruple, sunlight: Sunlight, fine: boolean): Group {
  const material = sunlight.material(VERTEX_GLSL, FRAGMENT_GLSL, {
    lanes: { value: track.lanes },
    laneWidth_m: { value: track.lane_width_m },
    bounds_m: { value: new Vector4(...bounds_m) },
  });
  Object.assign(material, { side: BackSide, depthWrite: false });
  const backdrop = new Mesh(new BoxGeometry(2, 2, 2), material);
  Object.assign(backdrop, { frustumCulled: false, renderOrder: -1 });
  return new Group().add(backdrop, ...roadsideOf(track, bounds_m, sunlight, fine));
}
