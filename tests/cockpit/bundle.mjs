import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

// Modules of the cockpit as one script, which exports all that they do and three.js's vectors.
export function bundle(modules, options = {}) {
  const contents = modules.map((name) => `export * from "./${name}";`).join("") + 'export { Vector3 } from "three";';
  const resolveDir = fileURLToPath(new URL("../../cockpit", import.meta.url));
  const stdin = { contents, resolveDir };
  const loader = { ".glsl": "text" };
  return buildSync({ stdin, loader, bundle: true, format: "esm", write: false, ...options }).outputFiles[0].text;
}

export const load = (...modules) =>
  import(`data:text/javascript;base64,${Buffer.from(bundle(modules)).toString("base64")}`);
