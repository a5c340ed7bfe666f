import { useState } from "preact/hooks";
import type { Config } from "../../api/types";
import { chooseFiles } from "../../app/OpenFiles";
import { ROOT } from "../../app/route";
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
        {config.write && <FileDrop />}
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

function FileDrop() {
  return (
    <Panel title="Open a recording">
      <button type="button" class="drop" onClick={chooseFiles}>
        <b>Drop files anywhere, or click to choose them</b>
        <span class="muted">
          JFR, .dwell, pprof, OTLP, speedscope, perf script or collapsed stacks. Each is stored as if it had just ended.
        </span>
      </button>
    </Panel>
  );
}
