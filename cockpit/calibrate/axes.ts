import { byId, inputById, setText, show } from "../common/dom";
import type { Axis, Channel, Profile } from "../devices/messages";
import type { Calibration, Step } from "./calibration";
import { axisFrom, shareOf } from "./sweep";

const MAX_SWEEP_READINGS = 3000;
const PEDAL_TASK = "fully, let it go, and then choose Done.";
const CHANNELS: Record<Channel, { title: string; task: string }> = {
  steer: { title: "Steering", task: "Steer to full left, then to full right, then to the centre, and choose Done." },
  stick: { title: "Stick", task: "Push the stick fully ahead, pull it fully back, let it centre, and choose Done." },
  throttle: { title: "Throttle", task: `Press the throttle ${PEDAL_TASK}` },
  brake: { title: "Brake", task: `Press the brake ${PEDAL_TASK}` },
  reverse: { title: "Reverse", task: `Press the pedal or trigger for reversing ${PEDAL_TASK}` },
};
const NAMES = Object.keys(CHANNELS) as Channel[];

function addRow(calibration: Calibration, channel: Channel, onSet: () => void): Step["show"] {
  const row = (byId("channel") as HTMLTemplateElement).content.firstElementChild?.cloneNode(true) as HTMLElement;
  const [title, source, meter, , set, clear] = row.children;
  const deadZone = row.getElementsByTagName("input")[0];
  row.id = channel;
  title.textContent = meter.ariaLabel = CHANNELS[channel].title;
  set.ariaLabel = `Set ${channel}`;
  clear.ariaLabel = `Clear ${channel}`;
  set.addEventListener("click", onSet);
  clear.addEventListener("click", () => calibration.change((profile) => (profile[channel].axis = -1)));
  deadZone.addEventListener("change", () => {
    if (!deadZone.reportValidity()) return;
    calibration.change((profile) => (profile[channel].dead_zone = deadZone.valueAsNumber));
  });
  byId("channels").append(row);

  return ({ profile: { [channel]: axis }, axes }, fill) => {
    const share = axis.axis in axes ? shareOf(axis, axes[axis.axis]) : 0;
    // The bar of the steering moves as the hand does.
    const twoWay = channel === "steer" ? -share : share;
    (meter as HTMLMeterElement).value = axis.opposite === undefined || axis.axis < 0 ? 2 * share - 1 : twoWay;
    setText(source, axis.axis < 0 ? "none" : `axis ${axis.axis}`);
    if (fill) deadZone.value = String(axis.dead_zone);
  };
}

function assign(profile: Profile, channel: Channel, axis: Axis): void {
  // An axis that was guessed to be a stick may turn out to be a pedal.
  for (const other of NAMES) {
    const shared = profile[other].axis === axis.axis && other !== channel;
    if (shared && (axis.opposite ?? profile[other].opposite) !== undefined) profile[other].axis = -1;
  }
  profile[channel] = axis;
}

// Which axis steers, and which are the pedals. Each is found by moving it.
export function axesStep(calibration: Calibration): Step {
  const dialog = byId("sweep") as HTMLDialogElement;
  let channel: Channel = "steer";
  let readings: number[][] = [];
  const rows = NAMES.map((name) =>
    addRow(calibration, name, () => {
      [channel, readings] = [name, calibration.device ? [calibration.device.axes] : []];
      show("sweep-task", CHANNELS[name].task);
      show("sweep-fault", "");
      dialog.showModal();
    }),
  );

  byId("sweep-cancel").addEventListener("click", () => dialog.close());
  byId("sweep-done").addEventListener("click", () => {
    const twoWay = channel === "steer" || channel === "stick";
    const axis = axisFrom(readings, twoWay);
    if (typeof axis === "string") {
      readings = readings.slice(-1);
      show("sweep-fault", `${axis} Try again.`);
      return;
    }
    dialog.close();
    calibration.change((profile) => {
      assign(profile, channel, axis);
      if (twoWay) calibration.distrust(profile, channel);
    });
  });
  const fullSpeed = inputById("full-speed");
  fullSpeed.addEventListener("change", () => calibration.change((profile) => (profile.full_speed = fullSpeed.checked)));

  return {
    reset: () => dialog.close(),
    show: (device, fill) => {
      for (const showRow of rows) showRow(device, fill);
      if (fill) fullSpeed.checked = device.profile.full_speed;
      if (dialog.open && readings.length < MAX_SWEEP_READINGS) readings.push(device.axes);
    },
  };
}
