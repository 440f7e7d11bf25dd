import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { streamSSE } from "hono/streaming";
import {
  fleetSchema,
  sweepDetailsSchema,
  sweepPageQuerySchema,
  sweepPageSchema,
  sweepParameter,
  sweepSchema,
} from "../schemas.ts";
import type { Service } from "../state/service.ts";
import { answers, router, sends } from "./describe.ts";

const EVENT_MS = 500;

/** Watching sweeps and workers. */
export function sweepRoutes({ statuses, actions, options }: Service): OpenAPIHono {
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
      path: "/sweep-page",
      summary: "Page through the sweeps, or those with something in their name",
      request: { query: sweepPageQuerySchema },
      responses: answers(sweepPageSchema, "Those that are running first, then the newest"),
    },
    async (c) => c.json(await statuses.page(c.req.valid("query")), 200),
  );

  app.openapi(
    {
      method: "get",
      path: "/sweeps/{sweep}",
      summary: "Show a sweep's progress, and what can be done with it",
      request,
      responses: answers(sweepDetailsSchema, "At most a second old"),
    },
    async (c) => c.json(actions.addTo(await statuses.sweep(c.req.valid("param").sweep)), 200),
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
