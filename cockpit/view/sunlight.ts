import {
  DepthTexture,
  DoubleSide,
  type IUniform,
  LessEqualCompare,
  LinearFilter,
  Matrix4,
  MeshBasicMaterial,
  OrthographicCamera,
  RedFormat,
  type Scene,
  ShaderMaterial,
  Vector3,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";

import type { Quality } from "./quality";
import { regolithTexture } from "./regolith";
import { TO_SUN } from "./sun";

// The layer of what the shadow maps see: rocks and rovers. The ground's own shadows are in its textures.
export const CASTS_SHADOW = 1;

const LIGHT_GLSL = /* glsl */ `
  uniform vec3 toSun;
  uniform sampler2D regolith;
  uniform highp sampler2DShadow shadowMap0, shadowMap1;
  uniform mat4 toShadowMap0, toShadowMap1;
  uniform float shadowTexel0_m, shadowTexel1_m;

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

  // Lommel-Seeliger with some Lambert. Dust throws light back at the Sun, so it is brightest down-Sun.
  float dustReflectance(vec3 normal, vec3 toEye) {
    float incidence = max(dot(normal, toSun), 0.0), emergence = max(dot(normal, toEye), 0.0);
    float facing = 0.5 + 0.5 * dot(toSun, toEye);
    float phase = 0.62 + 0.6 * facing * facing + 0.3 * smoothstep(0.96, 1.0, facing);
    // The eye adapts, so level ground looks about as bright under any Sun.
    float exposure = 0.31 / (toSun.z + 0.1);
    return exposure * phase * (0.3 * incidence / (incidence + emergence + 0.12) + 2.3 * incidence);
  }

  // Like film: deep shadows, and highlights that roll off.
  vec4 develop(vec3 light) {
    vec3 exposed = light * (2.2 * light + 0.6) / (light * (2.1 * light + 0.9) + 0.62);
    return vec4(sqrt(exposed), 1.0);
  }
`;

class ShadowMap {
  readonly target: WebGLRenderTarget;
  readonly camera: OrthographicCamera;
  readonly toMap = new Matrix4();
  readonly texel_m: number;

  constructor(
    private readonly reach_m: number,
    private readonly texels: number,
  ) {
    const depthTexture = new DepthTexture(texels, texels);
    depthTexture.compareFunction = LessEqualCompare;
    depthTexture.minFilter = depthTexture.magFilter = LinearFilter;
    this.target = new WebGLRenderTarget(texels, texels, { depthTexture, format: RedFormat });
    this.texel_m = (2 * reach_m) / texels;
    // From a low Sun the ground is a narrow strip, and needs less height than width.
    const height_m = reach_m * Math.min(1, TO_SUN.z + 0.3);
    this.camera = new OrthographicCamera(-reach_m, reach_m, height_m, -height_m, -3 * reach_m, 3 * reach_m);
    this.camera.up.set(0, 0, 1);
    this.camera.lookAt(TO_SUN.clone().negate());
    this.camera.layers.set(CASTS_SHADOW);
  }

  // It moves by whole texels, or the edges of shadows would crawl.
  aim(focus_m: Vector3, ahead: Vector3): void {
    const { position, quaternion } = this.camera;
    position.set(ahead.x, ahead.y, 0).multiplyScalar(0.4 * this.reach_m).add(focus_m);
    position.applyQuaternion(quaternion.clone().invert());
    position.multiplyScalar(this.texels / (2 * this.reach_m)).round().multiplyScalar(this.texel_m);
    position.applyQuaternion(quaternion);
    this.camera.updateMatrixWorld();
    this.toMap.multiplyMatrices(this.camera.projectionMatrix, this.camera.matrixWorldInverse);
  }
}

// The one light, its shadow maps, and the materials that it lights.
export class Sunlight {
  private readonly maps: ShadowMap[];
  private readonly uniforms: Record<string, IUniform>;
  private readonly depthOnly = new MeshBasicMaterial({ colorWrite: false, side: DoubleSide });

  constructor(private readonly quality: Quality) {
    this.maps = quality.shadowMaps.map(({ reach_m, texels }) => new ShadowMap(reach_m, texels));
    this.uniforms = { toSun: { value: TO_SUN }, regolith: { value: regolithTexture(quality) } };
    this.maps.forEach(({ target, toMap, texel_m }, i) => {
      this.uniforms[`shadowMap${i}`] = { value: target.depthTexture };
      this.uniforms[`toShadowMap${i}`] = { value: toMap };
      this.uniforms[`shadowTexel${i}_m`] = { value: texel_m };
    });
  }

  // The fragment shader may use all that LIGHT_GLSL defines.
  material(vertexShader: string, fragmentShader: string, uniforms: Record<string, IUniform>): ShaderMaterial {
    return new ShaderMaterial({
      defines: { HIGH_QUALITY: this.quality.name === "high" && "" },
      uniforms: { ...this.uniforms, ...uniforms },
      vertexShader,
      fragmentShader: LIGHT_GLSL + fragmentShader,
    });
  }

  castShadows(renderer: WebGLRenderer, scene: Scene, focus_m: Vector3, ahead: Vector3): void {
    scene.overrideMaterial = this.depthOnly;
    for (const map of this.maps) {
      map.aim(focus_m, ahead);
      renderer.setRenderTarget(map.target);
      renderer.render(scene, map.camera);
    }
    renderer.setRenderTarget(null);
    scene.overrideMaterial = null;
  }
}
