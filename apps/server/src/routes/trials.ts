import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { spellNumerals } from "@sweeplab/core";
import type { TypedResponse } from "hono";
import type { JSONParsed } from "hono/utils/types";
import { flag, sweepParameter } from "../schemas.ts";
import type { Service } from "../state/service.ts";
import {
  anyTrialParameter,
  columnSchema,
  pageSchema,
  placeSchema,
  selectionSchema,
  trialLogSchema,
  trialParameter,
  trialSchema,
} from "../trial-schemas.ts";
import { answers, MEDIA_TYPES, router, sends } from "./describe.ts";

/** A sweep's trials as a table, and each by itself. */
export function trialRoutes({ pools, bodyFiles, options: { db } }: Service): OpenAPIHono {
  const app = router();

  app.openapi(
    {
      method: "get",
      path: "/sweeps/{sweep}/results",
      summary: "Page through a sweep's trials",
      request: { params: sweepParameter, query: selectionSchema },
      responses: answers(pageSchema, "The trials that pass every filter given"),
    },
    async ({ req }) =>
      withParams(
        await pools.browsing.call(
          "pageOfResults",
          [req.valid("param").sweep, req.valid("query"), { db }],
          req.raw.signal,
        ),
      ),
  );

  app.openapi(
    {
      method: "get",
      path: "/sweeps/{sweep}/columns",
      summary: "List what a sweep's trials can be filtered and sorted by",
      request: { params: sweepParameter },
      responses: answers(z.array(columnSchema), "With a column for each parameter and metric so far"),
    },
    async (c) =>
      c.json(await pools.browsing.call("columnsOf", [c.req.valid("param").sweep, { db }], c.req.raw.signal), 200),
  );

  app.openapi(
    {
      method: "get",
      path: "/trials/{trial}",
      summary: "Show a trial",
      request: { params: trialParameter, query: placeSchema },
      responses: answers(trialSchema, "With its error, if it failed"),
    },
    async ({ req }) =>
      withParams(
        await pools.browsing.call(
          "describeTrial",
          [req.valid("param").trial, req.valid("query"), { db }],
          req.raw.signal,
        ),
      ),
  );

  app.openapi(
    {
      method: "get",
      path: "/trials/{trial}/log",
      summary: "Show what a trial has printed and reported",
      request: { params: anyTrialParameter, query: placeSchema },
      responses: answers(trialLogSchema, "So far, if it is running"),
    },
    async (c) =>
      c.json(
        await pools.browsing.call(
          "logOfTrial",
          [c.req.valid("param").trial, c.req.valid("query"), { db }],
          c.req.raw.signal,
        ),
        200,
      ),
  );

  app.openapi(
    {
      method: "get",
      path: "/trials/{trial}/curve",
      summary: "Draw a trial's steps",
      request: { params: anyTrialParameter, query: placeSchema },
      responses: sends(["svg"], "So far, if it is running"),
    },
    ({ req }) =>
      bodyFiles.send(req.raw, MEDIA_TYPES.svg, (path) =>
        pools.browsing.call("writeCurve", [req.valid("param").trial, req.valid("query"), { db, path }], req.raw.signal),
      ),
  );

  app.openapi(
    {
      method: "get",
      path: "/trials/{trial}/gantt",
      summary: "Draw a trial's schedule",
      request: { params: trialParameter, query: placeSchema.extend({ narrow: flag("Drawn for a phone's screen") }) },
      responses: sends(["svg"], "The trial is run again unless its schedule is stored"),
    },
    ({ req }) =>
      bodyFiles.send(req.raw, MEDIA_TYPES.svg, (path) =>
        pools.reports.call("writeGantt", [req.valid("param").trial, req.valid("query"), { db, path }], req.raw.signal),
      ),
  );
  return app;
}

/** A JSON answer in which each parameter is written as its solver received it. */
function withParams<Data>(data: Data) {
  const response = new Response(spellNumerals(JSON.stringify(data)), { headers: { "Content-Type": MEDIA_TYPES.json } });
  return response as Response & TypedResponse<JSONParsed<Data>, 200, "json">;
}
