import { add, byId, inputById, show } from "../common/dom";
import { mountSafety } from "../controls/safety";
import { mountWays } from "../controls/ways";
import { asked, pageUrl } from "../link/address";
import { Link } from "../link/link";
import { pickPath } from "../lobby/files";
import { begin, edited, mayEnd, tell, tellFailure } from "../lobby/lobby";
import type { BuiltIn, Choice } from "../lobby/messages";
import { showPresent } from "../lobby/present";
import { previewRover } from "../lobby/preview";
import { Records } from "../lobby/records";
import {
  chooseScenario,
  chosenScenario,
  chosenTitle,
  fileName,
  isLessonChosen,
  listScenarios,
} from "../lobby/scenarios";
import { type Seat, seat, SEATS } from "../training/seat";
import { isOfCourse } from "../training/words";

const EARTH_S = 1.3;
const NEW_LESSON = ['description=""', "driver.kind=human", "duration_s=900", "end_at_goal=true", "pass.goal=true"];

const link = new Link({ choosing: true });
mountSafety(link);
mountWays({
  Cockpit: "index.html",
  "Touch console": "console.html",
  Operator: "operator.html",
  "Calibrate a handle": "calibrate.html",
});
const catalogue = await link.call("/hadley/catalogue", {}).catch((error: unknown) => {
  tellFailure(link.offers("/hadley/start") ? error : "this drive cannot be left for another");
  throw error;
});
const { present } = catalogue;
for (const part of document.querySelectorAll<HTMLElement>(".local")) part.hidden = !catalogue.local;
const records = new Records(link);

function onOpen(kind: string, title: string, wanted: RegExp, take: (path: string) => void): void {
  byId(`open-${kind}`).addEventListener("click", () => {
    void pickPath(link, title, wanted).then((path) => {
      if (!path) return;
      take(path);
      byId("choice").dispatchEvent(new Event("change"));
    });
  });
}

function offer(kind: "rover" | "rig", builtIns: BuiltIn[], wanted: RegExp): void {
  const list = byId(kind) as HTMLSelectElement;
  list.append(new Option("The scenario's own", ""), ...builtIns.map(({ name }) => new Option(name)));
  const describe = (): void =>
    show(`${kind}-description`, builtIns.find(({ name }) => name === list.value)?.description ?? list.value);
  const choose = (name: string): void => {
    if (![...list.options].some(({ value }) => value === name)) list.append(new Option(fileName(name), name));
    list.value = name;
    describe();
  };
  list.addEventListener("change", describe);
  onOpen(kind, `Open a ${kind}`, wanted, choose);
  choose(present[kind] ?? "");
}

function chosen(): Choice {
  return {
    scenario: chosenScenario(),
    rover: inputById("rover").value,
    rig: inputById("rig").value,
    dem: inputById("dem").value.trim(),
    driver: inputById("driver").value,
    cold_start: inputById("cold-start").checked,
    delay_s: inputById("from-earth").checked ? EARTH_S : 0,
    keys: inputById("keys").value.split("\n").filter((line) => line.trim() !== ""),
  };
}

// What is left from the last drive would change another scenario unseen. A lesson also has its own rover and driver.
function clearLastDrive(): void {
  const clear = (id: string, last = ""): void => {
    if (inputById(id).value === last) inputById(id).value = "";
    byId(id).dispatchEvent(new Event("change"));
  };
  clear("dem", present.dem);
  clear("keys", present.keys?.join("\n"));
  if (!isLessonChosen()) return;
  clear("rover", present.rover);
  clear("driver", present.driver);
  if (present.cold_start) inputById("cold-start").checked = false;
  if (present.delay_s) inputById("from-earth").checked = false;
}

