import {
  BackSide,
  BoxGeometry,
  type BufferGeometry,
  Color,
  CylinderGeometry,
  Float32BufferAttribute,
  Group,
  Mesh,
  Vector4,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

import type { Quadruple, TrackDescription } from "../link/messages";
import { solidMaterial } from "./solid";
import { CASTS_SHADOW, type Sunlight } from "./sunlight";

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
  const vec3 HAZE = vec3(0.72, 0.84, 1.0);

  // The share of a pixel, blur wide, that is within reach of a line.
  float paint(float from, float reach, float blur) {
    return (clamp(from + 0.5 * blur, -reach, reach) - clamp(from - 0.5 * blur, -reach, reach)) / blur;
  }

  vec3 sky(vec3 towards) {
    vec3 light = mix(HAZE, vec3(0.1, 0.27, 0.9), sqrt(max(towards.z, 0.0)));
    light += vec3(9.0, 8.0, 6.0) * smoothstep(0.9992, 0.9998, dot(towards, toSun));
    // Hills on the horizon give the eye something to turn against.
    float bearing = atan(towards.y, towards.x);
    float ridge = 0.016 + 0.008 * sin(5.0 * bearing) + 0.005 * sin(13.0 * bearing + 1.0) + 0.002 * sin(37.0 * bearing);
    return mix(vec3(0.2, 0.33, 0.36), light, smoothstep(-0.001, 0.001, towards.z - ridge));
  }

  void main() {
    vec3 towards = normalize(ray);
    float range_m = (cameraPosition.z - mapOrigin.z) / max(-towards.z, 1e-4);
    vec3 point = cameraPosition + range_m * towards;
    vec2 place = point.xy - mapOrigin.xy, blur = fwidth(place) + 1e-4;

    float grain = texture(regolith, 0.4 * place).a + texture(regolith, 0.013 * place).a - 1.0;
    float line = clamp(floor(place.y / laneWidth_m + 1.0), 0.0, lanes);
    float dash = line == 0.0 || line == lanes ? 1.0 : paint(mod(place.x, 9.0) - 4.5, 1.5, min(blur.x, 9.0));
    float white = dash * paint(place.y - (line - 0.5) * laneWidth_m, 0.075, blur.y);
    bool paved = all(greaterThan(place, bounds_m.xy)) && all(lessThan(place, bounds_m.zw));
    vec3 light = paved ? mix(vec3(0.105, 0.107, 0.115) * (1.0 + 0.7 * grain), vec3(1.1), white) : vec3(0.1, 0.22, 0.05);
    light *= mix(vec3(0.42, 0.46, 0.58), vec3(1.0), unshadowed(point, vec3(0.0)));
    light = mix(light, 0.5 * HAZE, 0.6 * (1.0 - exp(-range_m / 2500.0)));
    gl_FragColor = develop(towards.z < 0.0 ? light : sky(towards));
  }
`;

function band(low_m: number, high_m: number, colour: string): BufferGeometry {
  const radius_m = (height_m: number): number => 0.15 - 0.25 * height_m;
  const geometry = new CylinderGeometry(radius_m(high_m), radius_m(low_m), high_m - low_m, 10);
  geometry.rotateX(Math.PI / 2).translate(0, 0, (low_m + high_m) / 2);
  const parts = new Color(colour).multiplyScalar(2).toArray();
  const colours = Array.from({ length: 3 * geometry.getAttribute("position").count }, (_, i) => parts[i % 3]);
  return geometry.setAttribute("colour", new Float32BufferAttribute(colours, 3));
}

// A test track on the Earth: asphalt, lane lines, cones and the sky. It stands in for the lunar ground.
export function trackOf(track: TrackDescription, bounds_m: Quadruple, sunlight: Sunlight): Group {
  const material = sunlight.material(VERTEX_GLSL, FRAGMENT_GLSL, {
    lanes: { value: track.lanes },
    laneWidth_m: { value: track.lane_width_m },
    bounds_m: { value: new Vector4(...bounds_m) },
  });
  Object.assign(material, { side: BackSide, depthWrite: false });
  const backdrop = new Mesh(new BoxGeometry(2, 2, 2), material);
  Object.assign(backdrop, { frustumCulled: false, renderOrder: -1 });
  const root = new Group().add(backdrop);
  if (track.cones_m.length === 0) return root;

  const cone = mergeGeometries([band(0, 0.22, "#ff5a0a"), band(0.22, 0.34, "#ffffff"), band(0.34, 0.5, "#ff5a0a")]);
  const all = mergeGeometries(track.cones_m.map(([x_m, y_m]) => cone.clone().translate(x_m, y_m, 0)));
  const cones = new Mesh(all, solidMaterial(sunlight, { shadowTop_m: { value: -1 } }));
  cones.layers.enable(CASTS_SHADOW);
  return root.add(cones);
}
