import type { OpenAPIHono } from "@hono/zod-openapi";
import { overviewQuerySchema, overviewSchema } from "../overview.ts";
import { definitionSchema, exportQuerySchema, reportQuerySchema, sweepParameter } from "../schemas.ts";
import type { Service } from "../state/service.ts";
import { answers, MEDIA_TYPES, router, sends } from "./describe.ts";

/** Reading what a sweep has found. */
export function resultRoutes(service: Service): OpenAPIHono {
  const { pools, bodyFiles, records } = service;
  const { db } = service.options;
  const app = router();
  const params = sweepParameter;
  const existing = ({ sweep }: { sweep: string }): string => records.withRevision(sweep);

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
      responses: sends(
        ["csv", "json", "sqlite"],
        "What `sweeplab export` writes, for the trials that pass every filter given",
      ),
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
      request: { params, query: overviewQuerySchema },
      responses: {
        ...answers(
          overviewSchema,
          "Shared between clients, and some seconds old while the sweep runs. Its shape may change",
        ),
        304: { description: "It is still the one that If-None-Match names" },
      },
    },
    async (c) => {
      const knownTag = c.req.header("If-None-Match");
      const acceptsSample = c.req.valid("query").first === "sample" && knownTag === undefined;
      const { value, version } = await service.overviews[acceptsSample ? "getSoon" : "get"](c.req.valid("param").sweep);
      const headers = { ETag: `"${version}"`, "Content-Type": MEDIA_TYPES.json };
      const isKnown = knownTag === headers.ETag;
      return new Response(isKnown ? null : value, { status: isKnown ? 304 : 200, headers });
    },
  );
  return app;
}
