// Learning what a module declares means running it, which a coordinator leaves to a process of its own.
import { fork } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { InputError, parameterValueSchema } from "@sweeplab/core";
import { markEnvironment, OutputFile, ProcessTree, portable, solverEnvironment } from "@sweeplab/processes";
import * as z from "zod";
import type { Report } from "./report-declaration.ts";

const LOADING_SECONDS = 60;
const TAIL_BYTES = 2000;

const description = z.string().default("");
const limit = z.number().optional();
const declarationSchema = z.object({
  deterministic: z.boolean().default(false),
  parameters: z
    .record(
      z.string(),
      z.discriminatedUnion("type", [
        z.strictObject({
          type: z.enum(["integer", "real"]),
          description,
          default: z.number(),
          min: limit,
          above: limit,
          max: limit,
          tune: z.strictObject({ min: z.number(), max: z.number(), log: z.boolean().optional() }).optional(),
        }),
        z.strictObject({
          type: z.literal("choice"),
          description,
          default: parameterValueSchema,
          choices: z.array(parameterValueSchema).min(1),
          tune: z.boolean().optional(),
        }),
      ]),
    )
    .optional(),
});
export type Declaration = z.infer<typeof declarationSchema>;

export interface Inspection {
  /** The program that calls `reportDeclaration`. */
  script: string;
  bundle: string;
  usesApi: boolean;
  folder: string;
  scratch: string;
  variables: Record<string, string>;
}

export async function inspectModule({
  script,
  bundle,
  usesApi,
  folder,
  scratch,
  variables,
}: Inspection): Promise<Declaration> {
  const output = OutputFile.create();
  const { mark, env } = markEnvironment({ ...solverEnvironment(), ...variables });
  const stdio = ["ignore", output.descriptor, output.descriptor, "ipc"] as const;
  const timeout = LOADING_SECONDS * 1000;
  const child = fork(script, [bundle, String(usesApi)], {
    cwd: folder,
    env,
    execArgv: [],
    stdio: [...stdio],
    timeout,
    killSignal: 9,
  });
  let report: Report | undefined;
  child.on("message", (message: { report?: Report } | null) => {
    report ??= message?.report;
  });
  await once(child, "close");
  new ProcessTree(child.pid!, mark).killDescendants();
  const printed = output.tail(TAIL_BYTES).trim();
  closeSync(output.descriptor);

  report ??= { error: child.killed ? `it took over ${LOADING_SECONDS} s` : "it ended its process" };
  if ("error" in report) {
    const cause = [report.error, printed].filter(Boolean).join("\n");
    throw new InputError(`the module cannot be loaded: ${portable(cause, scratch)}`);
  }
  const parsed = declarationSchema.safeParse(report.declared);
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0]!;
  throw new InputError(`the module declares its ${path.join(".")} wrongly: ${message}`);
}
