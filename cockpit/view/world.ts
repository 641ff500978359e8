import { Group, Scene, Vector3, type WebGLRenderer } from "three";

import type { Link } from "../link/link";
import type { SceneDescription } from "../link/messages";
import type { Cameras } from "./cameras";
import { Ground } from "./ground/ground";
import { SoilPatches, WheelTracks } from "./marks";
import type { Quality } from "./quality";
import { REPEAT_M } from "./regolith";
import { Rocks } from "./rocks";
import { RouteMarks } from "./route";
import { Rover } from "./rover";
import { Sunlight } from "./sunlight";
import { Playhead } from "./timeline";
import { trackOf } from "./track";

// Everything in the picture.
export class World {
  readonly ground: Ground;
  readonly rovers: Rover[];
  private readonly scene = new Scene();
  // Its children are in the map's coordinates, which are too large for a GPU's floats. It is moved so that the rover
  // stays near the scene's origin, and three.js adds the two in double precision.
  private readonly map = new Group();
  private readonly sunlight: Sunlight;
  private readonly rocks: Rocks;
  private readonly route: RouteMarks;
  private readonly tracks: WheelTracks;
  private readonly patches: SoilPatches;
  private readonly playhead = new Playhead();
  private now_s = 0;
  private passed_s = 0;
  private loading = false;
  private loaded = false;
  private failure?: Error;

  constructor(link: Link, { vehicles, bounds_m, track, patches }: SceneDescription, quality: Quality) {
    this.sunlight = new Sunlight(quality);
    this.ground = new Ground(link, bounds_m, quality, this.sunlight);
    this.rocks = new Rocks(link, quality, this.sunlight, this.ground);
    this.route = new RouteMarks(link, this.ground);
    this.rovers = vehicles.map((vehicle, i) => new Rover(vehicle, link, i === 0, this.sunlight));
    this.map.add(this.ground.root, this.rocks.root, this.route.root, ...this.rovers.map(({ root }) => root));
    this.tracks = new WheelTracks(this.ground);
    this.patches = new SoilPatches(patches ?? [], this.ground);
    this.map.add(this.tracks.root, this.patches.root);
    if (track) this.map.remove(this.ground.root).add(trackOf(track, bounds_m, this.sunlight));
    this.scene.add(this.map);
  }

  // Returns whether there is anything to draw yet.
  advance(now_s: number): boolean {
    if (this.failure) throw this.failure;
    this.passed_s = now_s - this.now_s;
    this.now_s = now_s;
    const newest_s = this.rovers[0].poses.newest_s;
    if (newest_s === undefined) return false;
    this.playhead.advance(this.passed_s, newest_s);
    for (const rover of this.rovers) rover.moveTo(this.playhead.time_s);
    if (!this.loading) this.load().catch((error: unknown) => (this.failure = error as Error));
    return this.loaded;
  }

  draw(renderer: WebGLRenderer, cameras: Cameras, aspect: number): void {
    const focus_m = this.rovers[0].root.position;
    const origin_m = focus_m.clone().divideScalar(REPEAT_M).round().multiplyScalar(REPEAT_M);
    this.map.position.copy(origin_m).negate();
    this.map.add(cameras.lens);
    cameras.aim(this.rovers[0], this.ground, aspect, this.passed_s);
    for (const rover of this.rovers) rover.shade(this.ground, origin_m);
    this.tracks.follow(this.rovers);

    renderer.info.reset();
    const ahead = cameras.lens.getWorldDirection(new Vector3());
    this.sunlight.castShadows(renderer, this.scene, focus_m.clone().sub(origin_m), ahead);
    renderer.render(this.scene, cameras.lens);
  }

  private async load(): Promise<void> {
    this.loading = true;
    const focus_m = this.rovers[0].root.position.clone();
    if (await this.ground.follow(focus_m)) for (const mark of [this.route, this.patches]) mark.drape();
    await this.rocks.follow(focus_m);
    this.loaded = true;
    this.loading = false;
  }
}
