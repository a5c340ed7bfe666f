import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { install } from "./install.js";
import { digest, readStamp } from "./stamp.js";

const OUT = "target/classes/dev/dwell/web";
const STAMP = "target/built";

const sources = readdirSync("src", { recursive: true })
  .map((name) => join("src", name))
  .filter((file) => statSync(file).isFile())
  .sort();
const inputs = digest([...sources, "package-lock.json", "tsconfig.json", "scripts/build.js"]);

if (readStamp(STAMP) !== inputs || !existsSync(OUT)) {
  install({ linters: false });
  const { build } = await import("esbuild");
  rmSync(OUT, { recursive: true, force: true });
  await build({
    entryPoints: ["src/app.tsx", "src/standalone.tsx", "src/index.html", "src/icon.svg"],
    loader: { ".html": "copy", ".svg": "copy" },
    outdir: OUT,
    bundle: true,
    minify: true,
    target: "es2022",
    logLevel: "warning",
  });
  writeFileSync(STAMP, inputs);
}
