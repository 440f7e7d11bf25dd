import { readFile } from "node:fs/promises";
import { type Size, withSize } from "@sweeplab/coordinator";
import { diskFiles, hashSchema } from "@sweeplab/core";
import { estimateSweep, InputError, type SweepSource } from "@sweeplab/library";
import { StoredFiles, storedSweepOf, withStore } from "@sweeplab/library/internal";
import { findRevision } from "@sweeplab/store";
import * as z from "zod";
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
  db: string;
}

/** An upload, with the hashes by path of the files that it leaves to the database. */
type Form = Upload & { stored: Map<string, string> };

export const check = (submission: Submission): Promise<Checked> => withSource(submission, checkSweep);

export const register = (submission: Submission, options: SubmitOptions): Promise<Registration> =>
  withSource(submission, (source) => registerSweep(source, options));

/** Plans a stored sweep anew, and stores it as a revision that starts over. Check first that its code may run. */
export function registerAfresh(
  reference: string,
  size: Size | undefined,
  options: Pick<SubmitOptions, "db" | "redis" | "gpus">,
): Promise<Registration> {
  return withStore(options, (store) => {
    const revision = findRevision(store, reference);
    const { text, files, folder, runsInPlace } = storedSweepOf(store, size ? withSize(revision, size) : revision);
    const upload = { fileName: `${revision.sweep}.yaml`, text, folder, files: new Map(), matches: new Map() };
    const hashes = new Map(files.map(({ path, hash }) => [path, hash]));
    const source = runsInPlace
      ? { ...upload, files: diskFiles(folder!) }
      : sourceOfUpload(upload, { hashes, contents: new StoredFiles(store) });
    return registerSweep(source, { ...options, replace: true, fresh: true, retryFailed: false, reuse: false });
  });
}

export async function estimate(
  submission: Submission,
  options: { db: string; cores: number; redis?: string; gpus?: string; retryFailed: boolean; fresh: boolean },
): Promise<Estimated> {
  const notes: string[] = [];
  const log = (note: string): void => void notes.push(note);
  const estimated = await withSource(submission, (source) => estimateSweep(source, { ...options, log }));
  return { ...estimated, notes };
}

/** Every submitted sweep is read here, so none can miss the check for code. */
async function withSource<T>(submission: Submission, work: (source: SweepSource) => Promise<T>): Promise<T> {
  const { path, contentType, allowCode } = submission;
  const body = await readFile(path);
  const form: Form = /^multipart\/form-data/i.test(contentType)
    ? await readForm(body, contentType)
    : {
        fileName: /json/i.test(contentType) ? "sweep.json" : "sweep.yaml",
        text: sweepText(body),
        files: new Map(),
        matches: new Map(),
        stored: new Map(),
      };
  return withStore(submission, (store) => {
    const source = sourceOfUpload(form, { hashes: form.stored, contents: new StoredFiles(store) });
    if (!allowCode) refuseCode(source);
    return work(source);
  });
}

function sweepText(content: Uint8Array): string {
  if (content.length <= MAX_SWEEP_BYTES) return new TextDecoder().decode(content);
  throw new Refusal("too large", `the sweep has ${content.length} bytes, and the limit is ${MAX_SWEEP_BYTES}`);
}

async function readForm(body: Uint8Array, contentType: string): Promise<Form> {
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
    matches: readPairs(form, "matches", z.array(z.string()), '[["data/*", ["data/a", "data/b"]]]'),
    stored: readPairs(form, "stored", hashSchema, '[["data/a", "HASH"]], with the hashes of a sweep\'s /definition'),
  };
}

function readPairs<Value>(form: FormData, field: string, value: z.ZodType<Value>, example: string): Map<string, Value> {
  try {
    return new Map(
      z.array(z.tuple([z.string(), value])).parse(JSON.parse(String(form.get(field) ?? "[]"))) as [string, Value][],
    );
  } catch {
    throw new InputError(`the field "${field}" has to be JSON such as ${example}`);
  }
}
