import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import * as z from "zod";

/** 128 bits of SHA-256: accidental collisions stay out of reach, and messages stay short. */
const HASH_DIGITS = 32;
const PIECE_BYTES = 512 * 1024;

export const hashSchema = z.string().regex(/^[0-9a-f]{32}$/);

export function hashBytes(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex").slice(0, HASH_DIGITS);
}

/** As `hashBytes`, for content that comes in pieces. */
export class Hasher {
  private readonly hash = createHash("sha256");

  update(piece: Uint8Array): void {
    this.hash.update(piece);
  }

  digest(): string {
    return this.hash.digest("hex").slice(0, HASH_DIGITS);
  }
}

/** As `hashBytes` of its content, which is read a piece at a time. */
export async function hashFile(path: string, signal?: AbortSignal): Promise<string> {
  const hasher = new Hasher();
  // A full-sized buffer for each of many small files would keep the garbage collector busy.
  const highWaterMark = Math.min((await stat(path)).size + 1, PIECE_BYTES);
  for await (const piece of createReadStream(path, { highWaterMark, signal })) hasher.update(piece);
  return hasher.digest();
}

/** JSON with object keys sorted, so that equal data gives equal text. */
export function canonicalJson(data: unknown): string {
  // A replacer would do, at three times the cost; this runs for every configuration.
  if (typeof data !== "object" || data === null) return JSON.stringify(data) ?? "null";
  if (Array.isArray(data)) return `[${data.map(canonicalJson).join()}]`;
  let members = "";
  for (const key of Object.keys(data).sort()) {
    const value = (data as Record<string, unknown>)[key];
    if (value !== undefined) members += `,${JSON.stringify(key)}:${canonicalJson(value)}`;
  }
  return `{${members.slice(1)}}`;
}

export function hashData(data: unknown): string {
  return hashBytes(canonicalJson(data));
}

/** Hosts that disagree on the last bit of a math function would store different results, and differ here. */
export function mathFingerprint(): string {
  const functions = [Math.exp, Math.log, Math.log1p, Math.expm1, Math.sin, Math.cos, Math.tan, Math.tanh, Math.sqrt];
  const inputs = Array.from({ length: 1000 }, (_, index) => (index + 1) / 37);
  const outputs = Float64Array.from(functions.flatMap((apply) => inputs.map((input) => apply(input))));
  return hashBytes(new Uint8Array(outputs.buffer));
}
