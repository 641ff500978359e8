import { Helm } from "./controls/helm";
import { listenToKeyboard } from "./controls/keyboard";
import { listenToRigSwitches } from "./controls/rig";
import { serveArticulated } from "./instruments/articulation";
import { Banner } from "./instruments/banner";
import { byId, fixed, show } from "./instruments/dom";
import { speedometer, status, supplies } from "./instruments/gauges";
import { compass, horizon } from "./instruments/navigation";
import { platform } from "./instruments/platform";
import { wheels } from "./instruments/wheels";
import { Link } from "./link/link";
import { Telemetry } from "./link/telemetry";
import { driveMap } from "./map/drive";
import { ViewPort } from "./view/port";

const READOUT_MS = 125;

const link = new Link();
link.onNewDrive = () => location.reload();
const telemetry = new Telemetry(link);
const banner = new Banner();
setInterval(() => banner.update(telemetry, link.connected), READOUT_MS);

let smooth = false;
const view = new ViewPort(byId("view") as HTMLCanvasElement, (report) => {
  if (report.kind === "failed") {
    banner.viewNotice = { tone: "warning", title: "No picture", advice: report.reason };
    return;
  }
  banner.viewNotice = undefined;
  smooth = !report.software;
  document.body.dataset.quality = report.quality;
  show("picture", `${report.quality}, ${report.framesPerSecond < 1 ? "<1" : fixed(report.framesPerSecond)} fps`);
});

const scene = await link.scene();
listenToKeyboard(new Helm(link, scene.vehicles[0], () => telemetry.vehicle), {
  nextCamera: () => view.nextCamera(),
  toggleHelp: () => (byId("help").hidden = !byId("help").hidden),
});
if (scene.rig) listenToRigSwitches(link);
serveArticulated(link, scene);
driveMap(byId("map") as HTMLCanvasElement, link, scene);

// Figures change no faster than they can be read. Drawings keep up with the screen, if a GPU draws it.
const readouts = [status, speedometer, supplies, wheels].map((instrument) => instrument(scene));
const drawings = [compass, horizon, platform].map((instrument) => instrument(scene));
setInterval(() => {
  for (const update of readouts) update(telemetry);
}, READOUT_MS);
function animate(): void {
  for (const update of drawings) update(telemetry);
  if (smooth) requestAnimationFrame(animate);
  else setTimeout(animate, READOUT_MS);
}
animate();
