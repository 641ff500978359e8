import { show } from "../common/dom";
import { causeOf } from "../common/text";
import type { Profile, Reading } from "../devices/messages";
import type { Link } from "../link/link";

// One step of the page.
export interface Step {
  // Another device has been chosen, or none.
  reset: () => void;
  // With `fill` the profile has changed; otherwise the fields are left in the user's hands.
  show: (device: Reading, fill: boolean) => void;
}

// The chosen device, and the changes to its profile, each of which is stored at once.
export class Calibration {
  device?: Reading;
  // What a button may do.
  actions: string[] = [];
  // The axes whose motors have been seen to push the right way.
  readonly checked = new Set<string>();
  // The latest request. A reading that was asked for before its answer is out of date.
  pending: Promise<unknown> = Promise.resolve();
  private filled = "";

  constructor(readonly link: Link) {}

  change(edit: (profile: Profile) => void, news = "Stored."): void {
    if (!this.device) return;
    edit(this.device.profile);
    this.store({ profile: this.device.profile }, news);
  }

  forget(): void {
    if (!this.device) return;
    this.checked.clear();
    this.store({ forget: this.device.name }, "Forgotten.");
  }

  // A motor that pushed the wrong way would run to its stop, so whatever may turn it round asks for a new check.
  distrust({ motor }: Profile, channel: string): void {
    motor.limit = 0;
    this.checked.delete(channel);
  }

  // Says once, after each change, that the form must be filled.
  takeChange(): boolean {
    const before = this.filled;
    this.filled = JSON.stringify([this.device?.id, this.device?.profile, [...this.checked]]);
    return this.filled !== before;
  }

  readonly complain = (error: unknown): void => {
    show("notice", causeOf(error));
    this.filled = "";
  };

  private store(request: { profile: Profile } | { forget: string }, news: string): void {
    this.pending = this.link.call("/hadley/handle/calibrate", request).then(() => show("notice", news), this.complain);
  }
}
