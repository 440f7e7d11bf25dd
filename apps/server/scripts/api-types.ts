// Turns the OpenAPI description into the client's types. Each type check runs this first, so they are never stale.
// openapi-typescript needs the compiler API that TypeScript 7 lacks, which is why this workspace has TypeScript 5.
import { writeFileSync } from "node:fs";
import openapiTypes, { astToString, type OpenAPI3 } from "openapi-typescript";
import ts from "typescript";
import { createApp, DESCRIPTION } from "../src/app.ts";
import type { Service } from "../src/state/service.ts";

// Routes use the service only to answer requests, and none is made here.
const app = createApp({ options: {} } as Service, "", console.error);
const description = app.getOpenAPI31Document(DESCRIPTION) as OpenAPI3;
// The client sends sweep files as text, so their schema would only slow the type check.
description.components!.schemas!.SweepFile = { type: "object" };

const types = await openapiTypes(description, {
  defaultNonNullable: false,
  transform(schema) {
    const name = (schema as Record<string, unknown>)["x-reporter-type"];
    return name ? ts.factory.createTypeReferenceNode(`import("./overview.ts").ReporterTypes["${name}"]`) : undefined;
  },
});
writeFileSync(new URL("../src/api-types.d.ts", import.meta.url), astToString(types));
