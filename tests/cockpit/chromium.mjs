import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

// The system's Chromium, on software WebGL.
export function launchBrowser() {
  const executablePath = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
  if (!executablePath) throw new Error("there is no chromium on PATH");
  const args = ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", "--disable-background-networking"];
  return chromium.launch({ executablePath, args });
}
