export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

// A reading from -1 to 1 that is 0 within the dead zone, and still reaches both ends.
export function pastDeadZone(dead_zone: number, reading = 0): number {
  return Math.abs(reading) <= dead_zone ? 0 : (reading - Math.sign(reading) * dead_zone) / (1 - dead_zone);
}
