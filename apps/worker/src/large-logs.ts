import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { type Attempt, charactersIn, type FileService } from "@sweeplab/core";
import { sendBytes, withRetries } from "./file-transfer.ts";

/** Compressed. A smaller log goes into the database, since a file costs a round trip and two waits for the disk. */
const MAX_INLINE_BYTES = 16_000;

/** Sending a file needs the coordinator. If that is away, the log goes in the receipt, which the queue keeps for it. */
const MAX_WAIT_MS = 5000;

const mayBeLarge = ({ log }: Attempt): boolean =>
  log !== undefined && charactersIn([...log.stdout, ...log.stderr]) > MAX_INLINE_BYTES;

/** Sends the large logs as files. Those that cannot be sent stay in their attempts. */
export async function sendLargeLogs(source: FileService, attempts: Attempt[], signal: AbortSignal): Promise<void> {
  for (const attempt of attempts.filter(mayBeLarge)) {
    const content = await promisify(gzip)(JSON.stringify(attempt.log));
    if (content.length <= MAX_INLINE_BYTES) continue;
    const service = withRetries(source, AbortSignal.any([signal, AbortSignal.timeout(MAX_WAIT_MS)]));
    const file = await sendBytes(service, content).catch(() => undefined);
    if (!file) return;
    attempt.files = [...(attempt.files ?? []), { ...file, kind: "log", path: "log.json.gz" }];
    attempt.log = undefined;
  }
}
