import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { MAX_QUERY_BODY_BYTES } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import { removalSchema, sweepParameter, sweepSchema } from "../schemas.ts";
import type { Service } from "../state/service.ts";
import { limitBody } from "./body-limit.ts";
import { answers, json, router } from "./describe.ts";

const middleware = limitBody(MAX_QUERY_BODY_BYTES, "a sweep's name has at most 200 characters");

/** Removing and renaming. Neither is broken off when its client leaves. */
export function managingRoutes(service: Service): OpenAPIHono {
  const { pools, records, statuses, overviews } = service;
  const { db } = service.options;
  const app = router();
  const params = sweepParameter;

  app.openapi(
    {
      method: "delete",
      path: "/sweeps/{sweep}",
      summary: "Remove a sweep for good, sparing the trials that other sweeps use",
      request: { params },
      responses: answers(removalSchema, "It is gone"),
    },
    async (c) => {
      const { sweep } = c.req.valid("param");
      await service.checkAtRest(sweep);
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
      const [{ sweep }, { name }] = [c.req.valid("param"), c.req.valid("json")];
      await service.checkAtRest(sweep);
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
