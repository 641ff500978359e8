import { clamp } from "../../common/numbers";
import type { Handling } from "../../link/messages";

// The engine brakes when a drive command has not been renewed for this long.
export const LAPSE_S = 0.45;
const STEP_S = 0.02;
// Assumed: how far the wheels turn at full lock, when steering and when crabbing.
const [LOCK_RAD, CRAB_RAD] = [0.5, Math.PI / 3];

export interface Demand {
  speed_m_s: number;
  steer: number;
}

// A demand, and how long after the pictured moment it reaches the rover.
interface Arrival extends Demand {
  after_s: number;
}

// In the frame of the rover as it is pictured.
interface Forecast {
  ahead_m: number;
  left_m: number;
  turn_rad: number;
}

const towards = (value: number, goal: number, most: number): number => clamp(goal, value - most, value + most);

// Where a rover that does not slip will be after `span_s`. It moves as `now`, and obeys `held` until the first arrival.
export function forecast(handling: Handling, now: Demand, held: Demand, arrivals: Arrival[], span_s: number): Forecast {
  let { speed_m_s, steer } = now;
  let [ahead_m, left_m, turn_rad, next] = [0, 0, 0, 0];
  const steps = Math.ceil(span_s / STEP_S);
  const step_s = span_s / steps;
  for (let step = 0; step < steps; ++step) {
    const time_s = (step + 0.5) * step_s;
    while (next < arrivals.length && arrivals[next].after_s <= time_s) ++next;
    const lapsed = next > 0 && time_s - arrivals[next - 1].after_s > LAPSE_S;
    const demand = lapsed ? { speed_m_s: 0, steer } : next > 0 ? arrivals[next - 1] : held;

    const slowing = speed_m_s * (demand.speed_m_s - speed_m_s) < 0;
    const before_m_s = speed_m_s;
    const change_m_s = (slowing ? handling.braking_m_s2 : handling.acceleration_m_s2) * step_s;
    speed_m_s = towards(speed_m_s, demand.speed_m_s, change_m_s);
    steer = towards(steer, demand.steer, (handling.steering_rate_rad_s * step_s) / LOCK_RAD);

    let travel_m = 0.5 * (before_m_s + speed_m_s) * step_s;
    const crabs = handling.steering === "crab";
    const turn = crabs ? 0 : (travel_m * steer) / handling.turning_radius_m;
    if (handling.steering === "turn-in-place") travel_m *= 1 - Math.abs(steer);
    const course_rad = turn_rad + turn / 2 + (crabs ? steer * CRAB_RAD : 0);
    ahead_m += travel_m * Math.cos(course_rad);
    left_m += travel_m * Math.sin(course_rad);
    turn_rad += turn;
  }
  return { ahead_m, left_m, turn_rad };
}
