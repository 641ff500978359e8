import type { Quadruple } from "../link/messages";

const DISPLAYS = ["all", "driver", "map", "data", "stereo", "sara"] as const;
export const CAMERAS = ["driver", "chase", "orbit"] as const;
const CHANNELS = ["left", "centre", "right", "left-mirror", "centre-mirror"] as const;
type CameraName = (typeof CAMERAS)[number];
type Channel = (typeof CHANNELS)[number];

// What a window's address asks of it.
export interface Layout {
  display: (typeof DISPLAYS)[number];
  camera: CameraName;
  channel?: Channel;
  // Left, up, and across the window.
  yaw_deg?: number;
  pitch_deg?: number;
  fov_deg?: number;
  quality?: "high" | "low";
  marks: boolean;
  sound: boolean;
  // What could not be understood, and was left at its default.
  faults: string[];
}

// How a person has turned and zoomed the camera, from where the layout puts it.
export interface Look {
  camera: CameraName;
  yaw_deg: number;
  pitch_deg: number;
  zoom: number;
}

export const freshLook = (camera: CameraName): Look => ({ camera, yaw_deg: 0, pitch_deg: 0, zoom: 1 });

// One picture in the window.
export interface Pane {
  // Left, bottom, width and height, as shares of the window.
  area: Quadruple;
  // A channel of SARA has its own direction, and leaves out the vehicle: a real cab stands in front of its screen.
  channel?: { yaw_deg: number; fov_deg: number; mirror: boolean; left_m: number };
}

const CHANNEL_ASPECT = Math.tan(Math.PI / 6) / Math.tan(Math.PI / 9);
const MIRROR_ASPECT = 2.6;
// The mirrors' angles and places are assumed.
const SARA: Record<Channel, NonNullable<Pane["channel"]>> = {
  left: { yaw_deg: 60, fov_deg: 60, mirror: false, left_m: 0 },
  centre: { yaw_deg: 0, fov_deg: 60, mirror: false, left_m: 0 },
  right: { yaw_deg: -60, fov_deg: 60, mirror: false, left_m: 0 },
  "left-mirror": { yaw_deg: 166, fov_deg: 30, mirror: true, left_m: 0.6 },
  "centre-mirror": { yaw_deg: 180, fov_deg: 34, mirror: true, left_m: -0.35 },
};

export function layoutOf(search: string): Layout {
  const query = new URLSearchParams(search);
  const faults: string[] = [];
  function choice<Name extends string>(key: string, names: readonly Name[]): Name | undefined {
    const wanted = query.get(key)?.trim().toLowerCase().replace("center", "centre");
    const name = names.find((candidate) => candidate === wanted);
    if (wanted !== undefined && !name) faults.push(`${key} must be one of ${names.join(", ")}`);
    return name;
  }
  function angle(key: string, least: number, most: number): number | undefined {
    const text = (query.get(`${key}_deg`) ?? query.get(key))?.trim().replace(",", ".");
    if (text && Number(text) >= least && Number(text) <= most) return Number(text);
    if (text !== undefined) faults.push(`${key}_deg must be a number from ${least} to ${most}`);
    return undefined;
  }
  const channel = choice("channel", CHANNELS);
  const display = choice("display", DISPLAYS) ?? (channel ? "sara" : "all");
  return {
    display,
    channel,
    camera: choice("camera", CAMERAS) ?? "driver",
    yaw_deg: angle("yaw", -360, 360),
    pitch_deg: angle("pitch", -89, 89),
    fov_deg: angle("fov", 1, 150),
    quality: choice("quality", ["high", "low"]),
    marks: choice("marks", ["on", "off"]) !== "off",
    // Several windows would otherwise each make the same sound.
    sound: (choice("sound", ["on", "off"]) ?? (display === "all" ? "on" : "off")) === "on",
    faults,
  };
}

// `aspect` is the window's width over its height.
export function panesOf({ display, channel }: Layout, aspect: number): Pane[] {
  if (display !== "sara") return [{ area: [0, 0, 1, 1] }];
  // A channel always fills the width, so that windows side by side join.
  if (channel) {
    const height = Math.min(aspect / (SARA[channel].mirror ? MIRROR_ASPECT : CHANNEL_ASPECT), 1);
    return [{ area: [0, (1 - height) / 2, 1, height], channel: SARA[channel] }];
  }
  // The mirrors hang over the panorama, or in its sky if the window is low.
  const height = Math.min(aspect / (3 * CHANNEL_ASPECT), 1);
  const width = Math.min(height * (3 * CHANNEL_ASPECT) / aspect, 1) / 3;
  const [mirrorWidth, mirrorHeight] = [0.5 * width, (0.5 * width * aspect) / MIRROR_ASPECT];
  const bottom = Math.max((1 - height - 1.2 * mirrorHeight) / 2, 0);
  const mirrorBottom = Math.min(bottom + height + 0.2 * mirrorHeight, 1 - 1.1 * mirrorHeight);
  const left = 0.5 - 1.5 * width;
  return CHANNELS.map((name, i) => ({
    channel: SARA[name],
    area: SARA[name].mirror
      ? [left + (i === 3 ? 0.45 : 1.7) * width, mirrorBottom, mirrorWidth, mirrorHeight]
      : [left + i * width, bottom, width, height],
  }));
}