listScenarios(catalogue);
const { activity, repeatable } = await showPresent(link);
const nothingDriven = activity === "none" && !repeatable && present.scenario === "mare";
const first = catalogue.scenarios.find(({ name }) => isOfCourse(name));
chooseScenario(first && nothingDriven ? first.name : present.scenario);
byId("lists").addEventListener("change", clearLastDrive);
onOpen("scenario", "Open a scenario", /\.toml$/i, (path) => {
  chooseScenario(path);
  clearLastDrive();
});
offer("rover", catalogue.rovers, /\.(toml|urdf|sdf|world)$/i);
offer("rig", catalogue.rigs, /\.toml$/i);
if (catalogue.device) {
  inputById("rig").disabled = inputById("open-rig").disabled = true;
  show("rig-description", "A real rig is connected, so it stays as it is.");
}
onOpen("dem", "Open a DEM", /./, (path) => (inputById("dem").value = path));
for (const { name, description } of catalogue.sites) {
  const onclick = (): string => (inputById("dem").value = name);
  add(byId("sites"), "button", { type: "button", textContent: description, onclick });
}
inputById("dem").value = present.dem ?? "";
inputById("driver").value = present.driver ?? "";
inputById("cold-start").checked = present.cold_start ?? false;
inputById("from-earth").checked = Boolean(present.delay_s);
inputById("keys").value = present.keys?.join("\n") ?? "";
(byId("further") as HTMLDetailsElement).open = inputById("keys").value !== "";
if (asked("next") === undefined) inputById("trainee").value = present.trainee ?? "";
else inputById("trainee").focus();

const seats = byId("seat") as HTMLSelectElement;
seats.append(...Object.entries(SEATS).map(([page, name]) => new Option(name, page)));
seats.value = seat.get();
seats.addEventListener("change", () => seat.set(seats.value as Seat));

let previewed = "";
function preview(): void {
  const { scenario, rover, keys } = chosen();
  show("chosen", `Chosen: ${chosenTitle()}`);
  const choice = { scenario, rover, keys };
  if (previewed !== JSON.stringify(choice)) void previewRover(link, choice);
  previewed = JSON.stringify(choice);
}
preview();
byId("choice").addEventListener("change", preview);
const zoom = byId("rover-zoom");
zoom.addEventListener("click", () => (zoom.ariaPressed = String(zoom.ariaPressed !== "true")));

function edit(choice: Choice): void {
  edited.set(choice);
  location.assign(pageUrl("editor.html"));
}
byId("edit").addEventListener("click", () => edit(chosen()));
byId("new-lesson").addEventListener("click", () => {
  const { rover, dem } = chosen();
  edit({ scenario: "mare", rover, dem, keys: NEW_LESSON });
});
// Handles are read only during a drive.
document.querySelector("#ways [href^='/calibrate']")?.addEventListener("click", (event) => {
  if (link.offers("/hadley/handle/read")) return;
  event.preventDefault();
  void begin(link, "/hadley/start", { scenario: "flat", driver: "human" }, pageUrl("calibrate.html"));
});
byId("capture").addEventListener("click", () => void begin(link, "/hadley/start_capture", {}, pageUrl("")));
async function quit(): Promise<void> {
  if (!mayEnd(await link.call("/hadley/present", {}))) return;
  await link.call("/hadley/quit", {});
  show("present", "Hadley has quit, and kept every drive. You can close this window.");
  scrollTo(0, 0);
}
byId("quit").addEventListener("click", () => void quit().catch(tellFailure));
byId("choice").addEventListener("submit", (event) => {
  event.preventDefault();
  void begin(link, "/hadley/start", { ...chosen(), trainee: records.trainee });
});

// Someone else may have ended a drive, begun one, or saved a lesson.
async function refresh(): Promise<void> {
  await showPresent(link);
  listScenarios(await link.call("/hadley/catalogue", {}));
  await records.refresh();
}
link.onNewDrive = () => {
  tell("plain", "");
  refresh().catch(tellFailure);
};
await records.refresh();
inputById("begin").disabled = false;
