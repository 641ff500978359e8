import { byId } from "../common/dom";
import { onKeys } from "../common/input";
import type { Link } from "../link/link";
import type { SceneDescription } from "../link/messages";

// With several vehicles, N boards the next one.
export function offerBoarding(link: Link, { vehicles }: SceneDescription): void {
  if (vehicles.length < 2) return;
  byId("boarding").hidden = false;
  byId("boarding").append(`leave ${vehicles[0].name} for ${vehicles[1].name}`);
  onKeys({
    n: () => {
      const query = new URLSearchParams(location.search);
      if ((link.seat.index + 1) % vehicles.length === 0) query.delete("vehicle");
      else query.set("vehicle", vehicles[1].name);
      location.search = query.toString();
    },
  });
}
