import type { OpenAPIHono } from "@hono/zod-openapi";
import { InputError, ServiceError, VERSION } from "@sweeplab/core";
import type { MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { timingSafeEqual } from "hono/utils/buffer";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { VERSION_HEADER } from "./client.ts";
import { sweepFileSchema } from "./jobs/submit.ts";
import { Refusal, type RefusalReason } from "./refusal.ts";
import { actionRoutes } from "./routes/actions.ts";
import { dashboardFiles } from "./routes/dashboard.ts";
import { router } from "./routes/describe.ts";
import { fileRoutes } from "./routes/files.ts";
import { managingRoutes } from "./routes/managing.ts";
import { queryRoutes } from "./routes/queries.ts";
import { resultRoutes } from "./routes/results.ts";
import { submittingRoutes } from "./routes/submitting.ts";
import { sweepRoutes } from "./routes/sweeps.ts";
import { trialRoutes } from "./routes/trials.ts";
import type { Remedy } from "./schemas.ts";
import type { Service } from "./state/service.ts";

const STATUSES: Record<RefusalReason, ContentfulStatusCode> = {
  forbidden: 403,
  missing: 404,
  conflict: 409,
  "too large": 413,
  "name taken": 409,
  "in doubt": 400,
};

const REMEDIES: Partial<Record<RefusalReason, Remedy[]>> = {
  "name taken": ["replace"],
  "in doubt": ["fresh", "reuse"],
};

export const DESCRIPTION = {
  openapi: "3.1.0",
  info: { title: "sweeplab", version: VERSION },
  security: [{ token: [] }],
};

const ownOriginOnly = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'self'"],
    // Figures and the editor style themselves.
    styleSrc: ["'self'", "'unsafe-inline'"],
    imgSrc: ["'self'", "data:"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  },
  xFrameOptions: "DENY",
  // Whether a host speaks only HTTPS is for its proxy to say.
  strictTransportSecurity: false,
});

/** There are no cookies and no CORS, so a browser sends nothing that would let another site in. */
const requireToken =
  (token: string): MiddlewareHandler =>
  async (c, next) => {
    const [, given = ""] = /^Bearer +(.*)$/i.exec(c.req.header("Authorization") ?? "") ?? [];
    if (await timingSafeEqual(token, given)) return next();
    const error = `the token is ${given ? "wrong or out of date" : "missing"}; send the service's as "Authorization: Bearer TOKEN", or set SWEEPLAB_TOKEN for commands`;
    return c.json({ error }, 401, { "WWW-Authenticate": "Bearer" });
  };

const withHeaders =
  (headers: Record<string, string>): MiddlewareHandler =>
  async (c, next) => {
    await next();
    for (const [name, value] of Object.entries(headers)) c.res.headers.set(name, value);
  };

function statusFor(error: Error): ContentfulStatusCode {
  if (error instanceof Refusal) return STATUSES[error.reason];
  if (error instanceof HTTPException) return error.status;
  return error instanceof InputError ? 400 : error instanceof ServiceError ? 503 : 500;
}

export function createApp(service: Service, token: string, log: (line: string) => void): OpenAPIHono {
  const app = router();
  app.use(ownOriginOnly);
  app.use("/api/*", withHeaders({ "Cache-Control": "no-store", [VERSION_HEADER]: VERSION }), requireToken(token));

  app.get("/healthz", (c) =>
    service.supervisor.failure ? c.json({ status: "failing" }, 503) : c.json({ status: "ok" }),
  );
  for (const routes of [
    submittingRoutes,
    sweepRoutes,
    actionRoutes,
    managingRoutes,
    resultRoutes,
    trialRoutes,
    fileRoutes,
    queryRoutes,
  ])
    app.route("/api", routes(service));

  app.openAPIRegistry.registerComponent("schemas", "SweepFile", sweepFileSchema());
  app.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  app.doc31("/api/openapi.json", DESCRIPTION);

  // The dashboard's files hold no data, and have to load before it can ask for the token.
  app.get("*", withHeaders({ "Cache-Control": "no-cache" }), dashboardFiles);

  app.notFound((c) => c.json({ error: `there is no ${c.req.method} ${c.req.path}; see /api/openapi.json` }, 404));
  app.onError((error, c) => {
    const status = statusFor(error);
    if (status === 415) return c.json({ error: 'send the body with "Content-Type: application/json"' }, status);
    const remedies = error instanceof Refusal ? REMEDIES[error.reason] : undefined;
    if (status !== 500) return c.json({ error: service.records.withoutFolder(error.message), remedies }, status);
    if (!c.req.raw.signal.aborted) log(`sweeplab has hit a bug: ${error.stack}`);
    return c.json({ error: "sweeplab has hit a bug; the service's log has the details" }, 500);
  });
  return app;
}
