// What the engine sends for the instruments alone. docs/recording.md describes it.

export interface Faults {
  failed_motors: Uint8Array;
  locked_wheels: Uint8Array;
  sensors: string[];
}

export interface Picture {
  width: number;
  height: number;
  step: number;
  data: Uint8Array;
}

declare module "../link/messages" {
  interface Topics {
    "/hadley/event": { name: string; source: string; vehicle: number; text: string };
    "/hadley/faults": Faults;
    "/hadley/timeline": { state: string; end_s: number; jumps: number };
    "/stereo/left/image_rect": Picture;
    "/stereo/right/image_rect": Picture;
    "/imu": { linear_acceleration: Point };
  }
}
