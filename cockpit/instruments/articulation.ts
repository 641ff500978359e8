import { type Articulation, POSES } from "../link/articulation";
import type { Link } from "../link/link";
import type { SceneDescription } from "../link/messages";
import { addSvg, byId, fixed, setAttributes, setText } from "./dom";

const POSE_DEG = 20;
const SIDES: Partial<Record<number, string>> = { 1: "left weak", [-1]: "right weak" };

const PANEL_HTML = `
  <h2>Articulation <span>· resistance, N</span></h2>
  <div class="pair">
    <svg viewBox="-52 -48 104 96" width="104" role="img" aria-label="The axles, and the resistance felt at each wheel">
      <path class="steer" d="M0-26v52" />
    </svg>
    <dl>
      <dt><kbd>1</kbd>–<kbd>5</kbd> Pose</dt><dd id="pose"></dd>
      <dt><kbd>I</kbd> Gait</dt><dd id="gait"></dd>
      <dt><kbd>J</kbd> Hitch</dt><dd id="hitch"></dd>
      <dt>Feels</dt><dd id="feel"></dd>
    </dl>
  </div>`;
const PANEL_STYLE = { position: "absolute", left: "0", bottom: "0", width: "330px", background: "#0e1013e8" };

const degrees = (angle_rad: number): number => (angle_rad * 180) / Math.PI;
const isCoupled = ({ coupled_to }: Articulation): boolean => coupled_to.some((mate) => mate >= 0);

function hitchText(state: Articulation): string {
  const pull_n = state.hitch_pull_n[state.coupled_to[0] >= 0 ? 0 : 1];
  return isCoupled(state) ? `coupled, ${fixed(pull_n)} N` : state.coupling ? "ready" : "off";
}

function openPanel(): (state: Articulation) => void {
  const panel = Object.assign(document.createElement("section"), { id: "articulation", innerHTML: PANEL_HTML });
  Object.assign(panel.style, PANEL_STYLE);
  byId("view").after(panel);
  const plan = panel.querySelector("svg") as SVGElement;
  const axles = [-26, 26].map((y) => {
    const axle = addSvg(plan, "g");
    addSvg(axle, "path", { class: "steer", d: "M-17 0h34" });
    const wheels = [-1, 1].map((side) => ({
      tyre: addSvg(axle, "rect", { class: "bar", x: 20 * side - 4, y: -10, width: 8, height: 20, rx: 2 }),
      figure: addSvg(plan, "text", { x: 40 * side, y: y + 3, "text-anchor": "middle", "font-size": 11 }),
    }));
    return { y, axle, wheels };
  });
  return (state) => {
    axles.forEach(({ y, axle, wheels }, end) => {
      setAttributes(axle, { transform: `translate(0 ${y}) rotate(${(-degrees(state.yaw_rad[end])).toFixed(1)})` });
      wheels.forEach(({ tyre, figure }, side) => {
        tyre.classList.toggle("caution", state.bogging || state.weak_side === 1 - 2 * side);
        setText(figure, isCoupled(state) ? "" : fixed(Math.abs(state.resistance_n[2 * end + side]), 1));
      });
    });
    setText(byId("pose"), state.pose);
    setText(byId("gait"), state.inching ? "inchworm" : "rolling");
    setText(byId("hitch"), hitchText(state));
    setText(byId("feel"), isCoupled(state) ? "–" : state.bogging ? "bogging" : (SIDES[state.weak_side] ?? "even"));
    byId("feel").classList.toggle("caution", state.bogging || state.weak_side !== 0);
  };
}

// The panel and keys of a rover with free axles. Both appear once it reports.
function articulation(link: Link): void {
  let latest: Articulation | undefined;
  let update: ((state: Articulation) => void) | undefined;
  let side = 1;
  link.subscribe("/hadley/articulation", (state) => (update ??= openPanel())((latest = state)));

  addEventListener("keydown", ({ code, key, repeat, ctrlKey, metaKey, altKey }) => {
    if (!latest || repeat || ctrlKey || metaKey || altKey) return;
    const pose = POSES.find((_, i) => code === `Digit${i + 1}`);
    if (pose) {
      // A second press mirrors the pose.
      side = pose === latest.pose ? -side : 1;
      link.command({ name: "pose", pose, angle_deg: side * POSE_DEG });
    }
    if (key.toLowerCase() === "i") link.command({ name: latest.inching ? "inchworm_off" : "inchworm_on" });
    if (key.toLowerCase() === "j") link.command({ name: isCoupled(latest) || latest.coupling ? "uncouple" : "couple" });
  });
}

// With several vehicles, N boards the next one.
function boarding(link: Link, { vehicles }: SceneDescription): void {
  if (vehicles.length < 2) return;
  const hint = Object.assign(document.createElement("span"), { innerHTML: "<kbd>N</kbd> " });
  hint.append(`leave ${vehicles[0].name} for ${vehicles[1].name}`);
  document.querySelector("footer")?.append(hint);
  addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
    if (key.toLowerCase() !== "n" || ctrlKey || metaKey || altKey) return;
    const query = new URLSearchParams(location.search);
    if ((link.seat.index + 1) % vehicles.length === 0) query.delete("vehicle");
    else query.set("vehicle", vehicles[1].name);
    location.search = query.toString();
  });
}

export function serveArticulated(link: Link, scene: SceneDescription): void {
  articulation(link);
  boarding(link, scene);
}
