openapi: 3.1.0
info:
  title: Dwell
  version: "1"
  description: >
    Answers have the shapes of the CLI's `--json`; fields may be added. Shares are fractions of 1, and what was not
    measured is null. Agents push over gRPC (`dwell.v1.Ingest/Push`) on the same port.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers:
  - url: http://127.0.0.1:4141
security: [{token: []}, {session: []}, {}]
paths:
  /healthz:
    get:
      summary: 200 while this node can do the work of all its roles.
      security: []
      responses: {"200": {description: Healthy.}, default: &error {$ref: "#/components/responses/Error"}}
  /metrics:
    get:
      summary: The server's metrics, the services' requests and findings, and the agents' health.
      responses: {"200": {description: Prometheus's text format., content: {text/plain: {}}}, default: *error}
  /api/v1/services:
    get:
      summary: Every service, with its figures for the range.
      parameters:
        - &anyService {name: service, in: query, schema: {type: string}, description: Only this service.}
        - &from {name: from, in: query, schema: {type: string}, description: "RFC 3339, epoch milliseconds, `now-1h`, or `+30s` from the service's first data. By default an hour before `to`."}
        - &to {name: to, in: query, schema: {type: string, default: now}, description: "The end, which is not part of the range."}
      responses:
        "200": {description: "The services.", content: {application/json: {schema: {properties: {services: {type: array, items: {$ref: "#/components/schemas/Service"}}}}}}}
        default: *error
  /api/v1/top:
    get:
      summary: The heaviest frames.
      parameters:
        - &service {name: service, in: query, required: true, schema: {type: string}}
        - *from
        - *to
        - &type {name: type, in: query, schema: {type: string}, description: "`cpu` where present; `wall`, `alloc`, `lock`, `exception`, a perf event, or another format's sample type."}
        - &event {name: event, in: query, schema: {type: string}, description: Only profiles made from this raw event.}
        - &thread {name: thread, in: query, schema: {type: string}, description: A regular expression found in the thread's name.}
        - &request {name: request, in: query, schema: {type: string}, description: An endpoint's exact name.}
        - &trace {name: trace, in: query, schema: {type: string}, description: A trace id.}
        - &label {name: label, in: query, schema: {type: array, items: {type: string}}, description: "`KEY=VALUE` of the instance or the request; all must match."}
        - &instance {name: instance, in: query, schema: {type: string}, description: One run of one JVM.}
        - &host {name: host, in: query, schema: {type: string}, description: "Short for `label=host=NAME`."}
        - &pod {name: pod, in: query, schema: {type: string}, description: "Short for `label=pod=NAME`."}
        - &focus {name: focus, in: query, schema: {type: string}, description: Only stacks with a frame that this expression finds.}
        - &ignore {name: ignore, in: query, schema: {type: string}, description: No stack with a frame that this expression finds.}
        - &hide {name: hide, in: query, schema: {type: string}, description: Leave the frames that this expression finds out of every stack.}
        - &stacked {name: stacked, in: query, schema: {type: boolean}, description: "Put handed-over work under the stack that handed it over, after a `[handed over]` frame. The note `stacked` says how much that is."}
        - &app {name: app, in: query, schema: {type: string}, description: "The application's package prefixes, with commas between them."}
        - &limit {name: limit, in: query, schema: {type: integer, minimum: 0}, description: "The most rows or nodes; 0 for all."}
        - &by {name: by, in: query, schema: {enum: [method, line, class, package, app, thread, state, request, object], default: method}}
        - &sort {name: sort, in: query, schema: {enum: [self, total], default: self}}
      responses:
        "200": {description: Frames by weight., content: {application/json: {schema: {$ref: "#/components/schemas/Top"}}}}
        default: *error
  /api/v1/flame:
    get:
      summary: A flame graph.
      parameters: &flameParameters
        [*service, *from, *to, *type, *event, *thread, *request, *trace, *label, *instance, *host, *pod, *focus, *ignore, *hide, *stacked, *app, *limit,
         &inverted {name: inverted, in: query, schema: {type: boolean}, description: Leaves at the root.},
         &fold {name: fold, in: query, schema: {type: boolean}, description: Each run of library frames as one.},
         &root {name: root, in: query, schema: {type: string}, description: A JSON array of the frames from the root to the part to load.}]
      responses: &flame
        "200": {description: The graph., content: {application/json: {schema: {$ref: "#/components/schemas/Flame"}}}}
        default: *error
    post:
      summary: The same, with a `root` too long for an address.
      parameters: *flameParameters
      requestBody: &form {content: {application/x-www-form-urlencoded: {schema: {properties: {root: {type: string}}}}}}
      responses: *flame
  /api/v1/timeline:
    get:
      summary: Weight against time.
      parameters:
        [*service, *from, *to, *type, *event, *thread, *request, *trace, *label, *instance, *host, *pod, *focus, *ignore, *stacked,
         &step {name: step, in: query, schema: {type: string}, description: "Such as `10s`. By default a round length that gives at most 240 steps."}]
      responses:
        "200": {description: "The steps.", content: {application/json: {schema: {$ref: "#/components/schemas/Timeline"}}}}
        default: *error
  /api/v1/timeline/threads:
    get:
      summary: Each thread's weight against time.
      parameters: [*service, *from, *to, *type, *event, *thread, *request, *trace, *label, *instance, *host, *pod, *focus, *ignore, *limit, *step]
      responses:
        "200": {description: "The heaviest threads first.", content: {application/json: {schema: {$ref: "#/components/schemas/ThreadTimeline"}}}}
        default: *error
  /api/v1/latency:
    get:
      summary: The latency of requests against time. A batch's requests count at its middle.
      parameters: [*service, *from, *to, *request, *label, *instance, *host, *pod, *step]
      responses:
        "200": {description: "Percentiles, and a heat map.", content: {application/json: {schema: {$ref: "#/components/schemas/Latency"}}}}
        default: *error
  /api/v1/share:
    get:
      summary: How much is in stacks with a frame that a pattern finds.
      parameters:
        [*service, *from, *to, *type, *event, *thread, *request, *trace, *label, *instance, *host, *pod, *focus, *ignore, *hide, *stacked, *limit,
         {name: pattern, in: query, required: true, schema: {type: string}, description: "A regular expression; `regex` is another name for it."}]
      responses:
        "200": {description: "`share`, `weight`, `samples`, and the `frames` that matched.", content: &object {application/json: {schema: {type: object}}}}
        default: *error
  /api/v1/calls:
    get:
      summary: One frame's callers and callees.
      parameters:
        [*service, *from, *to, *type, *event, *thread, *request, *trace, *label, *instance, *host, *pod, *focus, *ignore, *hide, *stacked, *limit,
         *by, {name: frame, in: query, schema: {type: string}, description: Its exact name.},
         {name: regex, in: query, schema: {type: string}, description: "In place of `frame`, all frames that this finds."}]
      responses:
        "200": {description: "Its weight, callers and callees.", content: {application/json: {schema: {$ref: "#/components/schemas/Calls"}}}}
        default: *error
  /api/v1/compare:
    get:
      summary: What changed for each endpoint. The sides are chosen as for `diff`; without a base they are the last two versions.
      parameters: [*service, *from, *to, *request, *label, *app, *limit,
         &baseService {name: base-service, in: query, schema: {type: string}},
         &baseFrom {name: base-from, in: query, schema: {type: string}},
         &baseTo {name: base-to, in: query, schema: {type: string}},
         &baseLabel {name: base-label, in: query, schema: {type: array, items: {type: string}}}]
      responses:
        "200": {description: "The endpoints, and the regressions.", content: {application/json: {schema: {$ref: "#/components/schemas/Comparison"}}}}
        default: *error
  /api/v1/diff:
    get:
      summary: What changed. The plain parameters select the later side, and each `base-NAME` replaces `NAME` for the earlier one.
      parameters:
        [*service, *from, *to, *type, *event, *thread, *request, *label, *instance, *host, *pod, *focus, *ignore, *hide, *stacked, *limit, *by,
         *sort, *baseService, *baseFrom, *baseTo, *baseLabel,
         &per {name: per, in: query, schema: {enum: [operation, second, run, share]}, description: By default the best that both sides allow.},
         &ops {name: ops, in: query, schema: {type: string}, description: "Both sides' numbers of operations, such as `1000,1200`."}]
      responses:
        "200": {description: "The frames by size of change.", content: {application/json: {schema: {$ref: "#/components/schemas/Diff"}}}}
        default: *error
  /api/v1/diff/flame:
    get:
      summary: The differential flame graph.
      parameters: &diffParameters
        [*service, *from, *to, *type, *event, *thread, *request, *label, *instance, *host, *pod, *focus, *ignore, *hide, *stacked, *limit,
         *baseService, *baseFrom, *baseTo, *baseLabel, *per, *ops, *inverted, *fold, *root]
      responses: *flame
    post:
      summary: The same, with a `root` too long for an address.
      parameters: *diffParameters
      requestBody: *form
      responses: *flame
  /api/v1/gate:
    get:
      summary: Passes or fails a change, with each JVM as one run. The sides are chosen as for `diff`.
      parameters:
        [*service, *from, *to, *type, *event, *thread, *request, *label, *focus, *ignore, *hide, *app, *baseService, *baseFrom, *baseTo, *baseLabel, *per,
         {name: tolerance, in: query, schema: {type: string, default: 5%}},
         {name: max-share, in: query, schema: {type: array, items: {type: string}}, description: "`REGEX=SHARE`."},
         {name: max-per-op, in: query, schema: {type: string}},
         {name: base-ops, in: query, schema: {type: string}},
         {name: new-ops, in: query, schema: {type: string}}]
      responses: {"200": {description: "As `dwell gate --json`.", content: *object}, default: *error}
  /api/v1/correlate:
    get:
      summary: The frames where an event also costs time.
      parameters:
        [*service, *from, *to, *thread, *request, *label, *instance, *host, *pod, *focus, *ignore, *hide, *limit, *by,
         {name: types, in: query, schema: {type: string}, example: "cache-misses,cycles"}]
      responses: {"200": {description: "As `dwell correlate --json`.", content: *object}, default: *error}
  /api/v1/summary:
    get:
      summary: What the range holds, and how far it can be trusted.
      parameters: [*service, *from, *to, *type, *event, *thread, *request, *label, *instance, *host, *pod]
      responses: {"200": {description: "As `dwell summary --json`.", content: *object}, default: *error}
  /api/v1/export:
    get:
      summary: Any query as a file.
      parameters:
        [*service, *from, *to, *type, *event, *thread, *request, *trace, *label, *instance, *host, *pod, *focus, *ignore, *hide, *stacked,
         {name: format, in: query, schema: {enum: [pprof, otlp, collapsed, speedscope], default: pprof}},
         {name: contexts, in: query, schema: {type: boolean}, description: "Keep threads, states, classes and requests apart."}]
      responses: {"200": {description: The file., content: {"*/*": {}}}, default: *error}
  /api/v1/endpoints:
    get:
      summary: Each endpoint's count, errors, latency, and its cost and calls for one request.
      parameters: [*service, *from, *to, *request, *label, *instance, *host, *pod, {name: costs, in: query, schema: {type: boolean, default: true}}]
      responses:
        "200": {description: "The heaviest first. If there is none, the first of the `notes` says why.", content: {application/json: {schema: {$ref: "#/components/schemas/Endpoints"}}}}
        default: *error
  /api/v1/slow-requests:
    get:
      summary: The slow requests and tail samples that overlap the range, the latest first. With a `trace` and no range, those of any time.
      parameters:
        [*anyService, *from, *to, *request, *trace, *label, *instance, *host, *pod, *app, *limit,
         &cause {name: cause, in: query, schema: {$ref: "#/components/schemas/Part"}},
         &culprit {name: culprit, in: query, schema: {type: string}},
         &call {name: call, in: query, schema: {type: string}, description: A regular expression. Only requests that made a call whose name has a match.},
         {name: min-ms, in: query, schema: {type: number}},
         {name: max-ms, in: query, schema: {type: number}},
         {name: sort, in: query, schema: {type: string}, description: "`start`, `name`, `duration`, `status`, `cause`, `call` or `trace`, after a minus for descending. It applies before the limit."},
         &tail {name: tail, in: query, schema: {type: boolean, default: true}, description: Whether to include tail samples.}]
      responses:
        "200": {description: "The requests, each with its five heaviest calls. The limit leaves tail samples out first.", content: {application/json: {schema: {$ref: "#/components/schemas/SlowList"}}}}
        default: *error
  /api/v1/slow-requests/flame:
    get:
      summary: Those requests' merged flame graph.
      parameters: &slowParameters [*anyService, *from, *to, *request, *trace, *label, *instance, *host, *pod, *app, *limit, *cause, *culprit, *call, *tail, *inverted, *fold, *root]
      responses: *flame
    post:
      summary: The same, with a `root` too long for an address.
      parameters: *slowParameters
      requestBody: *form
      responses: *flame
  /api/v1/slow-requests/{id}:
    get:
      summary: One slow request, explained.
      parameters: [&id {name: id, in: path, required: true, schema: {type: string}}, *app]
      responses:
        "200": {description: "With all its calls, and `threads`, a call tree for each.", content: {application/json: {schema: {$ref: "#/components/schemas/SlowDetail"}}}}
        default: *error
  /api/v1/slow-requests/{id}/records:
    get:
      summary: Its stacks, one record for each unbranched run of the call tree.
      parameters: [*id]
      responses:
        "200":
          description: "Each has `data`, `thread_name`, `thread_state`, `trigger_millisecond`, `self_millisecond`, `source_snapshot_count` and `parent`."
          content: {application/json: {schema: {type: array}}}
        default: *error
  /api/v1/resources:
    get:
      summary: Utilization, saturation and errors of each resource.
      parameters: [*service, *from, *to, *label, *instance, *host, *pod, *step]
      responses:
        "200": {description: "The table, and its charts.", content: {application/json: {schema: {$ref: "#/components/schemas/Resources"}}}}
        default: *error
  /api/v1/findings:
    get:
      summary: What is worth acting on, the most harmful first.
      parameters: [*service, *from, *to, *request, *label, *instance, *host, *pod, *app]
      responses:
        "200": {description: "The findings.", content: {application/json: {schema: {$ref: "#/components/schemas/Findings"}}}}
        default: *error
  /api/v1/memory:
    get:
      summary: Where the memory is, what grows, and leaks. With a base, also what each part was there.
      parameters: [*service, *from, *to, *label, *instance, *host, *pod, *app, *baseService, *baseFrom, *baseTo, *baseLabel]
      responses:
        "200": {description: "Of several JVMs, the average sizes and the worst findings.", content: {application/json: {schema: {$ref: "#/components/schemas/Memory"}}}}
        default: *error
  /api/v1/agents:
    get:
      summary: The agents that reported in the range.
      parameters: [*anyService, *from, *to, *label, *instance, *host, *pod]
      responses:
        "200": {description: "Each as its last batch there describes it.", content: {application/json: {schema: {properties: {agents: {type: array, items: {$ref: "#/components/schemas/Agent"}}}}}}}
        default: *error
  /api/v1/settings:
    get:
      summary: The settings that agents are asked for just now.
      responses:
        "200": {description: "One for each service that has any.", content: {application/json: {schema: {properties: {services: {type: array, items: {$ref: "#/components/schemas/AgentSettings"}}}}}}}
        default: *error
    post:
      summary: Replaces a service's. It needs an `admin` token.
      parameters:
        - *service
        - {name: set, in: query, required: true, schema: {type: array, items: {type: string}}, example: ["events=cpu,wall"]}
        - {name: for, in: query, schema: {type: string, default: 10m}, description: From `1s` to `24h`.}
      responses: &settings
        "200": {description: "Those now in force.", content: {application/json: {schema: {$ref: "#/components/schemas/AgentSettings"}}}}
        default: *error
    delete:
      summary: Ends them. It needs an `admin` token.
      parameters: [*service]
      responses: *settings
  /api/v1/push:
    post:
      summary: A `dwell.v1.Batch`, from an agent behind a proxy that does not pass gRPC.
      requestBody: {required: true, content: {application/x-protobuf: {}}}
      responses: {"200": {description: "A `dwell.v1.PushReply`.", content: {application/x-protobuf: {}}}, default: *error}
  /api/v1/upload:
    post:
      summary: Stores a file of any format that Dwell reads. Sending it again changes nothing.
      parameters:
        - {name: service, in: query, schema: {type: string}, description: "Needed, except that a `.dwell` file may keep its own."}
        - {name: now, in: query, schema: {type: boolean}, description: Shift the file so that its last sample is now.}
        - {name: label, in: query, schema: {type: array, items: {type: string}}, description: "`KEY=VALUE` to store it with."}
      requestBody: {required: true, content: {application/octet-stream: {}}}
      responses:
        "200": {description: "`service`, `instances`, `from`, `to`, `batches`, `duplicates` and `notes`.", content: *object}
        default: *error
    delete:
      summary: Removes an upload. The token must have both rights.
      parameters: [*service, {name: instance, in: query, required: true, schema: {type: string}, description: "One of the upload's `instances`."}]
      responses: {"200": {description: "`batches` and `notes`.", content: *object}, default: *error}
  /v1development/profiles:
    post:
      summary: OTLP profiles, of opentelemetry-proto 1.10 or later.
      parameters: [{name: service, in: query, schema: {type: string}, description: "For resources without a `service.name`."}]
      requestBody: {required: true, content: {application/x-protobuf: {}}}
      responses: {"200": {description: Stored.}, default: *error}
  /ingest:
    post:
      summary: JFR from Pyroscope's Java agent.
      parameters:
        - {name: name, in: query, required: true, schema: {type: string}, example: "shop{region=eu}"}
        - {name: from, in: query, required: true, schema: {type: integer}, description: Epoch seconds.}
        - {name: until, in: query, required: true, schema: {type: integer}, description: Epoch seconds.}
        - {name: sampleRate, in: query, schema: {type: integer}, description: "CPU samples a second, where the recording does not say."}
      requestBody: {required: true, content: {multipart/form-data: {schema: {properties: {jfr: {}, labels: {}}}}, application/octet-stream: {}}}
      responses: {"200": {description: Stored.}, default: *error}
  /api/v1/config:
    get:
      summary: What the web app needs to know of this server.
      responses: {"200": {description: "The settings.", content: {application/json: {schema: {$ref: "#/components/schemas/Config"}}}}, default: *error}
  /api/v1/session:
    post:
      summary: Trades a token that may read for the web app's cookie.
      security: []
      requestBody: {required: true, content: {text/plain: {}}}
      responses: {"200": {description: The cookie is set.}, default: *error}
    delete:
      summary: Ends the session on the server, and clears the cookie.
      security: []
      responses: {"200": {description: The cookie is cleared.}}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
    session: {type: apiKey, in: cookie, name: dwell-session}
  responses:
    Error:
      description: >
        400 bad input, 401 no valid token, 403 not allowed, 404 not there, 413 too large, 422 the query is too heavy,
        429 no room just now, 503 the store is away. Only the last two are worth a retry.
      content: {application/json: {schema: {properties: {error: {type: string}}}}}
  schemas:
    Note:
      description: "Something that weakens a result."
      type: object
      required: [code, message]
      properties:
        code: {type: string}
        message: {type: string}
    FrameKind: {enum: [app, library, jdk, native, kernel, synthetic]}
    Per: {enum: [operation, second, run, share], description: "What two sides of a comparison were divided by."}
    Flame:
      description: "A flame graph: `names` and `kinds` are by frame, the other arrays by node, in pre-order."
      type: object
      required: [type, unit, total, samples, names, kinds, depth, name, weight, self, prunedNodes, notes]
      properties:
        type: {type: string}
        unit: {type: string}
        event: {type: [string, "null"]}
        total: {type: number}
        samples: {type: number}
        names: {type: array, items: {type: string}}
        kinds: {type: array, items: {$ref: "#/components/schemas/FrameKind"}}
        depth: {type: array, items: {type: number}}
        name: {type: array, items: {type: number}, description: "An index into `names`."}
        weight: {type: array, items: {type: number}}
        self: {type: array, items: {type: number}, description: "In an inverted graph, the first row has all of it."}
        ending: {oneOf: [{type: array, items: {type: number}}, {type: "null"}], description: "In an inverted graph, the weight of the stacks that go no further."}
        before: {oneOf: [{type: array, items: {type: number}}, {type: "null"}], description: "In a differential graph."}
        per: {oneOf: [{$ref: "#/components/schemas/Per"}, {type: "null"}]}
        prunedNodes: {type: number}
        trust: {required: [engines], properties: {engines: {type: array, items: {type: string}}}}
        notes: {type: array, items: {$ref: "#/components/schemas/Note"}}
    TopRow:
      type: object
      required: [selfSamples, name, self, total]
      properties:
        selfSamples: {type: number}
        name: {type: string}
        self: {type: number}
        total: {type: number}
    Top:
      type: object
      required: [type, event, samples, notes, unit, total, frames, frameCount]
      properties:
        type: {type: string}
        event: {type: string}
        samples: {type: number}
        notes: {type: array, items: {$ref: "#/components/schemas/Note"}}
        unit: {type: string}
        total: {type: number}
        frames: {type: array, items: {$ref: "#/components/schemas/TopRow"}}
        frameCount: {type: number}
    Edge:
      type: object
      required: [name, weight]
      properties:
        name: {type: string}
        weight: {type: number}
    Calls:
      type: object
      required: [unit, total, weight, self, callers, callees]
      properties:
        unit: {type: string}
        total: {type: number}
        weight: {type: number}
        self: {type: number}
        callers: {type: array, items: {$ref: "#/components/schemas/Edge"}}
        callees: {type: array, items: {$ref: "#/components/schemas/Edge"}}
    Timeline:
      type: object
      required: [type, unit, event, from, to, stepMs, level, values, deploys]
      properties:
        event: {type: string}
        deploys: {type: array, items: {$ref: "#/components/schemas/Deploy"}}
        type: {type: string}
        unit: {type: string}
        from: {type: number, description: "Epoch milliseconds, like `to`."}
        to: {type: number}
        stepMs: {type: number}
        level: {type: boolean, description: "Each value is what was held at one moment, as for `heap`, and not what accrued in its step."}
        values: {type: array, items: {type: [number, "null"]}, description: "Null where nothing was recorded."}
    ThreadTimeline:
      type: object
      required: [type, unit, from, to, stepMs, threads, threadCount, notes]
      properties:
        type: {type: string}
        unit: {type: string}
        from: {type: number}
        to: {type: number}
        stepMs: {type: number}
        threads: {type: array, items: {required: [name, total, values], properties: {name: {type: string}, total: {type: number}, values: {type: array, items: {type: number}}}}}
        threadCount: {type: number, description: "Before the limit. Threads of one name count as one."}
        notes: {type: array, items: {$ref: "#/components/schemas/Note"}}
    Latency:
      type: object
      required: [from, to, stepMs, p50Ms, p99Ms, bands, deploys]
      properties:
        from: {type: number}
        to: {type: number}
        stepMs: {type: number}
        p50Ms: {type: array, items: {type: [number, "null"]}, description: "By step; null where no request ended."}
        p99Ms: {type: array, items: {type: [number, "null"]}}
        bands: {type: array, items: {required: [fromMs, toMs, counts], properties: {fromMs: {type: number}, toMs: {type: number}, counts: {type: array, items: {type: number}}}}}
        deploys: {type: array, items: {$ref: "#/components/schemas/Deploy"}}
    DiffRow:
      type: object
      required: [name, before, after, beyondNoise]
      properties:
        name: {type: string}
        before: {type: number}
        after: {type: number}
        beyondNoise: {type: boolean}
    Diff:
      type: object
      required: [before, after, beyondNoise, unit, per, frames, notes]
      properties:
        beyondNoise: {type: boolean, description: "Of the total."}
        before: {type: number}
        after: {type: number}
        unit: {type: string}
        per: {$ref: "#/components/schemas/Per"}
        frames: {type: array, items: {$ref: "#/components/schemas/DiffRow"}}
        notes: {type: array, items: {$ref: "#/components/schemas/Note"}}
    Finding:
      type: object
      required: [code, severity, headline, details, message, cost, advice, evidence, frames, type, peak]
      properties:
        code: {type: string}
        severity: {enum: [high, medium, low]}
        headline: {type: string, description: "The cause and the place."}
        details: {type: string}
        message: {type: string, description: "The two together."}
        cost:
          description: "The time that it takes from requests, or else from the process. Findings are ranked by `seconds`."
          oneOf:
            - {type: "null"}
            - required: [share, text, toRequests, endpoint, seconds]
              properties: {share: {type: number}, text: {type: string}, toRequests: {type: boolean}, endpoint: {type: [string, "null"]}, seconds: {type: number}}
        advice: {type: string}
        evidence: {type: object, additionalProperties: {}}
        frames: {type: array, items: {type: string}}
        type: {type: [string, "null"], description: "The profile type that shows its frames."}
        peak: {type: [string, "null"], description: "When it was worst."}
    Findings:
      type: object
      required: [summary, checked, findings, notes]
      properties:
        summary: {type: string}
        checked: {type: array, items: {type: string}, description: "The kinds of data that there were to check."}
        findings: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        notes: {type: array, items: {$ref: "#/components/schemas/Note"}}
    Deploy:
      type: object
      required: [time, version, previous]
      properties: {time: {type: string}, version: {type: string}, previous: {type: string}}
    Change:
      type: object
      required: [before, after, beyondNoise]
      properties: {before: {type: [number, "null"]}, after: {type: [number, "null"]}, beyondNoise: {type: boolean}}
    EndpointChange:
      type: object
      required: [name, beforeCount, afterCount, meanMs, p50Ms, p90Ms, p99Ms, errorRate, cpuNanosPerRequest, bytesPerRequest, callsPerRequest, calls, frames, tail]
      properties:
        name: {type: string}
        beforeCount: {type: number}
        afterCount: {type: number}
        meanMs: &change {$ref: "#/components/schemas/Change"}
        p50Ms: *change
        p90Ms: *change
        p99Ms: *change
        errorRate: *change
        cpuNanosPerRequest: *change
        bytesPerRequest: *change
        callsPerRequest: *change
        calls:
          type: array
          items:
            required: [kind, name, shortName, caller, perRequest, msPerRequest, requestShare]
            properties: {kind: {type: string}, name: {type: string}, shortName: {type: string}, caller: {type: [string, "null"]}, perRequest: *change, msPerRequest: *change, requestShare: *change}
        frames:
          type: array
          items: {required: [type, name, perRequest], properties: {type: {enum: [cpu, alloc]}, name: {type: string}, perRequest: *change}}
        tail:
          required: [fromMs, share, causes]
          properties:
            fromMs: {type: [number, "null"], description: "The latency from which there are now far more requests."}
            share: {type: number}
            causes:
              type: array
              items:
                required: [cause, culprit, call, kept, medianMs, exampleId]
                properties: {cause: {type: string}, culprit: {type: [string, "null"]}, call: {type: [string, "null"]}, kept: {type: number}, medianMs: {type: number}, exampleId: {type: string}}
    Comparison:
      type: object
      required: [summary, before, after, overall, endpoints, findings, notes]
      properties:
        summary: {type: string}
        before: &side
          required: [version, runs, requests, from, to]
          properties: {version: {type: [string, "null"]}, runs: {type: number}, requests: {type: number}, from: {type: string}, to: {type: string}}
        after: *side
        overall: {description: "Both sides at the later one's mix of endpoints.", properties: {meanMs: *change, cpuNanosPerRequest: *change, bytesPerRequest: *change}}
        endpoints: {type: array, items: {$ref: "#/components/schemas/EndpointChange"}}
        findings: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        notes: {type: array, items: {$ref: "#/components/schemas/Note"}}
    AgentSettings:
      type: object
      required: [service, settings, until]
      properties:
        service: {type: string}
        settings: {type: object, additionalProperties: {type: string}}
        until: {type: [string, "null"]}
    Resource:
      type: object
      required: [name, utilization, saturation, errors, limiting, details]
      properties:
        name: {type: string}
        utilization: {type: [number, "null"]}
        saturation: {type: [number, "null"]}
        errors: {type: [number, "null"]}
        limiting: {type: boolean}
        details: {required: [utilization, saturation, errors], properties: {utilization: {type: string}, saturation: {type: string}, errors: {type: string}}}
    Pool:
      type: object
      required: [name, threads, busy, cpus, runQueue, queued, waitMs, rejections, starved, maxThreads]
      properties:
        name: {type: string}
        threads: {type: [number, "null"]}
        busy: {type: [number, "null"]}
        cpus: {type: [number, "null"]}
        runQueue: {type: [number, "null"]}
        queued: {type: [number, "null"]}
        waitMs: {type: [number, "null"]}
        rejections: {type: [number, "null"], description: "In all, not on average."}
        starved: {type: boolean}
        maxThreads: {type: [number, "null"]}
    UseSeries:
      type: object
      required: [from, to, stepMs, series]
      properties:
        from: {type: string}
        to: {type: string}
        stepMs: {type: number}
        series: {type: object, additionalProperties: {type: array, items: {type: [number, "null"]}}}
    Resources:
      type: object
      required: [bottleneck, findings, summary, resources, pools, notes, charts]
      properties:
        bottleneck: {type: [string, "null"]}
        findings: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        summary: {type: string}
        resources: {type: array, items: {$ref: "#/components/schemas/Resource"}}
        pools: {type: array, items: {$ref: "#/components/schemas/Pool"}}
        notes: {type: array, items: {$ref: "#/components/schemas/Note"}}
        charts: {$ref: "#/components/schemas/UseSeries"}
    Memory:
      type: object
      required: [rssBytes, limitBytes, parts, heap, collections, sites, charts, findings, notes]
      properties:
        rssBytes: {type: [number, "null"], description: The sum of the parts.}
        limitBytes: {type: [number, "null"], description: "The cgroup's limit, or else what the process has and the machine has left."}
        parts:
          type: array
          items:
            required: [name, bytes, growthBytesPerSecond, beforeBytes]
            properties: {name: {type: string}, bytes: {type: number}, growthBytesPerSecond: {type: [number, "null"]}, beforeBytes: {type: [number, "null"]}}
        heap:
          required: [liveBytes, collectedBytes, maxBytes, growthBytesPerSecond, allocatedBytesPerSecond]
          properties:
            liveBytes: {type: [number, "null"], description: What the last collection of the old generation left.}
            collectedBytes: {type: [number, "null"], description: What the last collection of any kind left.}
            maxBytes: {type: [number, "null"]}
            growthBytesPerSecond: {type: [number, "null"]}
            allocatedBytesPerSecond: {type: [number, "null"]}
        collections:
          type: array
          items: {required: [cause, count, pauseMs], properties: {cause: {type: string}, count: {type: number}, pauseMs: {type: number}}}
        sites:
          type: array
          items:
            required: [type, line, objectClass, bytes, samples, path]
            properties: {type: {enum: [heap, native]}, line: {type: string}, objectClass: {type: string}, bytes: {type: number}, samples: {type: number}, path: {type: [string, "null"]}}
        charts: {$ref: "#/components/schemas/UseSeries"}
        findings: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        notes: {type: array, items: {$ref: "#/components/schemas/Note"}}
    Config:
      type: object
      required: [version, files, tokens, admin, write, traceUrl, sourceUrl]
      properties:
        write: {type: boolean, description: "The asker may upload files and remove them."}
        sourceUrl: {type: [string, "null"], description: "The template of `--source-url`."}
        admin: {type: boolean, description: "The asker may change agents' settings."}
        version: {type: string}
        files: {type: boolean, description: "The server shows files that it was started on, and takes no agents."}
        tokens: {type: boolean}
        traceUrl: {type: [string, "null"], description: "The address of a trace in the tracing UI, with `{traceId}` and perhaps `{spanId}` in it."}
    Service:
      type: object
      required: [name, from, to, types, instances, cpuCores, allocBytesPerSecond, requests, slowRequests, appPackages, labels, deploys]
      properties:
        deploys: {type: array, items: {$ref: "#/components/schemas/Deploy"}}
        name: {type: string}
        from: {type: string}
        to: {type: string}
        types: {type: array, items: {type: string}}
        instances: {type: number}
        cpuCores: {type: [number, "null"]}
        allocBytesPerSecond: {type: [number, "null"]}
        requests: {type: number}
        slowRequests: {type: number}
        appPackages: {type: array, items: {type: string}}
        labels: {type: object, additionalProperties: {type: array, items: {type: string}}}
    EndpointCall:
      allOf:
        - {$ref: "#/components/schemas/Call"}
        - type: object
          required: [perRequest, msPerRequest]
          properties:
            perRequest: {type: number}
            msPerRequest: {type: number}
    Endpoint:
      type: object
      required: [name, count, slowCount, errors, meanMs, p50Ms, p90Ms, p99Ms, maxMs, cpuNanosPerRequest, bytesPerRequest, calls]
      properties:
        name: {type: string}
        count: {type: number}
        slowCount: {type: number}
        errors: {type: [number, "null"], description: "Null if the agent does not tell."}
        meanMs: {type: number}
        p50Ms: {type: [number, "null"], description: "The percentiles are right to about 3%."}
        p90Ms: {type: [number, "null"]}
        p99Ms: {type: [number, "null"]}
        maxMs: {type: [number, "null"]}
        cpuNanosPerRequest: {type: [number, "null"]}
        bytesPerRequest: {type: [number, "null"]}
        calls: {type: array, items: {$ref: "#/components/schemas/EndpointCall"}, description: "The heaviest first. The rates are over all the endpoint's requests."}
    Endpoints:
      type: object
      required: [endpoints, notes]
      properties:
        endpoints: {type: array, items: {$ref: "#/components/schemas/Endpoint"}}
        notes: {type: array, items: {$ref: "#/components/schemas/Note"}}
    Agent:
      type: object
      required: [service, host, pod, container, pid, started, instance, labels, lastSeen, version, javaVersion, engine, cpuIntervalMs, dropped, metrics, notes]
      properties:
        service: {type: string}
        host: {type: [string, "null"]}
        pod: {type: [string, "null"]}
        container: {type: [string, "null"]}
        pid: {type: [number, "null"]}
        started: {type: [string, "null"]}
        instance: {type: string}
        labels: {type: object, additionalProperties: {type: string}}
        lastSeen: {type: string}
        version: {type: string}
        javaVersion: {type: string}
        engine: {type: string}
        cpuIntervalMs: {type: number}
        dropped: {type: object, additionalProperties: {type: number}}
        metrics: {type: object, additionalProperties: {type: number}}
        notes: {type: array, items: {$ref: "#/components/schemas/Note"}}
    Part: {enum: [cpu, runQueue, lock, io, wait, gc, queued, unobserved]}
    CallPattern: {enum: [repeated, row-lock, pool, slow]}
    Call:
      description: "What a request's and an endpoint's calls of one kind and name both have."
      type: object
      required: [kind, name, shortName, count, maxMs, errors, caller, rowLockMs, rowLockHolder]
      properties:
        kind: {type: string, description: "`sql`, `connection`, `http`, `grpc`, `redis` or `kafka`; from OpenTelemetry also a database's name, or `other`."}
        name: {type: string, description: "Without literals. `[other]` stands for the names that did not fit."}
        shortName: {type: string, description: "At most 120 characters, without a long select list."}
        count: {type: number}
        maxMs: {type: number}
        errors: {type: number}
        caller: {type: [string, "null"], description: "Such as `com.acme.OwnerController.show:88`."}
        rowLockMs: {type: number, description: "The time spent waiting for row locks, in all."}
        rowLockHolder: {type: [string, "null"], description: "The request that held the lock; null if the wait is only inferred."}
    RequestCall:
      allOf:
        - {$ref: "#/components/schemas/Call"}
        - type: object
          required: [totalMs, pattern]
          properties:
            totalMs: {type: number}
            pattern: {oneOf: [{$ref: "#/components/schemas/CallPattern"}, {type: "null"}]}
    QueueWait:
      description: "The time for which one pool's queue held a request up with one kind of task."
      type: object
      required: [pool, task, waitedMs, busyWith]
      properties:
        pool: {type: [string, "null"], description: "Null for a new thread, or if unknown."}
        task: {type: [string, "null"], description: "The work's class; the request's name if it waited in its server's own queue."}
        waitedMs: {type: number}
        busyWith: {type: array, items: {required: [frame, request, share], properties: {frame: {type: [string, "null"]}, request: {type: [string, "null"]}, share: {type: number}}}, description: "What the pool's threads were doing meanwhile, the commonest first."}
    SlowSummary:
      type: object
      required: [id, service, instance, name, traceId, spanId, labels, start, durationMs, thresholdMs, finished, tail, status, failed, cause, culprit, breakdown, deadlock, calls, dominantCall, queues]
      properties:
        id: {type: string}
        service: {type: string}
        instance: {type: string}
        name: {type: string}
        traceId: {type: [string, "null"]}
        spanId: {type: [string, "null"]}
        labels: {type: object, additionalProperties: {type: string}}
        start: {type: string}
        durationMs: {type: number}
        thresholdMs: {type: number}
        finished: {type: boolean}
        tail: {type: boolean, description: "Not slow, but an outlier of its endpoint. `thresholdMs` is then where those begin."}
        status: {type: [string, "null"], description: "An HTTP status or a gRPC code."}
        failed: {type: boolean, description: "It threw, or its status blames the server."}
        cause: {$ref: "#/components/schemas/Part"}
        culprit: {type: [string, "null"]}
        breakdown: {required: [cpu, runQueue, lock, io, wait, gc, queued, unobserved], properties: {cpu: &number {type: number}, runQueue: *number, lock: *number, io: *number, wait: *number, gc: *number, queued: *number, unobserved: *number}, description: "Milliseconds by part; they sum to `durationMs`."}
        deadlock: {type: array, items: {type: string}}
        calls: {type: array, items: {$ref: "#/components/schemas/RequestCall"}, description: "The heaviest first."}
        dominantCall: {oneOf: [{$ref: "#/components/schemas/RequestCall"}, {type: "null"}], description: "The call that held it up longest, unless that is minor."}
        queues: {type: array, items: {$ref: "#/components/schemas/QueueWait"}, description: "The longest first; they sum to the breakdown's `queued`."}
    SlowGroup:
      type: object
      required: [name, cause, culprit, dominantCall, tail, count, totalMs, medianMs, maxMs, example]
      properties:
        name: {type: string}
        cause: {$ref: "#/components/schemas/Part"}
        culprit: {type: [string, "null"]}
        dominantCall: {oneOf: [{$ref: "#/components/schemas/RequestCall"}, {type: "null"}]}
        tail: {type: boolean}
        count: {type: number}
        totalMs: {type: number}
        medianMs: {type: number}
        maxMs: {type: number}
        example: {type: string}
    SlowList:
      type: object
      required: [summary, requests, count, tailCount, counted, groups, notes]
      properties:
        summary: {type: string, description: "How many there are, or why there are none."}
        requests: {type: array, items: {$ref: "#/components/schemas/SlowSummary"}}
        count: {type: number, description: "Slow requests and tail samples before the limit."}
        tailCount: {type: number}
        counted: {type: [number, "null"], description: "The requests that ended in the range, fast and slow."}
        groups: {type: array, items: {$ref: "#/components/schemas/SlowGroup"}}
        notes: {type: array, items: {$ref: "#/components/schemas/Note"}}
    TreeNode:
      type: object
      required: [depth, name, line, thread, totalMs, selfMs]
      properties:
        depth: {type: number}
        name: {type: string}
        line: {type: number}
        thread: {type: string}
        totalMs: {type: number}
        selfMs: {type: number}
    LaneSpan:
      type: object
      required: [thread, startMs, endMs, kind, frame, call]
      properties:
        thread: {type: string}
        startMs: {type: number}
        endMs: {type: number}
        kind: {$ref: "#/components/schemas/Part"}
        frame: {type: [string, "null"]}
        call: {type: [number, "null"], description: "An index into the request's calls."}
    SlowDetail:
      allOf:
        - {$ref: "#/components/schemas/SlowSummary"}
        - type: object
          required: [summary, stack, lockOwners, tree, timeline, notes]
          properties:
            summary: {type: string}
            stack: {type: array, items: {type: string}}
            lockOwners: {type: array, items: {required: [thread, lockClass, waitedMs, stack, lines], properties: {lines: {type: array, items: {type: string}}, thread: {type: string}, lockClass: {type: string}, waitedMs: {type: number}, stack: {type: array, items: {type: string}}}}}
            tree: {type: array, items: {$ref: "#/components/schemas/TreeNode"}}
            timeline: {type: array, items: {$ref: "#/components/schemas/LaneSpan"}}
            notes: {type: array, items: {$ref: "#/components/schemas/Note"}}
