/**
 * Bundles src/ into static/. The bundles are committed, so that installing needs no Node.js.
 * With `--check`, writes nothing and exits with status 1 if a bundle is missing or stale.
 */

import { existsSync, readFileSync } from "node:fs";
import { relative } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";

const { check } = parseArgs({ options: { check: { type: "boolean", default: false } } }).values;

const commonOptions = {
  absWorkingDir: import.meta.dirname,
  target: "es2025",
  minify: true,
  // The output must not depend on whether a tsconfig.json exists in a parent directory.
  tsconfigRaw: {},
  banner: { js: "// Generated from api/web/src by `npm run build`. Do not edit." },
  write: !check,
};

const results = await Promise.all([
  build({
    ...commonOptions,
    // Each bundle finds the server's root two directories above its own URL.
    entryPoints: ["src/console/main.js", "src/dashboard/main.js", "src/demo/main.js", "src/widget/element.js"],
    outbase: "src",
    outdir: "static",
    bundle: true,
    format: "esm",
  }),
  // Not bundled: the loader must remain valid both as a classic script and as a module.
  build({ ...commonOptions, entryPoints: ["src/widget/loader.js"], outfile: "static/widget.js" }),
]);

if (check) {
  for (const { path, contents } of results.flatMap(({ outputFiles }) => outputFiles)) {
    if (existsSync(path) && readFileSync(path).equals(contents)) continue;
    console.error(`${relative(process.cwd(), path)} is stale. Run \`npm run build\` and commit the result.`);
    process.exitCode = 1;
  }
}
