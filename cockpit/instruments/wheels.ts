import { addSvg, byId, setAttributes, setText } from "../common/dom";
import { fixed } from "../common/text";
import type { VehicleDescription } from "../link/messages";
import { restingPositions } from "../view/vehicle/skeleton";
import type { Instrument } from "./instrument";

const HEIGHT_PX = 100;
const HIGH_SLIP = 0.3;

// Each wheel's side, 1 for the right, and its row from the front.
function placesOf(vehicle: VehicleDescription): { side: number; row: number }[] {
  const positions = restingPositions(vehicle);
  const wheels = vehicle.wheels.map((name) => {
    const { x, y } = positions[vehicle.links.findIndex((link) => link.name === name)];
    return { x, side: y > 0 ? -1 : 1 };
  });
  const frontFirst = [...wheels].sort((a, b) => b.x - a.x);
  return wheels.map((wheel) => ({
    side: wheel.side,
    row: frontFirst.filter(({ side }) => side === wheel.side).indexOf(wheel),
  }));
}

// The rover from above. A tyre fills as it slips, and is dashed while it carries no load.
export const wheels: Instrument = ({ vehicles: [description] }) => {
  const plan = byId("wheel-plan");
  const places = placesOf(description);
  const pitch = HEIGHT_PX / Math.max(...places.map(({ row }) => row + 1), 2);
  const length = 0.74 * pitch;
  const parts = places.map(({ side, row }, i) => {
    const wheel = addSvg(plan, "g", { class: "wheel", transform: `translate(0 ${(row + 0.5) * pitch})` });
    addSvg(wheel, "title", {}, description.wheels[i]);
    addSvg(wheel, "line", { x1: 12 * side, x2: 18 * side });
    const x = 25 * side - 7;
    const fill = addSvg(wheel, "rect", { class: "slip", x, width: 14 });
    addSvg(wheel, "rect", { class: "tyre", x, y: -length / 2, width: 14, height: length, rx: 3 });
    const text = { "text-anchor": side > 0 ? "start" : "end", "font-size": Math.min(13, 0.42 * pitch), x: 39 * side };
    const slip = addSvg(wheel, "text", { ...text, dy: "-0.15em" });
    const sinkage = addSvg(wheel, "text", { ...text, dy: "1em", class: "dim" });
    return { wheel, fill, slip, sinkage };
  });

  return ({ vehicle }) => {
    if (!vehicle) return;
    parts.forEach(({ wheel, fill, slip, sinkage }, i) => {
      const share = Math.min(Math.abs(vehicle.wheel_slip[i]), 1);
      setAttributes(fill, { y: length * (0.5 - share), height: length * share });
      setText(slip, `${fixed(100 * vehicle.wheel_slip[i])}%`);
      setText(sinkage, `${fixed(1000 * Math.max(vehicle.wheel_sinkage_m[i], 0))} mm`);
      wheel.classList.toggle("caution", share > HIGH_SLIP);
      wheel.classList.toggle("lifted", vehicle.wheel_load_n[i] <= 0);
    });
  };
};
