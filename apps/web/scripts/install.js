import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { digest, readStamp } from "./stamp.js";

const STAMP = "node_modules/.dwell-installed";

/** Installs the locked packages unless they are there. The linters are large, so a plain build goes without them. */
export function install({ linters }) {
  const lock = digest(["package-lock.json"]);
  const have = readStamp(STAMP);
  if (have === `${lock} linters` || (have === lock && !linters)) return;
  const scope = linters ? "--include=dev" : "--omit=dev";
  execSync(`npm ci --ignore-scripts --no-audit --no-fund --loglevel=error ${scope}`, { stdio: ["ignore", 2, 2] });
  writeFileSync(STAMP, linters ? `${lock} linters` : lock);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) install({ linters: true });
