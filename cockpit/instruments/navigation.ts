import { Euler, MathUtils, Quaternion } from "three";

import type { Link } from "../link/link";
import type { Odometry } from "../link/messages";
import type { SafeReturn } from "../map/messages";
import { addSvg, byId, distanceText, fixed, setAttributes, show } from "./dom";
import type { Instrument } from "./instrument";

const TAPE_PX_A_DEGREE = 3;
const TAPE_HALF_DEG = 62;
const HORIZON_PX_A_DEGREE = 1.3;
const STEEP_DEG = 25;

// As a driver reads them: right side down, nose up, and clockwise from the map's north.
function attitudeOf({ pose }: Odometry): { roll_deg: number; pitch_deg: number; heading_deg: number } {
  const { x, y, z, w } = pose.pose.orientation;
  const angles = new Euler().setFromQuaternion(new Quaternion(x, y, z, w), "ZYX");
  return {
    roll_deg: MathUtils.radToDeg(angles.x),
    pitch_deg: -MathUtils.radToDeg(angles.y),
    heading_deg: MathUtils.euclideanModulo(90 - MathUtils.radToDeg(angles.z), 360),
  };
}

export const compass: Instrument = () => {
  const tape = byId("tape");
  for (let deg = -90; deg <= 450; deg += 5) {
    const x = deg * TAPE_PX_A_DEGREE;
    const bearing_deg = MathUtils.euclideanModulo(deg, 360);
    addSvg(tape, "line", { x1: x, x2: x, y1: deg % 30 === 0 ? 20 : 24, y2: 29 });
    if (deg % 90 === 0) addSvg(tape, "text", { x, y: 15, class: "cardinal" }, "NESW"[bearing_deg / 90]);
    else if (deg % 30 === 0) addSvg(tape, "text", { x, y: 15 }, String(bearing_deg));
  }

  return ({ odometry, route }) => {
    if (!odometry) return;
    const { heading_deg } = attitudeOf(odometry);
    setAttributes(tape, { transform: `translate(${(-heading_deg * TAPE_PX_A_DEGREE).toFixed(1)})` });
    show("heading", `${String(Math.round(heading_deg) % 360).padStart(3, "0")}°`);

    const hasGoal = route !== undefined && route.x_m.length > 0;
    setAttributes(byId("goal-mark"), { visibility: hasGoal ? "visible" : "hidden" });
    if (!hasGoal) {
      show("goal-distance", "none");
      return;
    }
    const east_m = route.goal_m[0] - odometry.pose.pose.position.x;
    const north_m = route.goal_m[1] - odometry.pose.pose.position.y;
    const bearing_deg = MathUtils.radToDeg(Math.atan2(east_m, north_m));
    const off_deg = MathUtils.euclideanModulo(bearing_deg - heading_deg + 180, 360) - 180;
    const x = MathUtils.clamp(off_deg, -TAPE_HALF_DEG, TAPE_HALF_DEG) * TAPE_PX_A_DEGREE;
    setAttributes(byId("goal-mark"), { transform: `translate(${x.toFixed(1)})` });
    show("goal-distance", distanceText(Math.hypot(east_m, north_m)));
  };
};

// The range home, along the safe way where there is one. It is marked when the battery may not last.
export function homeward(link: Link): Instrument {
  let way: SafeReturn | undefined;
  link.subscribe("/hadley/safe_return", (message) => (way = message));
  return ({ vehicles: [{ start_m = [0, 0] }] }) =>
    ({ odometry }) => {
      if (!odometry) return;
      const { x, y } = odometry.pose.pose.position;
      show("home", distanceText(way?.length_m ?? Math.hypot(x - start_m[0], y - start_m[1])));
      byId("home").classList.toggle("caution", way?.warning ?? false);
      byId("home").title = way ? `It takes ${fixed(way.energy_wh)} Wh, of ${fixed(way.battery_wh)} Wh left` : "";
    };
}

export const horizon: Instrument =
  () =>
  ({ odometry, vehicle }) => {
    if (!odometry || !vehicle) return;
    const { roll_deg, pitch_deg } = attitudeOf(odometry);
    const drop = (pitch_deg * HORIZON_PX_A_DEGREE).toFixed(1);
    setAttributes(byId("horizon"), { transform: `rotate(${(-roll_deg).toFixed(1)}) translate(0 ${drop})` });
    for (const [id, angle_deg] of Object.entries({ pitch: pitch_deg, roll: roll_deg })) {
      show(id, `${fixed(angle_deg, 1)}°`);
      byId(id).classList.toggle("caution", Math.abs(angle_deg) > STEEP_DEG);
    }
    show("levelling", vehicle.levelling ? "on" : "off");
    show("levelling-gain", fixed(vehicle.levelling_gain, 2));
  };
