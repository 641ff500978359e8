import { byId, clockText, show } from "../instruments/dom";
import { Link } from "../link/link";
import { Telemetry } from "../link/telemetry";
import { driveMap } from "../map/drive";
import { serveFaults, serveNotes, serveRig, serveSky } from "../operator/desk";
import { mountPlots } from "../operator/plots";
import { describe, type Happening, timeOf } from "../timeline/messages";
import { Scrubber } from "../timeline/scrubber";

const READOUT_MS = 200;

const link = new Link({ delayed: false });
link.onNewDrive = () => location.reload();
const telemetry = new Telemetry(link);
const scrubber = new Scrubber(byId("time"), link);
byId("stop-all").onclick = () => link.command({ name: "emergency_stop" });

function standing(): string {
  if (telemetry.summary) return `The drive has ended: ${telemetry.summary.outcome.replace("_", " ")}`;
  if (!link.connected) return "No link to Hadley";
  const { vehicle, console: panel } = telemetry;
  return [vehicle?.mode, panel?.power, vehicle?.outcome.replace("_", " ")].filter(Boolean).join(" · ");
}

setInterval(() => {
  show("standing", standing());
  // A recording cannot be changed until someone has taken over.
  const changeable = link.connected && (scrubber.state === "live" || scrubber.state === "paused");
  for (const group of document.querySelectorAll<HTMLFieldSetElement>("fieldset.live")) group.disabled = !changeable;
}, READOUT_MS);

function entryOf(event: Happening): HTMLElement {
  const entry = document.createElement("li");
  const jump = entry.appendChild(document.createElement("button"));
  Object.assign(jump, { textContent: clockText(timeOf(event)), title: "Go to this moment" });
  jump.onclick = () => scrubber.seek(timeOf(event));
  entry.append(describe(event));
  return entry;
}
link.subscribe("/hadley/event_log", ({ events }) => byId("log").replaceChildren(...events.map(entryOf).reverse()));

const scene = await link.scene();
show("title", scene.title);
driveMap(byId("map") as HTMLCanvasElement, link, scene);
mountPlots(byId("plots"), telemetry);
serveFaults(link, scene);
serveSky(link, scene);
serveRig(link, scene);
serveNotes(link);
