import { useEffect, useRef, useState } from "preact/hooks";
import { apiUrl, askAgain, request } from "../api/client";
import type { Service } from "../api/types";
import { Failure } from "../parts/Loaded";
import { go, rangeOf, withParams } from "./route";

const CHOOSE = "dwell-choose-files";
const HOUR_MS = 3_600_000;

export function chooseFiles(): void {
  dispatchEvent(new Event(CHOOSE));
}

async function allServices(): Promise<Service[]> {
  return (await request<{ services: Service[] }>(apiUrl("services", { from: 1 }))).services;
}

/** Stores a file under its name, with a number if another file or a real service has that name. */
async function upload(file: File): Promise<string> {
  const identity = `${file.size}-${file.lastModified}`;
  const taken = (await allServices()).filter(({ labels }) => !labels.file?.includes(identity)).map(({ name }) => name);
  let service = file.name;
  for (let number = 2; taken.includes(service); number++) service = `${file.name} (${number})`;
  await request(apiUrl("upload", { service, label: `file=${identity}`, now: "true" }), { method: "POST", body: file });
  return service;
}

/** A file that was stored before keeps the time that it was given then, and a long one reaches back past the last hour. */
async function addressOf(name: string): Promise<string> {
  const stored = (await allServices()).find((service) => service.name === name);
  const outside = stored && Date.parse(stored.from) < Date.now() - HOUR_MS / 2;
  return withParams("/profile", { service: name, ...(outside && rangeOf(stored)) });
}

/** Takes files that are chosen, or dropped anywhere on the page. One opens at once; several are listed on the overview. */
export function OpenFiles() {
  const input = useRef<HTMLInputElement>(null);
  const [reading, setReading] = useState("");
  const [errors, setErrors] = useState<string[]>([]);
  const open = async (files: File[]) => {
    const stored: string[] = [];
    const failed = (name: string) => (error: Error) => setErrors((old) => [...old, `${name}: ${error.message}`]);
    setErrors([]);
    for (const file of files) {
      setReading(file.name);
      await upload(file).then((service) => stored.push(service), failed(file.name));
    }
    setReading("");
    if (stored.length === 0) return;
    go(stored.length > 1 ? withParams("/", {}) : await addressOf(stored[0]));
    askAgain();
  };
  useEffect(() => {
    const abort = new AbortController();
    const options = { signal: abort.signal };
    const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault(), options);
    addEventListener(
      "drop",
      (event) => {
        if (!hasFiles(event)) return;
        event.preventDefault();
        void open([...(event.dataTransfer?.files ?? [])]);
      },
      options,
    );
    addEventListener(CHOOSE, () => input.current?.click(), options);
    return () => abort.abort();
  }, []);
  return (
    <>
      <button type="button" title="Or drop them anywhere on the page" onClick={chooseFiles}>
        Open files
      </button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          void open([...(currentTarget.files ?? [])]);
          // Otherwise choosing the same file again would be no change.
          currentTarget.value = "";
        }}
      />
      {(reading || errors.length > 0) && (
        <div class="panel uploads" role="status">
          {reading && <b>Reading {reading}…</b>}
          {errors.map((error) => (
            <Failure key={error} message={error} />
          ))}
          {!reading && (
            <button type="button" onClick={() => setErrors([])}>
              Close
            </button>
          )}
        </div>
      )}
    </>
  );
}

export function RemoveFile({ name }: { name: string }) {
  const [error, setError] = useState("");
  const remove = async () => {
    for (const instance of (await allServices()).find((service) => service.name === name)?.labels.instance ?? []) {
      await request(apiUrl("upload", { service: name, instance }), { method: "DELETE" });
    }
    askAgain();
  };
  return (
    <>
      <button
        type="button"
        class="small"
        aria-label={`Remove ${name}`}
        onClick={() => remove().catch((failure: Error) => setError(failure.message))}
      >
        Remove
      </button>
      {error && <Failure message={error} />}
    </>
  );
}
