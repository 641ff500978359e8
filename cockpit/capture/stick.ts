import { isShortcut, onKeysLost } from "../common/input";
import type { Link } from "../link/link";

// The engine stops the tip if a command is not renewed within 0.45 s.
const RENEW_MS = 100;
const FINE_SHARE = 0.3;

// The keys that move the tip along, and against, each of its axes; then those that turn it about them. Seen from
// inside the end effector, x is up, y is left and z points back.
const AXES = [
  ["ArrowUp", "ArrowDown"],
  ["ArrowLeft", "ArrowRight"],
  ["KeyS", "KeyW"],
  ["KeyJ", "KeyL"],
  ["KeyK", "KeyI"],
  ["KeyQ", "KeyE"],
];

// While no key is down, it sends nothing.
export function flyByKeyboard(link: Link): void {
  const held = new Set<string>();
  const sent = AXES.map(() => 0);
  let fast = false;

  function send(): void {
    AXES.forEach(([along, against], axis) => {
      const share = (Number(held.has(along)) - Number(held.has(against))) * (fast ? 1 : FINE_SHARE);
      if (share !== 0 || sent[axis] !== 0) link.command({ name: "move_tip", axis, share });
      sent[axis] = share;
    });
  }

  function releaseAll(): void {
    held.clear();
    send();
  }

  addEventListener("keydown", (event) => {
    if (isShortcut(event)) return;
    fast = event.shiftKey;
    if (!AXES.flat().includes(event.code)) return;
    event.preventDefault();
    if (event.repeat) return;
    held.add(event.code);
    send();
  });
  addEventListener("keyup", (event) => {
    fast = event.shiftKey;
    if (held.delete(event.code)) send();
  });
  onKeysLost(releaseAll);
  setInterval(send, RENEW_MS);
}
