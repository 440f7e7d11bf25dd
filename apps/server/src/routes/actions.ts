import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { sizeIn } from "@sweeplab/library/internal";
import { MAX_QUERY_BODY_BYTES } from "../limits.ts";
import type { SupervisorCommand } from "../processes/supervisor-process.ts";
import { Refusal, stillRunning } from "../refusal.ts";
import { checkRunnable } from "../runnable.ts";
import {
  confirmQuerySchema,
  newTotalSchema,
  retryFailedFlag,
  reuseFlag,
  type SweepDetails,
  sweepDetailsSchema,
  sweepParameter,
} from "../schemas.ts";
import type { Service } from "../state/service.ts";
import { limitBody } from "./body-limit.ts";
import { answers, json, router } from "./describe.ts";

const STOPS = [
  { verb: "pause", state: "paused", summary: "Stop a sweep, to resume it later" },
  { verb: "cancel", state: "cancelled", summary: "Stop a sweep and clear its queue away, keeping its results" },
] as const;

const STARTS = [
  { verb: "resume", change: undefined, summary: "Run a stored sweep's missing trials" },
  { verb: "retry", change: { retryFailed: true }, summary: "Run its failed trials again, and its missing ones" },
] as const;

const middleware = limitBody(MAX_QUERY_BODY_BYTES, 'send only the new total, as in {"trials": 200}');

/** Starting and stopping a stored sweep. */
export function actionRoutes(service: Service): OpenAPIHono {
  const { statuses, records, actions, supervisor, pools, options } = service;
  const app = router();
  const params = sweepParameter;
  const responses = answers(sweepDetailsSchema, "Its state afterwards");
  const latestName = ({ sweep: reference }: { sweep: string }): string => {
    const { name, revision } = records.one(reference).status;
    // A plain name means the latest revision, even one that another request has stored since the line above.
    if (reference === name || revision === records.latestHead(name).number) return name;
    throw new Refusal("conflict", `revision ${revision} of "${name}" has been replaced by a later one`);
  };
  const send = async (command: SupervisorCommand & { sweep: string }): Promise<SweepDetails> => {
    await supervisor.send(command);
    return actions.addTo(await statuses.sweep(command.sweep));
  };

  for (const { verb, state, summary } of STOPS) {
    const route = { method: "post", path: `/sweeps/{sweep}/${verb}`, summary, request: { params }, responses } as const;
    app.openapi(route, async (c) =>
      c.json(await send({ action: "stop", sweep: latestName(c.req.valid("param")), state }), 200),
    );
  }

  for (const { verb, change, summary } of STARTS) {
    const request = { params, query: z.strictObject({ reuse: reuseFlag }) };
    app.openapi({ method: "post", path: `/sweeps/{sweep}/${verb}`, summary, request, responses }, async (c) => {
      const sweep = latestName(c.req.valid("param"));
      return c.json(await send({ action: "start", sweep, change, ...c.req.valid("query") }), 200);
    });
  }

  app.openapi(
    {
      method: "post",
      path: "/sweeps/{sweep}/confirm",
      summary: "Rerun its present finalists, and search no further",
      request: { params, query: confirmQuerySchema },
      responses,
    },
    async (c) => {
      const { reuse, by } = c.req.valid("query");
      const change = by?.length ? { confirmBy: by } : { confirmOnly: true };
      return c.json(await send({ action: "start", sweep: latestName(c.req.valid("param")), change, reuse }), 200);
    },
  );

  app.openapi(
    {
      method: "post",
      path: "/sweeps/{sweep}/extend",
      summary: "Run more trials, as the next revision. Giving the same total again adds nothing",
      middleware,
      request: {
        params,
        query: z.strictObject({ reuse: reuseFlag, retryFailed: retryFailedFlag }),
        body: { ...json(newTotalSchema, "The new total"), required: true },
      },
      responses,
    },
    async (c) => {
      const { reuse, retryFailed } = c.req.valid("query");
      const change = { size: sizeIn(c.req.valid("json")), retryFailed };
      return c.json(await send({ action: "start", sweep: latestName(c.req.valid("param")), change, reuse }), 200);
    },
  );

  app.openapi(
    {
      method: "post",
      path: "/sweeps/{sweep}/restart",
      summary: "Start over from the stored text and files, keeping the earlier results in the history view",
      middleware,
      request: { params, body: json(newTotalSchema, "A new total, if it is to grow as well") },
      responses,
    },
    async (c) => {
      const [sweep, total] = [latestName(c.req.valid("param")), c.req.valid("json")];
      await service.checkAtRest(sweep);
      const revision = records.revision(sweep);
      if (!options.allowCode) checkRunnable(revision, options);
      const size = Object.keys(total).length > 0 ? sizeIn(total) : undefined;
      const { outcome } = await pools.planning.call("registerAfresh", [`${sweep}@${revision.number}`, size, options]);
      if (outcome !== "stored") throw stillRunning(sweep);
      return c.json(await send({ action: "start", sweep }), 200);
    },
  );
  return app;
}
