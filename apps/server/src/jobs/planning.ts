import { readFile } from "node:fs/promises";
import { estimateSweep, InputError, type SweepSource } from "@sweeplab/library";
import { z } from "zod";
import { MAX_SWEEP_BYTES, MAX_UPLOADED_FILES } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import type { Checked, Estimated } from "../schemas.ts";
import { sourceOfUpload, type Upload } from "../upload.ts";
import { checkSweep, type Registration, refuseCode, registerSweep, type SubmitOptions } from "./submit.ts";

/** The body of a request, which waits in a file. */
export interface Submission {
  path: string;
  contentType: string;
  allowCode: boolean;
}

export const check = async (submission: Submission): Promise<Checked> => checkSweep(await readSubmission(submission));

export const register = async (submission: Submission, options: SubmitOptions): Promise<Registration> =>
  registerSweep(await readSubmission(submission), options);

export async function estimate(
  submission: Submission,
  options: { db: string; cores: number; redis?: string; gpus?: string; retryFailed: boolean; fresh: boolean },
): Promise<Estimated> {
  const notes: string[] = [];
  const estimated = await estimateSweep(await readSubmission(submission), {
    ...options,
    log: (note) => notes.push(note),
  });
  return { ...estimated, notes };
}

/** The one way in for a submitted sweep. */
async function readSubmission({ path, contentType, allowCode }: Submission): Promise<SweepSource> {
  const body = await readFile(path);
  const upload = /^multipart\/form-data/i.test(contentType)
    ? await readForm(body, contentType)
    : {
        fileName: /json/i.test(contentType) ? "sweep.json" : "sweep.yaml",
        text: sweepText(body),
        files: new Map(),
        matches: new Map(),
      };
  const source = sourceOfUpload(upload);
  if (!allowCode) refuseCode(source);
  return source;
}

function sweepText(content: Uint8Array): string {
  if (content.length <= MAX_SWEEP_BYTES) return new TextDecoder().decode(content);
  throw new Refusal("too large", `the sweep has ${content.length} bytes, and the limit is ${MAX_SWEEP_BYTES}`);
}

async function readForm(body: Uint8Array, contentType: string): Promise<Upload> {
  const form = await new Response(body, { headers: { "content-type": contentType } }).formData().catch(() => {
    throw new InputError("the body is not the multipart/form-data that its Content-Type says");
  });
  const sweep = form.get("sweep");
  const parts = form.getAll("file").filter((part) => typeof part !== "string");
  if (sweep === null || typeof sweep === "string") {
    throw new InputError('the form needs the sweep as a file called "sweep", as with curl -F sweep=@sweep.yaml');
  }
  if (parts.length > MAX_UPLOADED_FILES) {
    throw new Refusal("too large", `${parts.length} files were uploaded, and the limit is ${MAX_UPLOADED_FILES}`);
  }
  const files = new Map<string, Uint8Array>();
  for (const part of parts) files.set(part.name, new Uint8Array(await part.arrayBuffer()));
  const text = sweepText(new Uint8Array(await sweep.arrayBuffer()));
  const folder = form.get("folder");
  return {
    fileName: sweep.name,
    text,
    folder: typeof folder === "string" ? folder : undefined,
    files,
    matches: readMatches(form.get("matches")),
  };
}

const matchesSchema = z.array(z.tuple([z.string(), z.array(z.string())]));

function readMatches(field: unknown): Upload["matches"] {
  try {
    return new Map(matchesSchema.parse(JSON.parse(String(field ?? "[]"))));
  } catch {
    throw new InputError('the field "matches" has to be JSON such as [["data/*", ["data/a", "data/b"]]]');
  }
}
