// Builds the site into a folder: node bundle.mjs FOLDER. Each file of pages/ is served, with all that it imports.
import { readdirSync, readFileSync } from "node:fs";
import { parse, resolve } from "node:path";
import { argv } from "node:process";
import { fileURLToPath, URL } from "node:url";

import { build } from "esbuild";

const pages = fileURLToPath(new URL("pages", import.meta.url));

// A page's source is its title and its body, in which <!-- notices --> stands for common/notices.html.
function wholePage({ path }) {
  const name = parse(path).name.replace(/^index$/, "cockpit");
  const notices = readFileSync(new URL("common/notices.html", import.meta.url), "utf8");
  const contents = `<!doctype html>
<html lang="en">
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<link rel="icon" href="icon.svg" />
<link rel="stylesheet" href="${name}.css" />
<script type="module" src="${name}.js"></script>
${readFileSync(path, "utf8").replace("<!-- notices -->", notices)}</html>
`;
  return { contents, loader: "copy" };
}

await build({
  absWorkingDir: pages,
  entryPoints: readdirSync(pages).map((file) => `./${file}`),
  outdir: resolve(argv[2]),
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".svg": "copy", ".json": "copy", ".glsl": "text" },
  plugins: [{ name: "pages", setup: ({ onLoad }) => onLoad({ filter: /\.html$/ }, wholePage) }],
  logLevel: "warning",
});
