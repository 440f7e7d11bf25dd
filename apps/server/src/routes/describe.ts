// Shorthands for the OpenAPI descriptions of routes.
import { OpenAPIHono, type z } from "@hono/zod-openapi";
import { InputError } from "@sweeplab/core";
import { errorSchema } from "../schemas.ts";

export const MEDIA_TYPES = {
  json: "application/json",
  text: "text/plain; charset=utf-8",
  table: "text/plain; charset=utf-8",
  html: "text/html; charset=utf-8",
  markdown: "text/markdown; charset=utf-8",
  latex: "application/x-latex",
  "latex-zip": "application/zip",
  csv: "text/csv; charset=utf-8",
  sqlite: "application/vnd.sqlite3",
  bytes: "application/octet-stream",
  svg: "image/svg+xml",
  events: "text/event-stream",
} as const;

export const json = <Schema extends z.ZodType>(schema: Schema, description: string) => ({
  description,
  content: { "application/json": { schema } },
});

const refused = { default: json(errorSchema, "Why it was refused, and what to do") };

export const answers = <Schema extends z.ZodType>(schema: Schema, description: string) => ({
  200: json(schema, description),
  ...refused,
});

/** An answer that is not described by a schema. */
export const sends = (formats: readonly (keyof typeof MEDIA_TYPES)[], description: string) => ({
  200: { description, content: Object.fromEntries(formats.map((format) => [MEDIA_TYPES[format], {}])) as never },
  ...refused,
});

/** Routes whose invalid requests are refused in words. */
export const router = (): OpenAPIHono =>
  new OpenAPIHono({
    defaultHook(result) {
      if (result.success) return;
      const complaints = result.error.issues.map(({ path, message }) => [...path, message].join(": "));
      throw new InputError(`${complaints.join("; ")}; /api/openapi.json describes the request`);
    },
  });
