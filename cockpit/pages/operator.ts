import { add, byId, READOUT_MS, show } from "../common/dom";
import { clockText, spaced } from "../common/text";
import { mountEmergencyStop } from "../controls/safety";
import { gainSlider } from "../controls/slider";
import { Link } from "../link/link";
import { Telemetry } from "../link/telemetry";
import { driveMap } from "../map/drive";
import { serveFaults, serveNotes, serveRig, serveSky } from "../operator/desk";
import { mountPlots } from "../operator/plots";
import { describe, timeOf } from "../timeline/messages";
import { Scrubber } from "../timeline/scrubber";

const link = new Link({ delayed: false });
const telemetry = new Telemetry(link);
const scrubber = new Scrubber(byId("time"), link);
mountEmergencyStop(byId("stops"), link, "emergency_stop");
const showCueing = gainSlider(link, "cueing", "tune_cueing");

function stateText(): string {
  if (telemetry.summary) return `The drive has ended: ${spaced(telemetry.summary.outcome)}`;
  if (!link.connected) return "No link to Hadley";
  const { vehicle, console: panel } = telemetry;
  return [vehicle?.mode, panel?.power, spaced(vehicle?.outcome ?? "")].filter(Boolean).join(" · ");
}

setInterval(() => {
  show("state", stateText());
  if (telemetry.console) showCueing(telemetry.console.cueing_gain);
  // A recording cannot be changed until someone has taken over.
  const changeable = link.connected && (scrubber.state === "live" || scrubber.state === "paused");
  for (const group of document.querySelectorAll<HTMLFieldSetElement>("fieldset.live")) group.disabled = !changeable;
}, READOUT_MS);

link.subscribe("/hadley/event_log", ({ events }) => {
  byId("log").replaceChildren();
  for (const event of [...events].reverse()) {
    const entry = add(byId("log"), "li");
    const onclick = (): void => scrubber.seek(timeOf(event));
    add(entry, "button", { textContent: clockText(timeOf(event)), title: "Go to this moment", onclick });
    entry.append(describe(event));
  }
});

const scene = await link.scene();
show("title", scene.title);
driveMap(byId("map") as HTMLCanvasElement, link, scene);
mountPlots(byId("plots"), telemetry);
serveFaults(link, scene);
serveSky(link, scene);
serveRig(link, scene);
serveNotes(link);
