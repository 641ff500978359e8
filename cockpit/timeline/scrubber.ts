import { add, setText } from "../common/dom";
import { onKeys } from "../common/input";
import { clockText } from "../common/text";
import type { Link } from "../link/link";
import { describe, timeOf } from "./messages";

const UPDATE_MS = 100;
const SKIP_S = 10;
// After a seek, the thumb stays where it was put until the engine has had time to follow.
const SETTLE_MS = 600;
const STATES: Partial<Record<string, string>> = {
  live: "Live",
  paused: "Paused",
  playing: "Replay",
  still: "Replay, paused",
  preparing: "Getting ready to drive",
};

// Pauses a drive, moves through what has been driven, and takes over from there.
export class Scrubber {
  state = "live";
  readonly element: HTMLElement;
  private time_s = 0;
  private end_s = 0;
  private sought_ms = -Infinity;
  private readonly play: HTMLButtonElement;
  private readonly slider: HTMLInputElement;
  private readonly pins: HTMLElement;
  private readonly clock: HTMLElement;
  private readonly label: HTMLElement;
  private readonly takeOver: HTMLButtonElement;

  constructor(
    parent: Element,
    private readonly link: Link,
  ) {
    const bar = (this.element = add(parent, "div", { id: "scrubber", role: "group", ariaLabel: "Time" }));
    this.play = add(bar, "button", { id: "play", onclick: () => this.togglePause() });
    add(bar, "button", { textContent: `−${SKIP_S} s`, onclick: () => this.skip(-1) });
    const rail = add(bar, "div", { className: "rail" });
    this.pins = add(rail, "div", { className: "pins" });
    this.slider = add(rail, "input", { type: "range", min: "0", step: "0.1", ariaLabel: "Moment" });
    this.slider.oninput = () => this.seek(this.slider.valueAsNumber);
    // Its arrow keys must not steer as well.
    this.slider.onkeydown = (event) => event.key.startsWith("Arrow") && event.stopPropagation();
    this.clock = add(bar, "span", { className: "clock" });
    this.label = add(bar, "strong", { id: "timeline-state", role: "status" });
    this.takeOver = add(bar, "button", { id: "take-over", textContent: "Take over here" });
    this.takeOver.onclick = () => link.command({ name: "take_over" });
    // Focus left on a button or the slider would swallow the driving keys.
    bar.onpointerup = () => setTimeout(() => bar.querySelector<HTMLElement>(":focus")?.blur());

    link.subscribe("/odom", (_, time_s) => (this.time_s = time_s));
    link.subscribe("/hadley/timeline", ({ state, end_s }) => {
      this.state = state;
      this.end_s = end_s;
    });
    link.subscribe("/hadley/event_log", ({ events }) => {
      this.pins.replaceChildren();
      for (const event of events) {
        const text = `${clockText(timeOf(event))} ${describe(event)}`;
        const pin = add(this.pins, "button", { title: text, ariaLabel: text, onclick: () => this.seek(timeOf(event)) });
        pin.dataset.name = event.name;
        pin.style.setProperty("--time", String(timeOf(event)));
      }
    });
    setInterval(() => this.update(), UPDATE_MS);
  }

  togglePause(): void {
    this.link.command({ name: this.running ? "pause" : "resume" });
  }

  skip(direction: 1 | -1): void {
    const from_s = this.settling ? this.slider.valueAsNumber : this.time_s;
    this.seek(Math.max(0, from_s + direction * SKIP_S));
  }

  seek(time_s: number): void {
    this.sought_ms = performance.now();
    this.slider.valueAsNumber = time_s;
    this.link.command({ name: "seek", time_s });
  }

  private get running(): boolean {
    return this.state === "live" || this.state === "playing";
  }

  private get settling(): boolean {
    return performance.now() - this.sought_ms < SETTLE_MS;
  }

  private update(): void {
    if (this.element.dataset.state !== this.state) this.element.dataset.state = this.state;
    if (this.element.offsetParent === null) return;
    const recorded = this.state !== "live" && this.state !== "paused";
    const end_s = recorded ? this.end_s : this.time_s;
    if (!this.settling) Object.assign(this.slider, { max: String(end_s), value: String(this.time_s) });
    this.pins.style.setProperty("--end", String(Math.max(end_s, 0.1)));
    this.slider.ariaValueText = clockText(this.time_s);
    this.takeOver.disabled = !recorded || this.state === "preparing";
    setText(this.play, this.running ? "Pause" : recorded ? "Play" : "Resume");
    setText(this.clock, `${clockText(this.time_s)} / ${clockText(end_s)}`);
    setText(this.label, STATES[this.state] ?? this.state);
  }
}

// On a driving page the scrubber shows only while the drive is not live.
export function mountScrubber(parent: Element, link: Link): void {
  const scrubber = new Scrubber(parent, link);
  scrubber.element.classList.add("shy");
  onKeys({
    q: () => scrubber.togglePause(),
    pause: () => scrubber.togglePause(),
    BracketLeft: () => scrubber.skip(-1),
    BracketRight: () => {
      if (scrubber.state !== "live") scrubber.skip(1);
    },
  });
}
