import { add, byId } from "../common/dom";
import { pageUrl } from "../link/address";
import type { Link } from "../link/link";

// Links to other pages, by their titles.
export function mountWays(pages: Record<string, string>): void {
  const ways = add(byId("safety"), "nav", { id: "ways" });
  for (const [textContent, page] of Object.entries(pages)) add(ways, "a", { textContent, href: pageUrl(page) });
}

// Once the link has been heard from. A participant's drive, in an experiment, may not be left for another.
export function newDrive(link: Link): Record<string, string> {
  return link.offers("/hadley/start") ? { "New drive": "start.html" } : {};
}
