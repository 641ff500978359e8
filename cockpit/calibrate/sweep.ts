import { clamp, pastDeadZone } from "../common/numbers";
import type { Axis } from "../devices/messages";

const LEAST_TRAVEL = 0.1;

// Which axis a person has moved, and between which readings. `readings` holds every axis at each moment. A two-way
// axis was moved first towards `full`. Rest is read last, since a pedal may read 0 until it has been moved.
export function axisFrom(readings: number[][], twoWay: boolean): Axis | string {
  const tracks = (readings.at(-1) ?? []).map((_, axis) => readings.map((axes) => axes[axis]));
  const travels = tracks.map((track) => Math.max(...track) - Math.min(...track));
  const travel = Math.max(...travels, 0);
  if (travel < LEAST_TRAVEL) return "Nothing moved.";
  const axis = travels.indexOf(travel);
  const track = tracks[axis];
  const [low, high, rest] = [Math.min(...track), Math.max(...track), track[track.length - 1]];
  const nearer = Math.min(rest - low, high - rest);

  if (twoWay) {
    if (nearer < travel / 4) return "It must go both ways, and end at the centre.";
    // It may have started anywhere, so what counts is which end it reached first.
    const lowFirst = track.find((reading) => Math.min(reading - low, high - reading) < travel / 10) ?? low;
    const [full, opposite] = lowFirst < rest ? [low, high] : [high, low];
    return { axis, rest, full, opposite, dead_zone: 0.03 };
  }
  if (nearer > travel / 4) return "Let it go before you finish.";
  // A pedal that was still held at the end would rest at full throttle.
  if (track[0] !== 0 && Math.abs(track[0] - rest) > travel / 4) return "Start and finish with it let go.";
  const full = rest - low > high - rest ? low : high;
  if (track[0] === 0 && Math.abs(full) < LEAST_TRAVEL) return "Press it fully and let it go, once more.";
  return { axis, rest, full, dead_zone: 0.05 };
}

// As the engine understands a reading: 0 at rest, 1 at `full` and -1 at `opposite`.
export function shareOf({ rest, full, opposite, dead_zone }: Axis, reading: number): number {
  let travelled = (reading - rest) / (full - rest);
  if (travelled < 0) travelled = opposite === undefined ? 0 : (rest - reading) / (opposite - rest);
  return clamp(pastDeadZone(dead_zone, travelled), -1, 1);
}
