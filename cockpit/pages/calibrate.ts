import { add, byId, inputById, setText, show } from "../common/dom";
import { pause } from "../common/pause";
import { causeOf, spaced } from "../common/text";
import type { Channel, Motor, Profile, Reading } from "../devices/messages";
import { axisFrom, shareOf } from "../devices/sweep";
import { Link } from "../link/link";

const POLL_MS = 40;
const MAX_SWEEP_READINGS = 3000;
const FIRST_LIMIT = 0.3;
const PEDAL_TASK = "fully, let it go, and then choose Done.";
const CHANNELS: Record<Channel, { title: string; task: string }> = {
  steer: { title: "Steering", task: "Steer to full left, then to full right, then to the centre, and choose Done." },
  stick: { title: "Stick", task: "Push the stick fully ahead, pull it fully back, let it centre, and choose Done." },
  throttle: { title: "Throttle", task: `Press the throttle ${PEDAL_TASK}` },
  brake: { title: "Brake", task: `Press the brake ${PEDAL_TASK}` },
  reverse: { title: "Reverse", task: `Press the pedal or trigger for reversing ${PEDAL_TASK}` },
};
const SLIDERS = ["limit", "centring", "damping_s", "rumble"] as const;
const STICKS = ["steer", "stick"] as const;

const link = new Link();
link.onNewDrive = () => location.reload();
const chooser = byId("devices") as HTMLSelectElement;
const dialog = byId("sweep") as HTMLDialogElement;

let device: Reading | undefined;
let actions: string[] = [];
// What the form was last filled from, so that it is not filled again under the user's hands.
let shown = "";
let sweep: { channel: Channel; readings: number[][] } | undefined;
let checking: "steer" | "stick" | undefined;
const checked = new Set<string>();
let changes: Promise<unknown> = Promise.resolve();

function complain(error: unknown): void {
  show("notice", causeOf(error));
  shown = "";
}

function store(request: { profile: Profile } | { forget: string }, news: string): void {
  changes = link.call("/hadley/handle/calibrate", request).then(() => show("notice", news), complain);
}

function change(edit: (profile: Profile) => void, news = "Stored."): void {
  if (!device) return;
  edit(device.profile);
  store({ profile: device.profile }, news);
}

// A motor that pushed the wrong way would run to its stop, so whatever may turn it round asks for a new check.
function distrust(motor: Motor, channel: Channel): void {
  if (channel !== "steer" && channel !== "stick") return;
  motor.limit = 0;
  checked.delete(channel);
}

const allChecked = (profile: Profile): boolean =>
  checked.size > 0 && STICKS.every((channel) => profile[channel].axis < 0 || checked.has(channel));

function addChannel(channel: Channel): (profile: Profile, axes: number[], fill: boolean) => void {
  const row = (byId("channel") as HTMLTemplateElement).content.firstElementChild?.cloneNode(true) as HTMLElement;
  const [title, source, meter, , set, clear] = row.children;
  const deadZone = row.getElementsByTagName("input")[0];
  row.id = channel;
  title.textContent = meter.ariaLabel = CHANNELS[channel].title;
  set.ariaLabel = `Set ${channel}`;
  clear.ariaLabel = `Clear ${channel}`;
  set.addEventListener("click", () => {
    sweep = { channel, readings: device ? [device.axes] : [] };
    show("sweep-task", CHANNELS[channel].task);
    show("sweep-fault", "");
    dialog.showModal();
  });
  clear.addEventListener("click", () => change((profile) => (profile[channel].axis = -1)));
  deadZone.addEventListener("change", () => {
    if (deadZone.reportValidity()) change((profile) => (profile[channel].dead_zone = deadZone.valueAsNumber));
  });
  byId("channels").append(row);

  return ({ [channel]: axis }, axes, fill) => {
    const share = axis.axis in axes ? shareOf(axis, axes[axis.axis]) : 0;
    // The bar of the steering moves as the hand does.
    const twoWay = channel === "steer" ? -share : share;
    (meter as HTMLMeterElement).value = axis.opposite === undefined || axis.axis < 0 ? 2 * share - 1 : twoWay;
    setText(source, axis.axis < 0 ? "none" : `axis ${axis.axis}`);
    if (fill) deadZone.value = String(axis.dead_zone);
  };
}
const channelRows = (Object.keys(CHANNELS) as Channel[]).map(addChannel);

function addButton(number: number): HTMLElement {
  const label = add(byId("buttons"), "label", { id: `button-${number}`, textContent: `Button ${number}` });
  const select = add(label, "select");
  select.append(new Option("nothing", ""), ...actions.map((name) => new Option(spaced(name), name)));
  select.addEventListener("change", () =>
    change((profile) => {
      const others = profile.buttons.filter((button) => button.number !== number);
      profile.buttons = select.value ? [...others, { number, does: select.value }] : others;
    }),
  );
  return label;
}

