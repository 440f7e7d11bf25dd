import type { OpenAPIHono } from "@hono/zod-openapi";
import { spellNumerals } from "@sweeplab/core";
import type { TypedResponse } from "hono";
import type { JSONParsed } from "hono/utils/types";
import { overviewSchema } from "../overview.ts";
import {
  anyTrialParameter,
  definitionSchema,
  exportQuerySchema,
  pageSchema,
  reportQuerySchema,
  selectionSchema,
  sweepParameter,
  trialLogSchema,
  trialParameter,
  trialSchema,
} from "../schemas.ts";
import type { Service } from "../state/service.ts";
import { answers, MEDIA_TYPES, router, sends } from "./describe.ts";

/** Reading what a sweep has found. */
export function resultRoutes(service: Service): OpenAPIHono {
  const { pools, bodyFiles, records } = service;
  const { db } = service.options;
  const app = router();
  const params = sweepParameter;
  const existing = ({ sweep }: { sweep: string }): string => {
    const { name, revision } = records.one(sweep).status;
    return `${name}@${revision}`;
  };

  app.openapi(
    {
      method: "get",
      path: "/sweeps/{sweep}/results",
      summary: "Page through a sweep's trials",
      request: { params, query: selectionSchema },
      responses: answers(pageSchema, "The trials that pass every filter given"),
    },
    async (c) => {
      const sweep = existing(c.req.valid("param"));
      return withParams(
        await pools.browsing.call("pageOfResults", [sweep, c.req.valid("query"), { db }], c.req.raw.signal),
      );
    },
  );

  app.openapi(
    {
      method: "get",
      path: "/sweeps/{sweep}/definition",
      summary: "Show a sweep's file, and list the files that it names",
      request: { params },
      responses: answers(definitionSchema, "All that submitting it again takes"),
    },
    async (c) =>
      c.json(
        await pools.browsing.call("definitionOf", [existing(c.req.valid("param")), { db }], c.req.raw.signal),
        200,
      ),
  );

  app.openapi(
    {
      method: "get",
      path: "/sweeps/{sweep}/report",
      summary: "Report on a sweep",
      request: { params, query: reportQuerySchema },
      responses: sends(reportQuerySchema.shape.format.unwrap().options, "What `sweeplab report` writes"),
    },
    (c) => {
      const [sweep, query] = [existing(c.req.valid("param")), c.req.valid("query")];
      return bodyFiles.send(c.req.raw, MEDIA_TYPES[query.format], (path) =>
        pools.reports.call("writeReport", [sweep, query, { db, path }], c.req.raw.signal),
      );
    },
  );

  app.openapi(
    {
      method: "get",
      path: "/sweeps/{sweep}/export",
      summary: "Export a sweep",
      request: { params, query: exportQuerySchema },
      responses: sends(["csv", "json", "sqlite"], "What `sweeplab export` writes"),
    },
    (c) => {
      const [sweep, query] = [existing(c.req.valid("param")), c.req.valid("query")];
      return bodyFiles.send(c.req.raw, MEDIA_TYPES[query.format], (path) =>
        pools.reports.call("writeExport", [sweep, query, { db, path }], c.req.raw.signal),
      );
    },
  );

  app.openapi(
    {
      method: "get",
      path: "/sweeps/{sweep}/overview",
      summary: "The report as the dashboard lays it out",
      request: { params },
      responses: {
        ...answers(
          overviewSchema,
          "Shared between clients, and some seconds old while the sweep runs. Its shape may change",
        ),
        304: { description: "It is still the one that If-None-Match names" },
      },
    },
    async (c) => {
      const { value, version } = await service.overviews.get(c.req.valid("param").sweep);
      const headers = { ETag: `"${version}"`, "Content-Type": MEDIA_TYPES.json };
      const isKnown = c.req.header("If-None-Match") === headers.ETag;
      return new Response(isKnown ? null : value, { status: isKnown ? 304 : 200, headers });
    },
  );

  app.openapi(
    {
      method: "get",
      path: "/trials/{trial}",
      summary: "Show a trial",
      request: { params: trialParameter },
      responses: answers(trialSchema, "With its error, if it failed"),
    },
    async (c) =>
      withParams(await pools.browsing.call("describeTrial", [c.req.valid("param").trial, { db }], c.req.raw.signal)),
  );

  app.openapi(
    {
      method: "get",
      path: "/trials/{trial}/log",
      summary: "Show what a trial has printed and reported",
      request: { params: anyTrialParameter },
      responses: answers(trialLogSchema, "So far, if it is running"),
    },
    async (c) =>
      c.json(await pools.browsing.call("logOfTrial", [c.req.valid("param").trial, { db }], c.req.raw.signal), 200),
  );

  app.openapi(
    {
      method: "get",
      path: "/trials/{trial}/curve",
      summary: "Draw a trial's steps",
      request: { params: anyTrialParameter },
      responses: sends(["svg"], "So far, if it is running"),
    },
    (c) =>
      bodyFiles.send(c.req.raw, MEDIA_TYPES.svg, (path) =>
        pools.browsing.call("writeCurve", [c.req.valid("param").trial, { db, path }], c.req.raw.signal),
      ),
  );

  app.openapi(
    {
      method: "get",
      path: "/trials/{trial}/gantt",
      summary: "Draw a trial's schedule",
      request: { params: trialParameter },
      responses: sends(["svg"], "The trial is run again unless its schedule is stored"),
    },
    (c) =>
      bodyFiles.send(c.req.raw, MEDIA_TYPES.svg, (path) =>
        pools.reports.call("writeGantt", [c.req.valid("param").trial, { db, path }], c.req.raw.signal),
      ),
  );
  return app;
}

/** A JSON answer in which each parameter is written as its solver received it. */
function withParams<Data>(data: Data) {
  const response = new Response(spellNumerals(JSON.stringify(data)), { headers: { "Content-Type": MEDIA_TYPES.json } });
  return response as Response & TypedResponse<JSONParsed<Data>, 200, "json">;
}
