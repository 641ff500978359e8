import { byId, setAttributes, show } from "./dom";

// What a page's banner says.
export interface Notice {
  tone: "good" | "plain" | "warning" | "alarm";
  title: string;
  advice: string;
}

export const LINK_LOST: Notice = {
  tone: "alarm",
  title: "Link lost",
  advice: "Trying again. Is Hadley still running?",
};
export const noPicture = (advice: string): Notice => ({ tone: "warning", title: "No picture", advice });

export function showNotice(notice: Notice | undefined): void {
  setAttributes(byId("banner"), { "data-tone": notice?.tone ?? "none" });
  show("banner-title", notice?.title ?? "");
  show("banner-advice", notice?.advice ?? "");
}
