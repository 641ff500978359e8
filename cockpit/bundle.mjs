// Builds the site into a folder: node bundle.mjs FOLDER. bundle.cmake lists the same files.
import { readdirSync, readFileSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { argv } from "node:process";
import { fileURLToPath, URL } from "node:url";

import { build } from "esbuild";

const source = fileURLToPath(new URL(".", import.meta.url));

// Each is served under its name, with all that it imports.
const ENTRIES = [
  ["index", "index.html"],
  ["icon", "icon.svg"],
  ["cockpit", "main.ts"],
  ["cockpit", "style.css"],
  ["view", "view/worker.ts"],
  ["capture", "capture/capture.html"],
  ["capture", "capture/main.ts"],
  ["capture", "capture/capture.css"],
  ["capture-view", "capture/worker.ts"],
  ...readdirSync(join(source, "pages")).map((file) => [parse(file).name, `pages/${file}`]),
];

// A page's source is its title and its body.
function wholePage({ path }) {
  const name = parse(path).name.replace(/^index$/, "cockpit");
  const contents = `<!doctype html>
<html lang="en">
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<link rel="icon" href="icon.svg" />
<link rel="stylesheet" href="${name}.css" />
<script type="module" src="${name}.js"></script>
${readFileSync(path, "utf8")}</html>
`;
  return { contents, loader: "copy" };
}

await build({
  absWorkingDir: source,
  entryPoints: ENTRIES.map(([out, file]) => ({ out, in: file })),
  outdir: resolve(argv[2]),
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".svg": "copy" },
  plugins: [{ name: "pages", setup: ({ onLoad }) => onLoad({ filter: /\.html$/ }, wholePage) }],
  logLevel: "warning",
});
