import type { Rotation } from "../link/messages";
import { clamp } from "./numbers";

export const degrees = (angle_rad: number): number => (angle_rad * 180) / Math.PI;

// Anticlockwise from the map's east.
export const yawOf = ({ x, y, z, w }: Rotation): number => Math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));

// Clockwise from north, from 0 to 360.
export const bearingOf = (yaw_rad: number, north_rad = Math.PI / 2): number =>
  ((degrees(north_rad - yaw_rad) % 360) + 360) % 360;

// As a driver reads them: right side down, nose up, and clockwise from the map's north.
export function attitudeOf(rotation: Rotation): { roll_deg: number; pitch_deg: number; heading_deg: number } {
  const { x, y, z, w } = rotation;
  return {
    roll_deg: degrees(Math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))),
    pitch_deg: degrees(Math.asin(clamp(2 * (z * x - w * y), -1, 1))),
    heading_deg: bearingOf(yawOf(rotation)),
  };
}
