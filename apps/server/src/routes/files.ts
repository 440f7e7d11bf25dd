import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { hashSchema } from "@sweeplab/core";
import { Refusal } from "../refusal.ts";
import { artifactsSchema, sweepParameter } from "../schemas.ts";
import { fileResponse } from "../state/body-files.ts";
import type { Service } from "../state/service.ts";
import { trialParameter } from "../trial-schemas.ts";
import { answers, MEDIA_TYPES, router, sends } from "./describe.ts";

/** The files and schedules that trials have left. */
export function fileRoutes({ pools, bodyFiles, records, options: { db } }: Service): OpenAPIHono {
  const app = router();

  app.openapi(
    {
      method: "get",
      path: "/sweeps/{sweep}/artifacts",
      summary: "List the files that a sweep keeps",
      request: { params: sweepParameter },
      responses: answers(artifactsSchema, "As `sweeplab artifacts` lays them out. /files/{hash} gives each"),
    },
    async (c) => {
      const sweep = records.withRevision(c.req.valid("param").sweep);
      const artifacts = await pools.browsing.call("listArtifacts", [sweep, { db }], c.req.raw.signal);
      return c.json({ ...artifacts, notes: artifacts.notes.map((note) => records.withoutFolder(note)) }, 200);
    },
  );

  app.openapi(
    {
      method: "get",
      path: "/trials/{trial}/schedule",
      summary: "Run a stored trial again, check its value, and give its schedule",
      request: { params: trialParameter },
      responses: sends(["json"], "What `sweeplab replay` shows"),
    },
    (c) =>
      bodyFiles.send(c.req.raw, MEDIA_TYPES.json, (path) =>
        pools.reports.call("writeSchedule", [c.req.valid("param").trial, { db, path }], c.req.raw.signal),
      ),
  );

  app.openapi(
    {
      method: "get",
      path: "/files/{hash}",
      summary: "Download a stored file",
      request: { params: z.object({ hash: hashSchema }) },
      responses: sends(["bytes"], "Its content"),
    },
    (c) => {
      const { hash } = c.req.valid("param");
      const path = records.storedFile(hash);
      if (path === undefined) throw new Refusal("missing", `there is no file ${hash}; it may have been dropped since`);
      return fileResponse(c.req.raw, path, MEDIA_TYPES.bytes);
    },
  );
  return app;
}
