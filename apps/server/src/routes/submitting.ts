import { type OpenAPIHono, type RouteConfig, z } from "@hono/zod-openapi";
import type { Submission } from "../jobs/planning.ts";
import type { Registration, SubmitOptions } from "../jobs/submit.ts";
import { MAX_UPLOAD_BYTES, uploadTooLarge } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import {
  checkedSchema,
  estimateSchema,
  flag,
  retryFailedFlag as retryFailed,
  reuseFlag as reuse,
  submittedSchema,
} from "../schemas.ts";
import type { Service } from "../state/service.ts";
import { limitBody } from "./body-limit.ts";
import { answers, router } from "./describe.ts";

const sweepFile = { schema: { $ref: "#/components/schemas/SweepFile" } };
const file = { type: "string", format: "binary" } as const;

/** Described and not parsed here, since parsing is a job's work. */
const body: NonNullable<RouteConfig["request"]>["body"] = {
  required: true,
  content: {
    "application/json": sweepFile,
    "application/yaml": sweepFile,
    "multipart/form-data": {
      schema: {
        type: "object",
        required: ["sweep"],
        properties: {
          sweep: { ...file, description: "The sweep file" },
          file: { type: "array", items: file, description: "Each with its path in the sweep as its filename" },
          stored: { type: "string", description: "JSON pairs of a path and a hash, for files of a stored sweep" },
          folder: { type: "string", description: "Where relative paths under data: are looked for first" },
          matches: { type: "string", description: "JSON pairs of a pattern and its paths, to use instead of matching" },
        },
      },
    },
  },
};

const middleware = limitBody(MAX_UPLOAD_BYTES, uploadTooLarge);

const fresh = flag("Start over, keeping the earlier results in the history view");
const replace = flag("Store a changed definition as the next revision of a used name");
const maxTime = z.coerce
  .number()
  .nonnegative()
  .optional()
  .describe("End the search in time to confirm within this many seconds; a restart of the service lifts the limit");

/** The routes that take a sweep file. */
export function submittingRoutes(service: Service): OpenAPIHono {
  const { options, pools, bodyFiles, supervisor, statuses } = service;
  const { db, redis, gpus, allowCode } = options;
  const app = router();
  const receive = <T>(request: Request, work: (submission: Submission) => Promise<T>): Promise<T> =>
    bodyFiles.receive(request, (path) =>
      work({ path, contentType: request.headers.get("Content-Type") ?? "", allowCode, db }),
    );

  app.openapi(
    {
      method: "post",
      path: "/sweeps",
      summary: "Submit a sweep, and run its missing trials",
      middleware,
      request: { query: z.strictObject({ replace, retryFailed, fresh, reuse, maxTime }), body },
      responses: answers(submittedSchema, "It is stored, and running unless it has finished already"),
    },
    async (c) => {
      const settings = { ...c.req.valid("query"), db, redis, gpus };
      const { name, notes } = await receive(c.req.raw, (submission) => register(service, submission, settings));
      await supervisor.send({ action: "start", sweep: name, maxTime: settings.maxTime, reuse: settings.reuse });
      return c.json({ ...(await statuses.sweep(name)), notes }, 200);
    },
  );

  app.openapi(
    {
      method: "post",
      path: "/checks",
      summary: "Check a sweep, and store nothing",
      middleware,
      request: { body },
      responses: answers(checkedSchema, "It can be submitted"),
    },
    async (c) =>
      c.json(
        await receive(c.req.raw, (submission) => pools.planning.call("check", [submission], c.req.raw.signal)),
        200,
      ),
  );

  app.openapi(
    {
      method: "post",
      path: "/estimates",
      summary: "Count a sweep's trials and time a few, and store nothing",
      middleware,
      request: { query: z.strictObject({ retryFailed, fresh }), body },
      responses: answers(estimateSchema, "For the workers that are connected now"),
    },
    async (c) => {
      const cores = supervisor.latest.workers.reduce((sum, worker) => sum + worker.cores, 0);
      const settings = { ...c.req.valid("query"), db, cores, redis, gpus };
      const { raw } = c.req;
      return c.json(
        await receive(raw, (submission) => pools.planning.call("estimate", [submission, settings], raw.signal)),
        200,
      );
    },
  );
  return app;
}

/** Stores a submission. A running revision of its name is cancelled only after every check has passed. */
async function register(
  { pools, supervisor }: Service,
  submission: Submission,
  options: SubmitOptions,
): Promise<Registration> {
  const attempt = (): Promise<Registration> => pools.planning.call("register", [submission, options]);
  let first = await attempt();
  if (first.outcome === "running already") {
    // Joining a run that has just ended would skip every check, and report its trials as this submission's.
    await supervisor.send({ action: "await release", sweep: first.name });
    if (!supervisor.latest.running.includes(first.name)) first = await attempt();
  }
  if (first.outcome !== "blocked") return first;
  await supervisor.send({ action: "stop", sweep: first.name, state: "cancelled" });
  const second = await attempt();
  if (second.outcome !== "blocked") return second;
  throw new Refusal("conflict", `someone else has just started "${first.name}" again`);
}
