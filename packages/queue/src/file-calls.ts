// A `FileService` over a queue's calls. Each call and each answer is a line of JSON, followed by a chunk.
import { type FileService, hashSchema, messageOf, storedFileSchema, trialKeySchema } from "@sweeplab/core";
import * as z from "zod";
import type { WorkQueue } from "./broker.ts";

/** A call with a smaller chunk than this does not wait behind large files. */
const BULKY_BYTES = 32 * 1024;

const offset = z.int().nonnegative();

const callSchema = z.discriminatedUnion("method", [
  z.object({ method: z.literal("write"), file: storedFileSchema, offset }),
  z.object({ method: z.literal("read"), hash: hashSchema, offset }),
  z.object({ method: z.literal("findCheckpoints"), trials: z.array(trialKeySchema) }),
  z.object({ method: z.literal("saveCheckpoint"), trial: trialKeySchema, description: storedFileSchema }),
]);
type FileCall = z.infer<typeof callSchema>;

const answerSchema = z.object({ result: z.unknown().optional(), error: z.string().optional() });

/** The worker's end. Its methods throw `QueueUnavailable` while the coordinator cannot be reached. */
export function filesThrough(work: WorkQueue, queue: string): FileService {
  async function ask(call: FileCall, chunk?: Uint8Array): Promise<{ result: unknown; chunk: Uint8Array }> {
    const isBulky = call.method === "read" || (chunk?.length ?? 0) > BULKY_BYTES;
    const answer = unpack(await work.call(queue, pack(call, chunk), isBulky));
    const { result, error } = answerSchema.parse(answer.head);
    if (error !== undefined) throw new Error(error);
    return { result, chunk: answer.chunk };
  }
  return {
    write: async (file, at, chunk) => offset.parse((await ask({ method: "write", file, offset: at }, chunk)).result),
    read: async (hash, at) => (await ask({ method: "read", hash, offset: at })).chunk,
    findCheckpoints: async (trials) =>
      z.array(storedFileSchema.nullable()).parse((await ask({ method: "findCheckpoints", trials })).result),
    saveCheckpoint: async (trial, description) => void (await ask({ method: "saveCheckpoint", trial, description })),
  };
}

/** The coordinator's end. Whatever goes wrong, such as a full disk, is the answer. */
export async function answerFileCall(files: FileService, message: Uint8Array): Promise<Uint8Array> {
  try {
    const { head, chunk } = unpack(message);
    const call = callSchema.parse(head);
    switch (call.method) {
      case "write":
        return pack({ result: await files.write(call.file, call.offset, chunk) });
      case "read":
        return pack({}, await files.read(call.hash, call.offset));
      case "findCheckpoints":
        return pack({ result: await files.findCheckpoints(call.trials) });
      case "saveCheckpoint":
        return pack({ result: await files.saveCheckpoint(call.trial, call.description) });
    }
  } catch (error) {
    return pack({ error: messageOf(error) });
  }
}

function pack(head: object, chunk: Uint8Array = new Uint8Array()): Uint8Array {
  return Buffer.concat([Buffer.from(`${JSON.stringify(head)}\n`), chunk]);
}

function unpack(message: Uint8Array): { head: unknown; chunk: Uint8Array } {
  const end = message.indexOf("\n".charCodeAt(0));
  return { head: JSON.parse(Buffer.from(message.subarray(0, end)).toString()), chunk: message.subarray(end + 1) };
}