function fillForm({ profile, feedback }: Reading): void {
  const { motor } = profile;
  for (const select of byId("buttons").getElementsByTagName("select")) select.value = "";
  for (const { number, does } of profile.buttons) {
    (document.getElementById(`button-${number}`) ?? addButton(number)).getElementsByTagName("select")[0].value = does;
  }
  inputById("full-speed").checked = profile.full_speed;
  for (const channel of STICKS) inputById(`invert_${channel}`).checked = motor[`invert_${channel}`];
  for (const key of SLIDERS) {
    inputById(key).value = String(motor[key]);
    const text = key === "damping_s" ? `${motor[key].toFixed(2)} s` : `${Math.round(100 * motor[key])} %`;
    inputById(key).nextElementSibling?.replaceChildren(text);
  }
  inputById("limit").disabled = motor.limit === 0 && !allChecked(profile);
  byId("stick-check").hidden = profile.stick.axis < 0;
  byId("force").hidden = feedback !== "force";
  byId("shake").hidden = feedback !== "rumble";
}

function finishCheck(channel: "steer" | "stick", { check, profile }: Reading): void {
  checking = undefined;
  if (check === "still") {
    show("notice", "It did not move. Set it near the centre, let go of it, and check again.");
    return;
  }
  checked.add(channel);
  const ready = allChecked(profile);
  const found = check === "right" ? "It pushes the right way." : "It pushed the wrong way, so it is now turned round.";
  change(
    ({ motor }) => {
      if (check === "wrong") motor[`invert_${channel}`] = !motor[`invert_${channel}`];
      if (ready && motor.limit === 0) motor.limit = FIRST_LIMIT;
    },
    `${found} ${ready ? "Force is on: raise the limit a little at a time." : "Now check the other axis."}`,
  );
}

function choose(devices: Reading[]): Reading | undefined {
  if (devices.map(({ id }) => id).join() !== [...chooser.options].map(({ value }) => value).join()) {
    chooser.replaceChildren(...devices.map(({ id, name }) => new Option(name, String(id), false, id === device?.id)));
  }
  const chosen = devices.find(({ id }) => String(id) === chooser.value);
  if (chosen?.id !== device?.id) {
    byId("buttons").replaceChildren();
    checked.clear();
    checking = undefined;
    dialog.close();
  }
  return chosen;
}

async function poll(): Promise<void> {
  const settled = changes;
  await settled;
  const answer = await link.call("/hadley/handle/read", { mute: document.hasFocus() || dialog.open });
  // It may be older than a change that has been made since.
  if (settled !== changes) return;
  if (answer.fault) show("notice", answer.fault);
  show("file", answer.file);
  actions = answer.actions;
  device = choose(answer.devices);
  byId("none").hidden = device !== undefined;
  byId("device").hidden = device === undefined;
  if (!device) return;

  const form = JSON.stringify([device.id, device.profile, [...checked]]);
  const fill = form !== shown;
  shown = form;
  if (fill) fillForm(device);
  for (const update of channelRows) update(device.profile, device.axes, fill);
  for (const [number, down] of device.buttons.entries()) {
    const row = document.getElementById(`button-${number}`) ?? (down ? addButton(number) : undefined);
    row?.classList.toggle("down", down);
  }
  if (sweep && sweep.readings.length < MAX_SWEEP_READINGS) sweep.readings.push(device.axes);
  if (checking && device.check !== "under_way") finishCheck(checking, device);
}

byId("sweep-done").addEventListener("click", () => {
  if (!sweep) return;
  const { channel, readings } = sweep;
  const axis = axisFrom(readings, channel === "steer" || channel === "stick");
  if (typeof axis === "string") {
    sweep.readings = readings.slice(-1);
    show("sweep-fault", `${axis} Try again.`);
    return;
  }
  dialog.close();
  change((profile) => {
    // An axis that was guessed to be a stick may turn out to be a pedal.
    for (const other of Object.keys(CHANNELS) as Channel[]) {
      const shared = profile[other].axis === axis.axis && other !== channel;
      if (shared && (axis.opposite ?? profile[other].opposite) !== undefined) profile[other].axis = -1;
    }
    profile[channel] = axis;
    distrust(profile.motor, channel);
  });
});
byId("sweep-cancel").addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => (sweep = dialog.open ? sweep : undefined));
byId("forget").addEventListener("click", () => {
  if (!device) return;
  checked.clear();
  store({ forget: device.name }, "Forgotten.");
});
byId("full-speed").addEventListener("change", () => {
  change((profile) => (profile.full_speed = inputById("full-speed").checked));
});
for (const key of SLIDERS) {
  inputById(key).addEventListener("change", () => change(({ motor }) => (motor[key] = inputById(key).valueAsNumber)));
}
for (const channel of STICKS) {
  const key = `invert_${channel}` as const;
  inputById(key).addEventListener("change", () =>
    change(({ motor }) => {
      motor[key] = inputById(key).checked;
      distrust(motor, channel);
    }),
  );
  byId(`check-${channel}`).addEventListener("click", () => {
    if (!device) return;
    show("notice", "Checking…");
    const request = { id: device.id, axis: channel };
    changes = link.call("/hadley/handle/check", request).then(() => (checking = channel), complain);
  });
}

await link.scene();
if (!link.offers("/hadley/handle/read")) show("none", "Start a drive first; its handles will then appear here.");
while (link.offers("/hadley/handle/read")) {
  await poll().catch(complain);
  await pause(POLL_MS);
}
