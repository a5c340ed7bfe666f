import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";

/** A digest of the files' names and contents. */
export function digest(files) {
  const hash = createHash("sha256");
  for (const file of files) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

/** What an earlier run left in a stamp file, or "" if there is none. */
export function readStamp(file) {
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}
