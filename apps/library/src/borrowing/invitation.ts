import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { hashSchema, InputError, messageOf } from "@sweeplab/core";
import { z } from "zod";

const invitationSchema = z.object({
  redis: z.string(),
  /** The run puts this in its manifests, and the worker serves no others. */
  owner: hashSchema,
});

/** What a borrowed worker needs to join one run. It holds a password, so it never stands in a command line. */
export type Invitation = z.infer<typeof invitationSchema>;

/** Reads JSON from a file, or for "-" from the first line of standard input. */
export async function readInvitation(path: string): Promise<Invitation> {
  const text = await (path === "-" ? readFirstLine() : readFile(path, "utf8")).catch((error: unknown) => {
    throw new InputError(`cannot read the invitation, whose run may have ended: ${messageOf(error)}`);
  });
  try {
    return invitationSchema.parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the password.
    throw new InputError(`${path} is not an invitation from sweeplab run`);
  }
}

async function readFirstLine(): Promise<string> {
  const lines = createInterface({ input: process.stdin });
  const [line = ""] = await Promise.race([once(lines, "line"), once(lines, "close")]);
  lines.close();
  return line;
}
