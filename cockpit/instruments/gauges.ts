import { byId, setAttributes, show } from "../common/dom";
import { clamp } from "../common/numbers";
import { clockText, distanceText, driverText, fixed } from "../common/text";
import type { Instrument } from "./instrument";

const DIAL_SWEEP_DEG = 240;
const LOW_BATTERY_SHARE = 0.15;

export const speedometer: Instrument = ({ vehicles: [{ max_speed_m_s }] }) => {
  const shareOf = (speed_m_s: number): number => Math.min(Math.abs(speed_m_s) / max_speed_m_s, 1);
  return ({ odometry, vehicle }) => {
    if (!odometry || !vehicle) return;
    const speed_m_s = odometry.twist.twist.linear.x;
    show("speed", fixed(speed_m_s, 1));
    show("speed-km-h", `${fixed(Math.abs(speed_m_s) * 3.6, 1)} km/h`);
    setAttributes(byId("speed-arc"), { "stroke-dasharray": `${(100 * shareOf(speed_m_s)).toFixed(0)} 200` });
    const demand_deg = DIAL_SWEEP_DEG * (shareOf(vehicle.demanded_speed_m_s) - 0.5);
    setAttributes(byId("speed-demand"), { transform: `rotate(${demand_deg.toFixed(0)})` });
    setAttributes(byId("steer"), { cx: -26 * clamp(vehicle.demanded_steer, -1, 1) });
  };
};

export const supplies: Instrument =
  () =>
  ({ vehicle }) => {
    if (!vehicle) return;
    show("driven", distanceText(vehicle.distance_m));
    show("power", `${fixed(vehicle.power_w)} W`);
    show("battery", `${fixed(100 * vehicle.battery_share, 1)} %`);
    byId("battery").classList.toggle("caution", vehicle.battery_share < LOW_BATTERY_SHARE);
    setAttributes(byId("battery-bar"), { width: 100 * clamp(vehicle.battery_share, 0, 1) });
  };

export const status: Instrument = ({ title, vehicles: [{ model }], gravity_m_s2 }) => {
  document.title = `${title} · Hadley`;
  show("title", `${title} · ${model} · ${fixed(gravity_m_s2, 2)} m/s²`);
  return ({ vehicle, clock, time_s, summary, console: switches }) => {
    if (!vehicle || !clock) return;
    show("driver", driverText(vehicle.mode));
    setAttributes(byId("driver"), { "data-mode": vehicle.mode });
    const hint = vehicle.mode === "human" ? "P for the autopilot" : "Press an arrow key to take over";
    show("driver-hint", summary ? "" : hint);
    show("delay", switches?.delay_s ? `Delay ${fixed(switches.delay_s, 1)} s each way` : "");
    show("time", clockText(time_s));
    show("tick", `${fixed(clock.longest_tick_us)} µs`);
    show("overruns", String(clock.overruns));
  };
};
