import type { z } from "zod";

/** The texts that are JSON of the right shape. Anyone with the password can write to Redis, so the rest are skipped. */
export function decodeValid<Schema extends z.ZodType>(schema: Schema, texts: (string | null)[]): z.output<Schema>[] {
  return texts.flatMap((text) => {
    try {
      return text === null ? [] : [schema.parse(JSON.parse(text))];
    } catch {
      return [];
    }
  });
}

/** For `catch`: BullMQ throws on a job that is not JSON, which gives undefined. */
export function unlessUnreadable(error: unknown): undefined {
  if (!(error instanceof SyntaxError)) throw error;
}

export function complaintOf({ issues: [issue] }: z.ZodError): string {
  return `${issue?.path.join(".")}: ${issue?.message}`;
}
