import type { OpenAPIHono } from "@hono/zod-openapi";
import type { TypedResponse } from "hono";
import { MAX_QUERY_BODY_BYTES } from "../limits.ts";
import { type Preview, previewQuerySchema, previewSchema, querySchema, viewsSchema } from "../schemas.ts";
import type { Service } from "../state/service.ts";
import { limitBody } from "./body-limit.ts";
import { answers, json, MEDIA_TYPES, router, sends } from "./describe.ts";

const middleware = limitBody(MAX_QUERY_BODY_BYTES, `a query may have ${MAX_QUERY_BODY_BYTES} bytes`);

export function queryRoutes({ pools, bodyFiles, records, options: { db } }: Service): OpenAPIHono {
  const app = router();

  app.openapi(
    {
      method: "post",
      path: "/query",
      summary: "Run read-only SQL",
      middleware,
      request: { body: { ...json(querySchema, "The statement"), required: true } },
      responses: sends(["json", "csv", "table"], "What `sweeplab query` writes; JSON is an array of row objects"),
    },
    (c) => {
      const query = c.req.valid("json");
      return bodyFiles.send(c.req.raw, MEDIA_TYPES[query.format], (path) =>
        pools.queries.call("writeQueryResult", [query, { db, path }], c.req.raw.signal),
      );
    },
  );

  app.openapi(
    {
      method: "post",
      path: "/query/preview",
      summary: "Run read-only SQL, for showing its first rows",
      middleware,
      request: { body: { ...json(previewQuerySchema, "The statement"), required: true } },
      responses: answers(previewSchema, "The rows"),
    },
    async (c) => {
      const answer = await bodyFiles.send(c.req.raw, MEDIA_TYPES.json, (path) =>
        pools.queries.call("writePreview", [c.req.valid("json"), { db, path }], c.req.raw.signal),
      );
      return answer as Response & TypedResponse<Preview, 200, "json">;
    },
  );

  app.openapi(
    { method: "get", path: "/views", summary: "List what SQL can read", responses: answers(viewsSchema, "The views") },
    (c) => c.json(records.views(), 200),
  );
  return app;
}
