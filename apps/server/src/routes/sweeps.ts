import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { streamSSE } from "hono/streaming";
import { Refusal } from "../refusal.ts";
import { fleetSchema, sweepParameter, sweepSchema } from "../schemas.ts";
import type { Service } from "../state/service.ts";
import { answers, router, sends } from "./describe.ts";

const EVENT_MS = 500;

const CONTROLS = [
  { verb: "pause", state: "paused", summary: "Stop a sweep, to resume it later" },
  { verb: "cancel", state: "cancelled", summary: "Stop a sweep and clear its queue away, keeping its results" },
  { verb: "resume", state: undefined, summary: "Run a stored sweep's missing trials" },
] as const;

/** Watching and steering. */
export function sweepRoutes({ statuses, records, supervisor, options }: Service): OpenAPIHono {
  const app = router();
  const request = { params: sweepParameter };

  app.openapi(
    {
      method: "get",
      path: "/sweeps",
      summary: "List the database's sweeps",
      responses: answers(z.array(sweepSchema), "Newest first"),
    },
    async (c) => c.json(await statuses.sweeps(), 200),
  );

  app.openapi(
    {
      method: "get",
      path: "/sweeps/{sweep}",
      summary: "Show a sweep's progress",
      request,
      responses: answers(sweepSchema, "At most a second old"),
    },
    async (c) => c.json(await statuses.sweep(c.req.valid("param").sweep), 200),
  );

  app.openapi(
    {
      method: "get",
      path: "/sweeps/{sweep}/events",
      summary: "Follow a sweep's progress",
      request,
      responses: sends(["events"], "Server-sent events, each a Sweep, until it is no longer running"),
    },
    async (c) => {
      const first = await statuses.sweep(c.req.valid("param").sweep);
      return streamSSE(c, async (stream) => {
        for (let sweep = first; !stream.aborted; sweep = await statuses.sweep(`${first.name}@${first.revision}`)) {
          await stream.writeSSE({ data: JSON.stringify(sweep) });
          if (sweep.state !== "running") return;
          await stream.sleep(EVENT_MS);
        }
      });
    },
  );

  for (const { verb, state, summary } of CONTROLS) {
    const responses = answers(sweepSchema, "Its state afterwards");
    app.openapi({ method: "post", path: `/sweeps/{sweep}/${verb}`, summary, request, responses }, async (c) => {
      const { name: sweep, revision } = records.one(c.req.valid("param").sweep).status;
      if (revision !== records.one(sweep).status.revision) {
        throw new Refusal("conflict", `revision ${revision} of "${sweep}" has been replaced by a later one`);
      }
      await supervisor.send(state ? { action: "stop", sweep, state } : { action: "start", sweep });
      return c.json(await statuses.sweep(sweep), 200);
    });
  }

  app.openapi(
    {
      method: "get",
      path: "/workers",
      summary: "List the connected workers",
      responses: answers(fleetSchema, "By name"),
    },
    (c) => c.json({ ...statuses.fleet(), usesRedis: options.redis !== undefined }, 200),
  );
  return app;
}
