import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { MAX_QUERY_BODY_BYTES } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import { removalSchema, sweepParameter, sweepSchema } from "../schemas.ts";
import type { Service } from "../state/service.ts";
import { limitBody } from "./body-limit.ts";
import { answers, json, router } from "./describe.ts";

const middleware = limitBody(MAX_QUERY_BODY_BYTES, "a sweep's name has at most 200 characters");

/** Removing and renaming. Neither is broken off when its client leaves. */
export function managingRoutes({ pools, records, statuses, overviews, options: { db } }: Service): OpenAPIHono {
  const app = router();
  const params = sweepParameter;
  const atRest = ({ sweep }: { sweep: string }): string => {
    if (records.one(sweep).status.state !== "running") return sweep;
    throw new Refusal("conflict", `"${sweep}" is running; pause or cancel it first`);
  };

  app.openapi(
    {
      method: "delete",
      path: "/sweeps/{sweep}",
      summary: "Remove a sweep for good, sparing the trials that other sweeps use",
      request: { params },
      responses: answers(removalSchema, "It is gone"),
    },
    async (c) => {
      const sweep = atRest(c.req.valid("param"));
      const removal = await pools.reports.call("removeSweep", [sweep, { db }]);
      await overviews.forget(sweep);
      return c.json(removal, 200);
    },
  );

  app.openapi(
    {
      method: "post",
      path: "/sweeps/{sweep}/rename",
      summary: "Give a sweep another name",
      middleware,
      request: { params, body: { ...json(z.strictObject({ name: z.string() }), "The new name"), required: true } },
      responses: answers(sweepSchema, "Under its new name"),
    },
    async (c) => {
      const [sweep, { name }] = [atRest(c.req.valid("param")), c.req.valid("json")];
      if (name !== sweep && records.all().some(({ status }) => status.name === name)) {
        throw new Refusal("conflict", `there is a sweep called "${name}" already; pick another name`);
      }
      await pools.browsing.call("renameSweep", [sweep, name, { db }]);
      await overviews.forget(sweep);
      return c.json(await statuses.sweep(name), 200);
    },
  );
  return app;
}
