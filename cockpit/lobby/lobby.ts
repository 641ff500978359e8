import { byId, setAttributes, show } from "../common/dom";
import { capitalised, causeOf } from "../common/text";
import { pageUrl } from "../link/address";
import type { Link } from "../link/link";
import type { Choice } from "./messages";

const EDITED = "hadley.edited";

export function tell(tone: "plain" | "good" | "alarm", text: string): void {
  setAttributes(byId("outcome"), { "data-tone": tone });
  show("outcome", text);
}

export function tellFailure(error: unknown): void {
  tell("alarm", `${capitalised(causeOf(error))}.`);
}

// Goes to the cockpit once the present drive has ended and the new one has begun. If it is refused, says why.
export async function startDrive(link: Link, choice: Choice): Promise<void> {
  tell("plain", "Loading…");
  link.onNewDrive = () => location.assign(pageUrl(""));
  try {
    await link.call("/hadley/start", choice);
    tell("plain", "Parking the platform, and writing the report of the last drive…");
  } catch (error) {
    link.onNewDrive = undefined;
    tellFailure(error);
  }
}

// What the editor is to open. It does not go in the address, where another site could put a file's name.
export const edited = {
  get: (): Choice | null => JSON.parse(sessionStorage.getItem(EDITED) ?? "null") as Choice | null,
  set: (choice: Choice): void => sessionStorage.setItem(EDITED, JSON.stringify(choice)),
};
