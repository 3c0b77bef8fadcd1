# The base of /v3/api-docs. The controllers add the rest.
openapi: 3.1.0
info:
  title: Headroom
  version: v1
  description: Heap telemetry for Android apps. Errors are RFC 9457 problem details.
# Relative, so that Swagger UI calls the address that it came from. Behind a proxy, the service does not know that.
servers:
  - url: /
security:
  - token: []
paths:
  /api/v1/batches:
    post:
      tags: [Ingest]
      operationId: postBatch
      summary: Store a batch of one session's events (ingest key; plain or gzip)
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Batch'}
      responses:
        '200':
          description: Committed. A bad event is rejected alone, and a retry stores nothing.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Receipt'}
        '400': {description: Not a batch. Don't retry.}
        '401': {description: No known key. Don't retry.}
        '403': {description: Not an ingest key. Don't retry.}
        '413': {description: 'Over 4 MiB or 5,000 events. Don''t retry.'}
        '415': {description: 'Not JSON, plain or gzip. Don''t retry.'}
        '429': {description: Over the app's rate limit. Send the same batch after Retry-After.}
        '503': {description: Overload or database trouble. Send the same batch after Retry-After.}
  /v1/logs:
    post:
      tags: [Ingest]
      operationId: exportLogs
      summary: Store OpenTelemetry log records (OTLP/HTTP; ingest key; plain or gzip)
      description: >-
        Reads the events session.start, app.crash, headroom.heap_snapshot and headroom.gc. Answers have the request's
        encoding, and an error is a google.rpc.Status.
      requestBody:
        required: true
        description: An ExportLogsServiceRequest
        content:
          application/x-protobuf:
            schema: {type: string, format: binary}
          application/json:
            schema:
              type: object
              properties:
                resourceLogs: {type: array, items: {type: object}}
      responses:
        '200':
          description: Committed. A bad record is rejected alone, and a resent one stores nothing.
          content:
            application/x-protobuf:
              schema: {type: string, format: binary}
            application/json:
              schema:
                type: object
                properties:
                  partialSuccess:
                    type: object
                    properties:
                      rejectedLogRecords: {type: string, format: int64}
                      errorMessage: {type: string}
        '400': {description: Not OTLP. Don't retry.}
        '401': {description: No known key. Don't retry.}
        '403': {description: Not an ingest key. Don't retry.}
        '413': {description: 'Over 4 MiB, 5,000 events, 5,000 sessions or 1,024 attributes. Don''t retry.'}
        '415': {description: 'Not protobuf or JSON, plain or gzip. Don''t retry.'}
        '429': {description: Over the app's rate limit. Send it again after Retry-After.}
        '503': {description: Overload or database trouble. Send it again after Retry-After.}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: 'An ingest key or a token. Not needed after signing in with your company'}
  schemas:
    Time:
      description: Epoch milliseconds, or ISO 8601 with a zone
      oneOf: [{type: integer, format: int64}, {type: string, format: date-time}]
    Amount: {type: integer, format: int64, minimum: 0}
    Name: {type: string, maxLength: 128}
    Batch:
      type: object
      required: [batchId, app, session]
      properties:
        batchId: {$ref: '#/components/schemas/Name'}
        sentAt: {$ref: '#/components/schemas/Time'}
        app:
          type: object
          required: [version]
          properties:
            version: {$ref: '#/components/schemas/Name'}
            build: {$ref: '#/components/schemas/Name'}
            process: {type: string, maxLength: 128, default: main}
            environment: {type: string, maxLength: 128, default: production}
        device:
          type: object
          properties:
            installId: {$ref: '#/components/schemas/Name'}
            manufacturer: {$ref: '#/components/schemas/Name'}
            model: {$ref: '#/components/schemas/Name'}
            apiLevel: {type: integer}
            ramBytes: {$ref: '#/components/schemas/Amount'}
            reportsLowMemoryKills: {type: boolean, description: ActivityManager.isLowMemoryKillReportSupported()}
        session:
          type: object
          required: [id, startedAt, growthLimitBytes]
          properties:
            id: {$ref: '#/components/schemas/Name'}
            startedAt: {$ref: '#/components/schemas/Time'}
            growthLimitBytes: {type: integer, format: int64, minimum: 1048576, description: Runtime.maxMemory()}
            largeHeap: {type: boolean}
            attributes:
              type: object
              description: The app's own labels. A later batch may add keys, and a key keeps its first value
              maxProperties: 16
              patternProperties:
                '^[A-Za-z0-9_.-]{1,40}$': {type: string, maxLength: 64}
              additionalProperties: false
        heapSnapshots:
          oneOf:
            - type: array
              items:
                type: object
                required: [at, usedBytes]
                properties:
                  at: {$ref: '#/components/schemas/Time'}
                  usedBytes: {$ref: '#/components/schemas/Amount'}
                  committedBytes: {$ref: '#/components/schemas/Amount'}
                  state: {type: string, enum: [foreground, service, background, cached]}
                  foreground: {type: boolean, description: 'Without a state, true means foreground and false background'}
                  screen: {$ref: '#/components/schemas/Name'}
                  largeObjectBytes: {$ref: '#/components/schemas/Amount'}
                  nativeBytes: {$ref: '#/components/schemas/Amount'}
                  anonBytes: {$ref: '#/components/schemas/Amount'}
                  virtualBytes: {$ref: '#/components/schemas/Amount'}
                  threads: {$ref: '#/components/schemas/Amount'}
                  fileDescriptors: {$ref: '#/components/schemas/Amount'}
                  gcActivity:
                    type: object
                    description: The runtime's counters since the snapshot before
                    properties:
                      elapsedMillis: {$ref: '#/components/schemas/Amount'}
                      count: {$ref: '#/components/schemas/Amount'}
                      timeMillis: {$ref: '#/components/schemas/Amount'}
                      blockingCount: {$ref: '#/components/schemas/Amount'}
                      blockingTimeMillis: {$ref: '#/components/schemas/Amount'}
                      allocatedBytes: {$ref: '#/components/schemas/Amount'}
            - type: object
              description: >-
                Columns: an equally long array for each of those fields, with null for a missing value. gcActivity is an
                object of such arrays
        gcEvents:
          oneOf:
            - type: array
              items:
                type: object
                description: Either a log line, or a cause and pauseMicros
                required: [at]
                properties:
                  at: {$ref: '#/components/schemas/Time'}
                  line: {type: string, maxLength: 4096}
                  cause: {$ref: '#/components/schemas/Name'}
                  pauseMicros: {$ref: '#/components/schemas/Amount'}
                  totalMicros: {$ref: '#/components/schemas/Amount'}
                  freedBytes: {$ref: '#/components/schemas/Amount'}
                  usedAfterBytes: {$ref: '#/components/schemas/Amount'}
                  heapSizeBytes: {$ref: '#/components/schemas/Amount'}
            - type: object
              description: >-
                Columns: an equally long array for each of those fields, with null for a missing value
        ooms:
          type: array
          items:
            type: object
            required: [at]
            properties:
              at: {$ref: '#/components/schemas/Time'}
              message: {type: string}
              stackTrace: {type: string}
              fatal: {type: boolean, default: true}
              screen: {type: string}
        exits:
          type: array
          items:
            type: object
            description: ApplicationExitInfo, under the session that ended
            required: [at]
            properties:
              at: {$ref: '#/components/schemas/Time'}
              reason: {type: integer}
              status: {type: integer}
              importance: {type: integer}
              description: {type: string}
        leakReports:
          type: array
          items:
            type: object
            required: [at, text]
            properties:
              at: {$ref: '#/components/schemas/Time'}
              text: {type: string, maxLength: 1048576, description: 'LeakCanary''s output: one trace or a whole analysis, of up to 200 traces'}
    Receipt:
      type: object
      properties:
        stored: {type: integer}
        duplicate: {type: boolean}
        sdk:
          type: object
          description: What the SDK is to do from now on
          properties:
            enabled: {type: boolean}
            sampleRate: {type: number, description: A ceiling on the app's own rate. Missing unless an admin has set one}
            wantsHeapGraphs: {type: boolean, description: Whether this install should capture and send heap graphs}
        ignored: {type: array, items: {type: string}, description: The first 20 fields that Headroom does not know}
        rejected:
          type: array
          items:
            type: object
            properties:
              path: {type: string}
              reason: {type: string}
