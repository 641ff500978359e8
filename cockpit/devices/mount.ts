import type { Helm } from "../controls/helm";
import type { Link } from "../link/link";
import { Gamepads } from "./gamepad";
import { mountSectors } from "./sectors";
import { mountVoice } from "./voice";

// The five sectors, the voice and the browser's gamepads, once the link has been heard from.
export function mountDevices(parent: Element, link: Link, helm: Helm): void {
  mountSectors(parent, link);
  new Gamepads(helm, link, mountVoice(parent, link));
}
