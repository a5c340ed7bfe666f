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
      summary: The server's metrics, and those of the agents that send to this node.
      responses: {"200": {description: Prometheus's text format., content: {text/plain: {}}}, default: *error}
  /api/v1/services:
    get:
      summary: Every service, with its figures for the range.
      parameters:
        - &anyService {name: service, in: query, schema: {type: string}, description: Only this service.}
        - &from {name: from, in: query, schema: {type: string}, description: "RFC 3339, epoch milliseconds, `now-1h`, or `+30s` from the service's first data. By default an hour before `to`."}
        - &to {name: to, in: query, schema: {type: string, default: now}, description: "The end, which is not part of the range."}
      responses:
        "200": {description: "`services`: each with `name`, `from`, `to`, `types`, `instances`, `cpuCores`, `allocBytesPerSecond`, `requests`, `slowRequests`, `labels` and `appPackages`.", content: &object {application/json: {schema: {type: object}}}}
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
        - {name: sort, in: query, schema: {enum: [self, total], default: self}}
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
        "200": {description: "`from`, `to` and `stepMs` in milliseconds, and `values`, null where nothing was recorded.", content: *object}
        default: *error
  /api/v1/share:
    get:
      summary: How much is in stacks with a frame that a pattern finds.
      parameters:
        [*service, *from, *to, *type, *event, *thread, *request, *trace, *label, *instance, *host, *pod, *focus, *ignore, *hide, *stacked, *limit,
         {name: pattern, in: query, required: true, schema: {type: string}, description: "A regular expression; `regex` is another name for it."}]
      responses:
        "200": {description: "`share`, `weight`, `samples`, and the `frames` that matched.", content: *object}
        default: *error
  /api/v1/calls:
    get:
      summary: One frame's callers and callees.
      parameters:
        [*service, *from, *to, *type, *event, *thread, *request, *trace, *label, *instance, *host, *pod, *focus, *ignore, *hide, *stacked, *limit,
         {name: frame, in: query, required: true, schema: {type: string}, description: Its exact name.}]
      responses:
        "200": {description: "`weight`, `self`, `callers` and `callees`.", content: *object}
        default: *error
  /api/v1/diff:
    get:
      summary: What changed. The plain parameters select the later side, and each `base-NAME` replaces `NAME` for the earlier one.
      parameters:
        [*service, *from, *to, *type, *event, *thread, *request, *label, *instance, *host, *pod, *focus, *ignore, *hide, *stacked, *limit, *by,
         &baseService {name: base-service, in: query, schema: {type: string}},
         &baseFrom {name: base-from, in: query, schema: {type: string}},
         &baseTo {name: base-to, in: query, schema: {type: string}},
         &baseLabel {name: base-label, in: query, schema: {type: array, items: {type: string}}},
         &per {name: per, in: query, schema: {enum: [operation, second, run, share]}, description: By default the best that both sides allow.},
         &ops {name: ops, in: query, schema: {type: string}, description: "Both sides' numbers of operations, such as `1000,1200`."}]
      responses:
        "200": {description: "`per`, `before`, `after`, and `frames` by size of change, each with `beyondNoise`.", content: *object}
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
        "200":
          description: The heaviest first. If there is none, the first of the `notes` says why.
          content: {application/json: {schema: {properties: {endpoints: {type: array, items: {$ref: "#/components/schemas/Endpoint"}}}}}}
        default: *error
  /api/v1/slow-requests:
    get:
      summary: The slow requests and tail samples that overlap the range, the latest first. With a `trace` and no range, those of any time.
      parameters:
        [*anyService, *from, *to, *request, *trace, *label, *instance, *host, *pod, *app, *limit,
         &cause {name: cause, in: query, schema: {$ref: "#/components/schemas/Part"}},
         &culprit {name: culprit, in: query, schema: {type: string}},
         &call {name: call, in: query, schema: {type: string}, description: A regular expression. Only requests that made a call whose name has a match.},
         &tail {name: tail, in: query, schema: {type: boolean, default: true}, description: Whether to include tail samples.}]
      responses:
        "200":
          description: The requests, each with its five heaviest calls. The limit leaves tail samples out first.
          content:
            application/json:
              schema:
                properties:
                  summary: {type: string, description: "A sentence that says how many there are, or why there are none."}
                  requests: {type: array, items: {$ref: "#/components/schemas/SlowRequest"}}
                  count: {type: integer, description: Slow requests and tail samples before the limit.}
                  tailCount: {type: integer, description: How many of those are tail samples.}
                  counted: {type: [integer, "null"], description: "The requests that ended in the range, fast and slow."}
                  groups: {type: array, description: "By `name`, `cause`, `culprit`, `dominantCall` and `tail`."}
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
        "200":
          description: >
            The list's fields with all the calls, and `summary`, `stack`, `lockOwners`, `tree`, `threads`, `timeline` and `notes`.
            A span of the timeline that is inside a call has its index in `calls` as `call`.
          content: {application/json: {schema: {$ref: "#/components/schemas/SlowRequest"}}}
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
        "200": {description: "`bottleneck`, `summary`, `resources`, `pools`, `findings`, and `charts` against time. A pool has `name`, `threads`, `maxThreads`, `busy`, `queued`, `waitMs`, `rejections`, `starved`, `cpus` and `runQueue`.", content: *object}
        default: *error
  /api/v1/findings:
    get:
      summary: What is worth acting on, the most urgent first.
      parameters: [*service, *from, *to, *request, *label, *instance, *host, *pod, *app]
      responses:
        "200": {description: "`findings`: each with `code`, `severity`, `message`, `evidence`, `advice`, `frames`, `type` and `peak`.", content: *object}
        default: *error
  /api/v1/agents:
    get:
      summary: The agents that reported in the range.
      parameters: [*anyService, *from, *to, *label, *instance, *host, *pod]
      responses:
        "200": {description: "`agents`: each with `host`, `pid`, `started`, where there is one `pod` and `container`, and `instance`, `lastSeen`, `engine`, `dropped`, `metrics` and `notes`.", content: *object}
        default: *error
  /api/v1/upload:
    post:
      summary: Stores a file of any format that Dwell reads. Sending it again changes nothing.
      parameters:
        - {name: service, in: query, schema: {type: string}, description: "Needed, except that a `.dwell` file may keep its own."}
        - {name: now, in: query, schema: {type: boolean}, description: Shift the file so that its last sample is now.}
        - {name: label, in: query, schema: {type: array, items: {type: string}}, description: "`KEY=VALUE` to store it with."}
      requestBody: {required: true, content: {application/octet-stream: {}}}
      responses:
        "200": {description: "`service`, `from`, `to`, `batches`, `duplicates` and `notes`.", content: *object}
        default: *error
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
      requestBody: {required: true, content: {multipart/form-data: {schema: {properties: {jfr: {}, labels: {}}}}, application/octet-stream: {}}}
      responses: {"200": {description: Stored.}, default: *error}
  /api/v1/config:
    get:
      summary: What the web app needs to know of this server.
      responses: {"200": {description: "`version`, `files`, `tokens` and `traceUrl`.", content: *object}, default: *error}
  /api/v1/session:
    post:
      summary: Trades a token that may read for the web app's cookie.
      security: []
      requestBody: {required: true, content: {text/plain: {}}}
      responses: {"200": {description: The cookie is set.}, default: *error}
    delete:
      summary: Clears the cookie.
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
    Notes:
      description: What weakens the result.
      type: array
      items: {properties: {code: {type: string}, message: {type: string}}}
    Top:
      properties:
        type: {type: string}
        unit: {type: string}
        event: {type: string}
        total: {type: number}
        samples: {type: integer}
        frames:
          type: array
          items: {properties: {name: {type: string}, self: {type: number}, total: {type: number}, selfSamples: {type: integer}}}
        notes: {$ref: "#/components/schemas/Notes"}
    Flame:
      description: "`names` and `kinds` are by frame. The other arrays are by node, in pre-order, from the root `all`."
      properties:
        type: {type: string}
        unit: {type: string}
        total: {type: number}
        names: {type: array, items: {type: string}}
        kinds: {type: array, items: {enum: [app, library, jdk, native, kernel, synthetic]}}
        depth: {type: array, items: {type: integer}}
        name: {type: array, items: {type: integer}, description: An index into `names`.}
        weight: {type: array, items: {type: number}}
        self: {type: array, items: {type: number}}
        before: {type: [array, "null"], items: {type: number}, description: In a differential graph.}
        prunedNodes: {type: integer}
        notes: {$ref: "#/components/schemas/Notes"}
    Part: {enum: [cpu, runQueue, lock, io, wait, gc, queued, unobserved]}
    Call:
      properties:
        kind: {type: string, description: "`sql`, `connection`, `http`, `grpc`, `redis` or `kafka`; from OpenTelemetry also a database's name, or `other`."}
        name: {type: string, description: "Without literals. `[other]` stands for the names that did not fit."}
        shortName: {type: string, description: "At most 120 characters, without a long select list."}
        count: {type: integer}
        maxMs: {type: number}
        errors: {type: integer}
        caller: {type: [string, "null"], example: "com.acme.OwnerController.show:88"}
        rowLockMs: {type: number, description: "The time spent waiting for row locks, in all."}
        rowLockHolder: {type: [string, "null"], description: The request that held the lock; null if the wait is only inferred.}
    RequestCall:
      allOf: [{$ref: "#/components/schemas/Call"}]
      properties:
        totalMs: {type: number}
        pattern: {enum: [repeated, row-lock, pool, slow, null]}
    Endpoint:
      description: Also `meanMs`, `p50Ms`, `p90Ms`, `p99Ms`, `maxMs`, `cpuNanosPerRequest` and `bytesPerRequest`. The percentiles are right to about 3%.
      properties:
        name: {type: string}
        count: {type: integer}
        slowCount: {type: integer}
        errors: {type: [integer, "null"], description: Null if the agent does not tell.}
        calls:
          type: array
          description: The heaviest first. The rates are over all the endpoint's requests.
          items: {allOf: [{$ref: "#/components/schemas/Call"}], properties: {perRequest: {type: number}, msPerRequest: {type: number}}}
    SlowRequest:
      properties:
        id: {type: string}
        service: {type: string}
        name: {type: string}
        traceId: {type: [string, "null"]}
        spanId: {type: [string, "null"]}
        start: {type: string, format: date-time}
        durationMs: {type: number}
        thresholdMs: {type: number}
        finished: {type: boolean}
        tail: {type: boolean, description: "Not slow, but an outlier of its endpoint. `thresholdMs` is then where those begin."}
        status: {type: [string, "null"], description: An HTTP status or a gRPC code.}
        failed: {type: boolean, description: "It threw, or its status blames the server."}
        calls: {type: array, items: {$ref: "#/components/schemas/RequestCall"}, description: The heaviest first.}
        dominantCall: {oneOf: [{$ref: "#/components/schemas/RequestCall"}, {type: "null"}], description: "The call that held it up longest, unless that is minor."}
        cause: {$ref: "#/components/schemas/Part"}
        culprit: {type: [string, "null"]}
        breakdown: {type: object, additionalProperties: {type: number}, description: "Milliseconds by part; they sum to `durationMs`."}
        queues: {type: array, items: {$ref: "#/components/schemas/Queue"}, description: "The longest first; they sum to the breakdown's `queued`."}
    Queue:
      properties:
        pool: {type: [string, "null"], example: pool-1-thread-N, description: "Null for a new thread, or if unknown."}
        task: {type: [string, "null"], example: a lambda of com.shop.Invoices, description: "The work's class; the request's name if it waited in its server's own queue."}
        waitedMs: {type: number}
        busyWith:
          type: array
          description: What the pool's threads were doing meanwhile, the commonest first.
          items: {properties: {frame: {type: [string, "null"], example: "com.shop.Invoices.print:30"}, request: {type: [string, "null"]}, share: {type: number}}}
