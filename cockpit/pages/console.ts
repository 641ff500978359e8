import { byId, inputById, setAttributes, show } from "../common/dom";
import { onPress } from "../common/input";
import { clockText, driverText, fixed } from "../common/text";
import { Helm, type Switch } from "../controls/helm";
import { listenToKeyboard } from "../controls/keyboard";
import { listenToRigSwitches } from "../controls/rig";
import { mountSafety, offerNewDrive } from "../controls/safety";
import { listenToStick } from "../controls/stick";
import { mountDevices } from "../devices/mount";
import { Banner } from "../instruments/banner";
import { Link } from "../link/link";
import type { Command } from "../link/messages";
import { Telemetry } from "../link/telemetry";
import { driveMap } from "../map/drive";

const READOUT_MS = 125;
const ECHO_MS = 1000;

const link = new Link({ glancing: true });
link.onNewDrive = () => location.reload();
const telemetry = new Telemetry(link);
const banner = new Banner(link);
banner.viewNotice = undefined;
banner.otherAdvice = {
  "Power off": "Follow the start-up steps, 1 to 4.",
  "Rover stopped": "Press Start rover.",
  "Emergency stop": "To go on, reset the power and start up again. Park the platform before you engage it.",
  Stuck: "Try backing out, or press Recover.",
  "Rolled over": "Press Recover.",
};
setInterval(() => banner.update(telemetry, link.connected), READOUT_MS);
mountSafety(link, { Cockpit: "" });

const scene = await link.scene();
offerNewDrive(link);
const helm = new Helm(link, scene.vehicles[0], () => telemetry.vehicle);
listenToKeyboard(helm);
listenToStick(byId("stick"), helm);
mountDevices(byId("aids"), link, helm);
if (scene.rig) listenToRigSwitches(link);
for (const part of document.querySelectorAll<HTMLElement>(".of-rig")) part.hidden = !scene.rig;

const switches = [...document.querySelectorAll<HTMLElement>("[data-switch]")];
for (const button of switches) onPress(button, () => helm.toggle(button.dataset.switch as Switch));
for (const button of document.querySelectorAll<HTMLElement>("[data-command]")) {
  onPress(button, () => helm.give({ name: button.dataset.command } as Command));
}

driveMap(byId("map") as HTMLCanvasElement, link, scene).onTap = ([x_m, y_m]) => {
  const [west, south, east, north] = scene.bounds_m;
  const onMap = x_m > west && x_m < east && y_m > south && y_m < north;
  if (onMap) helm.give({ name: "go_to", x_m, y_m });
  show("hint", onMap ? `Goal: ${fixed(x_m)} m east, ${fixed(y_m)} m north` : "That is off the map");
};

// It follows the engine, except while the answer to a change may still be on its way.
function slider(id: string, name: "tune_levelling" | "tune_cueing"): (gain: number) => void {
  const input = inputById(id);
  let moved_ms = -Infinity;
  input.addEventListener("input", () => {
    moved_ms = performance.now();
    helm.give({ name, gain: input.valueAsNumber });
  });
  return (gain) => {
    show(`${id}-gain`, fixed(gain, 2));
    if (gain > Number(input.max)) input.max = String(Math.ceil(gain));
    const echo_ms = ECHO_MS + 2000 * (telemetry.console?.delay_s ?? 0);
    if (performance.now() - moved_ms > echo_ms) input.valueAsNumber = gain;
  };
}
const [showSuspension, showCueing] = [slider("suspension", "tune_levelling"), slider("cueing", "tune_cueing")];

function update(): void {
  const { vehicle, odometry, rig, console: status } = telemetry;
  if (!vehicle || !odometry || !status) return;
  const delay = status.delay_s > 0 ? `${status.delay_s} s delay · ` : "";
  show("title", `${delay}${scene.title} · ${scene.vehicles[0].model}`);
  show("speed", `${fixed(odometry.twist.twist.linear.x, 1)} m/s`);
  show("driver", driverText(vehicle.mode));
  show("battery", `${fixed(100 * vehicle.battery_share)} %`);
  show("time", clockText(telemetry.time_s));
  show("cruise", `${fixed(status.cruise_m_s, status.cruise_m_s < 1 ? 2 : 1)} m/s`);
  show("rig-mode", rig?.mode ?? "");
  show("power-name", status.power === "emergency" ? "Reset power" : "Power");
  showSuspension(vehicle.levelling_gain);
  showCueing(status.cueing_gain);

  for (const button of switches) {
    setAttributes(button, { "aria-pressed": String(helm.isOn(button.dataset.switch as Switch)) });
  }
  setAttributes(byId("start"), { "aria-pressed": String(status.power === "started") });
  switches[0].classList.toggle("next", status.power === "off" || status.power === "emergency");
  byId("start").classList.toggle("next", status.power === "on");
}
update();
setInterval(update, READOUT_MS);
