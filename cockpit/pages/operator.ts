import { add, byId, inputById, READOUT_MS, show } from "../common/dom";
import { showRefusals } from "../common/notice";
import { clockText, spaced } from "../common/text";
import { mountSafety } from "../controls/safety";
import { gainSlider } from "../controls/slider";
import { mountWays } from "../controls/ways";
import { goalPointer } from "../instruments/goal";
import { showNotices } from "../instruments/notices";
import { Link } from "../link/link";
import { Telemetry } from "../link/telemetry";
import { driveMap } from "../map/drive";
import { serveFaults, serveNotes, serveRig, serveSky } from "../operator/desk";
import { lessonArea_m, lessonLayer } from "../operator/lesson";
import { Past } from "../operator/past";
import { mountPlots } from "../operator/plots";
import { describe, timeOf } from "../timeline/messages";
import { Scrubber } from "../timeline/scrubber";
import { mountTraining } from "../training/mount";
import { driveTitle } from "../training/words";

const link = new Link({ delayed: false });
const telemetry = new Telemetry(link);
const scrubber = new Scrubber(byId("time"), link, true);
mountSafety(link);
mountTraining(link, "operator.html");
showRefusals(link);
const showCueing = gainSlider(link, "cueing", "tune_cueing");

function stateText(): string {
  if (telemetry.summary) return `The drive has ended: ${spaced(telemetry.summary.outcome)}`;
  if (!link.connected) return "No link to Hadley";
  const { vehicle, console: panel } = telemetry;
  const outcome = vehicle?.outcome === "running" ? "" : spaced(vehicle?.outcome ?? "");
  return [vehicle?.mode, panel?.power, outcome, vehicle?.link_lost && "no link"].filter(Boolean).join(" · ");
}

setInterval(() => {
  show("state", stateText());
  if (telemetry.console) showCueing(telemetry.console.cueing_gain);
  // A recording cannot be changed until someone has taken over.
  const changeable = link.connected && !telemetry.replaying;
  inputById("tell").disabled = !link.connected;
  for (const part of document.querySelectorAll<HTMLFieldSetElement>(".live")) part.disabled = !changeable;
}, READOUT_MS);

link.subscribe("/hadley/event_log", ({ events }) => {
  byId("log").replaceChildren();
  for (const event of [...events].reverse()) {
    const entry = add(byId("log"), "li");
    const onclick = (): void => scrubber.goTo(event);
    add(entry, "button", { textContent: clockText(timeOf(event)), title: "Look back at this moment", onclick });
    entry.append(describe(event));
  }
});

const scene = await link.scene();
const present = await link.call("/hadley/present", {}).catch(() => undefined);
show("title", driveTitle(present?.trainee, scene.title));
mountWays({ Cockpit: "" });
const past = new Past(link, scene);
const added = { under: lessonLayer(scene), over: past.layer, focus_m: () => past.focus_m };
driveMap(byId("map") as HTMLCanvasElement, link, scene, added).fit(lessonArea_m(scene));
mountPlots(byId("plots"), past);
void past.follow(() => scrubber);
showNotices(link, scene.vehicles[0]);
const showGoal = goalPointer(scene);
setInterval(() => showGoal(telemetry), READOUT_MS);
serveFaults(link, scene);
serveSky(link, scene);
serveRig(link, scene);
serveNotes(link);
