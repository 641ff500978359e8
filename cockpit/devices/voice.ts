import { add } from "../common/dom";
import { isShortcut, isTyping, letterOf } from "../common/input";
import { causeOf } from "../common/text";
import { asked } from "../link/address";
import type { Link } from "../link/link";
import { give, type Heard, type VoiceStatus } from "./messages";
import { Microphone } from "./microphone";

const TALK_KEY = "t";
const SHOWN_MS = 8000;

type State = "idle" | "opening" | "listening" | "thinking" | "understood" | "refused" | "fault";

export type Talk = (held: boolean) => void;

// Push to talk, into the page's microphone or else into that of the engine's computer.
class Voice {
  private readonly microphone = new Microphone();
  private atHost = !Microphone.offered() || asked("microphone") === "host";
  private held = false;
  // From the press until the last piece has gone.
  private recording = false;
  private clearing?: number;

  constructor(
    private readonly link: Link,
    private readonly output: HTMLElement,
  ) {
    link.subscribe("/hadley/voice", ({ data }) => {
      const status = JSON.parse(data) as VoiceStatus;
      if (status.fault) this.show("fault", `No voice: ${status.fault}`);
      else if (status.listening) this.show("listening", "Listening at the simulator's computer…");
      else this.showHeard(status);
    });
  }

  talk(held: boolean): void {
    if (held === this.held) return;
    this.held = held;
    if (this.atHost) {
      if (!this.link.connected) return;
      this.link.call("/hadley/voice/talk", { held }).catch((error: unknown) => this.fail(error));
    } else if (!held) {
      this.microphone.stop();
    } else if (!this.recording) {
      this.record().catch((error: unknown) => {
        this.recording = false;
        this.atHost = error instanceof DOMException && error.name === "NotFoundError";
        if (this.atHost) this.show("fault", "No microphone here; the next press uses the simulator's");
        else this.fail(error);
      });
    }
  }

  private async record(): Promise<void> {
    this.recording = true;
    this.show("opening", "Opening the microphone…");
    let [first, failed] = [true, false];
    const fail = (error: unknown): void => {
      if (!failed) this.fail(error);
      failed = true;
    };
    await this.microphone.start((samples, rate_hz, last) => {
      this.recording = !last;
      // A call would wait for the link to come back, and the command would then be a surprise.
      if (!this.link.connected) fail(new Error("the link is down"));
      if (failed) return;
      const piece = { ...(first && { rate_hz }), samples: [...samples], last };
      first = false;
      if (last) this.show("thinking", "…");
      this.link.call("/hadley/voice/hear", piece).then((heard) => {
        if (!last) return;
        if (heard.command) give(this.link, heard.command);
        this.showHeard(heard);
      }, fail);
    });
    this.show("listening", "Listening…");
  }

  private showHeard({ heard, command }: Heard): void {
    if (command) this.show("understood", `✓ “${heard}”`);
    else this.show("refused", heard ? `✕ Not a command: “${heard}”` : "✕ Nothing heard");
  }

  private fail(error: unknown): void {
    this.show("fault", `No voice: ${causeOf(error)}`);
  }

  private show(state: State, text: string): void {
    this.output.dataset.state = state;
    this.output.textContent = text;
    clearTimeout(this.clearing);
    const over = state === "understood" || state === "refused" || state === "fault";
    if (over) this.clearing = setTimeout(() => (this.output.dataset.state = "idle"), SHOWN_MS);
  }
}

// A button to hold, the key T, and what was heard. It returns the way for other buttons to talk.
export function mountVoice(parent: Element, link: Link): Talk {
  if (!link.offers("/hadley/voice/hear")) return () => undefined;
  const row = add(parent, "div", { id: "voice" });
  const output = add(row, "output", { id: "heard" });
  const button = add(row, "button", { id: "talk", type: "button", textContent: "Hold to talk " });
  add(button, "kbd", { textContent: "T" });
  const voice = new Voice(link, output);
  const talk: Talk = (held) => {
    button.ariaPressed = String(held);
    voice.talk(held);
  };

  button.addEventListener("pointerdown", (event) => {
    button.setPointerCapture(event.pointerId);
    talk(true);
  });
  button.addEventListener("lostpointercapture", () => talk(false));
  // A click must not take the focus from the driving keys, nor a long touch open a menu.
  for (const name of ["mousedown", "contextmenu"]) button.addEventListener(name, (event) => event.preventDefault());

  const meant = (event: KeyboardEvent): boolean =>
    letterOf(event) === TALK_KEY || (event.target === button && (event.key === "Enter" || event.key === " "));
  addEventListener("keydown", (event) => {
    if (meant(event) && !event.repeat && !isTyping(event) && !isShortcut(event)) talk(true);
  });
  addEventListener("keyup", (event) => meant(event) && talk(false));
  addEventListener("blur", () => talk(false));
  return talk;
}
