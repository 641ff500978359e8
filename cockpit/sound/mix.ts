// How loud and how high each source is. The Moon has no air, so a rover is heard through its frame and seat: dull and
// low. All of these values are assumed.
import { clamp } from "../common/numbers";

// What is known of the vehicle at one moment.
export interface Moment {
  speed_m_s: number;
  topSpeed_m_s: number;
  // The mean speed of the rims about their hubs.
  rim_m_s: number;
  // Shares of the most that there can be.
  effort: number;
  slip: number;
  grounded: number;
  // Along the ground, as a share of its gravity.
  cornering: number;
  powered: boolean;
}

interface Tone {
  frequency_hz: number;
  gain: number;
}

export interface Mix {
  motor: Tone;
  whine: Tone;
  rolling: Tone;
  scrub: Tone;
  wind: Tone;
}

const IDLE_RPM = 850;
// For each m/s, in each gear.
const GEARS_RPM = [390, 230, 155, 118, 95];
const clamped = (share: number): number => clamp(share, 0, 1);

// Motors in the hubs, on soil.
export function roverMix({ rim_m_s, topSpeed_m_s, effort, slip, grounded, powered }: Moment): Mix {
  const pace = Math.min(rim_m_s / topSpeed_m_s, 1.5);
  const turning = clamped(12 * pace);
  const working = powered ? turning * (0.3 + 0.7 * clamped(effort)) : 0;
  return {
    motor: { frequency_hz: 45 + 190 * pace, gain: 0.11 * working },
    whine: { frequency_hz: 220 + 1300 * pace, gain: 0.016 * working },
    rolling: { frequency_hz: 110 + 260 * pace, gain: 0.9 * grounded * Math.sqrt(pace) },
    scrub: { frequency_hz: 700, gain: 0.22 * grounded * turning * clamped(slip) },
    // The suit's fan.
    wind: { frequency_hz: 420, gain: powered ? 0.035 : 0 },
  };
}

// A four-cylinder engine, which changes up later the harder it works.
export function engineRpm(rim_m_s: number, effort: number): number {
  const highest_rpm = 2600 + 2200 * clamped(effort);
  const gear = GEARS_RPM.find((rpm) => rpm * rim_m_s < highest_rpm) ?? GEARS_RPM[GEARS_RPM.length - 1];
  return Math.max(gear * rim_m_s, IDLE_RPM);
}

// An engine, and tyres on a road.
export function carMix({ speed_m_s, rim_m_s, effort, slip, cornering, grounded, powered }: Moment): Mix {
  const firing_hz = engineRpm(rim_m_s, effort) / 30;
  const running = powered ? 0.35 + 0.65 * clamped(effort) : 0;
  const pace = Math.abs(speed_m_s) / 30;
  const sliding = Math.max(clamped((slip - 0.06) / 0.08), clamped((cornering - 0.55) / 0.3));
  return {
    motor: { frequency_hz: firing_hz, gain: 0.24 * running },
    whine: { frequency_hz: 2.5 * firing_hz, gain: 0.03 * running },
    rolling: { frequency_hz: 200 + 500 * pace, gain: 0.6 * grounded * Math.min(pace, 1.3) },
    scrub: { frequency_hz: 900 + 250 * sliding, gain: 1.5 * grounded * sliding * clamped(10 * pace) },
    wind: { frequency_hz: 500 + 900 * pace, gain: 0.14 * Math.min(pace * pace, 2) },
  };
}

// From 0 to 1, for a change of the specific force from one frame to the next.
export function impactOf(jolt_m_s2: number, gravity_m_s2: number): number {
  const unheard_m_s2 = 0.6 + 0.25 * gravity_m_s2;
  return clamped((jolt_m_s2 - unheard_m_s2) / (4 * unheard_m_s2));
}
