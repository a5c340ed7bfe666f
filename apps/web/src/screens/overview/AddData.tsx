import { useState } from "preact/hooks";
import { apiUrl, request } from "../../api/client";
import type { Config, Service } from "../../api/types";
import { go, ROOT, withParams } from "../../app/route";
import { Failure } from "../../parts/Loaded";
import { Panel } from "../../parts/Panel";

/** The two ways to get data in. `first` is for a server that has none yet. */
export function AddData({ config, first }: { config: Config; first?: boolean }) {
  return (
    <>
      {first && (
        <header class="welcome">
          <h1>No data yet</h1>
          <p class="muted">This page fills by itself once a JVM reports, about ten seconds after it starts.</p>
        </header>
      )}
      <div class="halves">
        {!config.files && <AgentFlags tokens={config.tokens} />}
        <FileDrop />
      </div>
    </>
  );
}

function AgentFlags({ tokens }: { tokens: boolean }) {
  const [copied, setCopied] = useState(false);
  const flags = [
    '-javaagent:"$(dwell agent-path)"',
    `-Ddwell.server=${location.origin}${ROOT}`,
    "-Ddwell.service=my-service",
  ];
  const copy = () => navigator.clipboard.writeText(flags.join(" ")).then(() => setCopied(true));
  return (
    <Panel
      title="Profile a JVM"
      aside={
        window.isSecureContext && (
          <button type="button" onClick={copy}>
            {copied ? "Copied" : "Copy"}
          </button>
        )
      }
    >
      <p class="muted">
        Add these to its <code>java</code> command{tokens && ", and set DWELL_TOKEN in its environment"}.
      </p>
      <pre class="flags">{flags.join(" \\\n")}</pre>
    </Panel>
  );
}

async function services(): Promise<Service[]> {
  return (await request<{ services: Service[] }>(apiUrl("services", { from: 1 }))).services;
}

/** The file's name, with a number if another file or a real service has that name. */
async function serviceFor(fileName: string, identity: string): Promise<string> {
  const taken = (await services()).filter(({ labels }) => !labels.file?.includes(identity)).map(({ name }) => name);
  let name = fileName;
  for (let number = 2; taken.includes(name); number++) name = `${fileName} (${number})`;
  return name;
}

function FileDrop() {
  const [state, setState] = useState<{ busy?: string; error?: string }>({});
  const upload = async (file: File | undefined) => {
    if (!file) return;
    setState({ busy: file.name });
    try {
      const identity = `${file.size}-${file.lastModified}`;
      const service = await serviceFor(file.name, identity);
      const url = apiUrl("upload", { service, label: `file=${identity}`, now: "true" });
      await request(url, { method: "POST", body: file });
      // A file that was stored before keeps the time that it was given then.
      const stored = (await services()).find(({ name }) => name === service);
      const range = stored && { from: Date.parse(stored.from), to: Date.parse(stored.to) + 1 };
      go(withParams("/profile", { service, ...range }));
    } catch (error) {
      setState({ error: `${file.name}: ${(error as Error).message}` });
    }
  };
  return (
    <Panel title="Open a recording">
      <label
        class="drop"
        onDragOver={(event) => event.preventDefault()}
        onDrop={(event) => {
          event.preventDefault();
          void upload(event.dataTransfer?.files[0]);
        }}
      >
        <b>{state.busy ? `Reading ${state.busy}…` : "Drop a file here, or click to choose one"}</b>
        <span class="muted">JFR, .dwell, pprof, OTLP or collapsed stacks. It is stored as if it had just ended.</span>
        <input type="file" onChange={(event) => upload(event.currentTarget.files?.[0])} />
      </label>
      {state.error && <Failure message={state.error} />}
    </Panel>
  );
}
