import { type MessagePort, Worker } from "node:worker_threads";

export const RENEWAL_MS = 500;

/** A lease file starts with a count of its renewals, padded to this many characters. */
export const COUNT_WIDTH = 12;

/** The thread runs this function's text, so it can use nothing but its arguments and Node's globals. */
function renewForever(fs: typeof import("node:fs"), port: MessagePort, intervalMs: number, width: number): void {
  let leases: string[] = [];
  let count = 0;
  port.on("message", (message: string[]) => {
    leases = message;
  });
  setInterval(() => {
    const text = String(++count).padStart(width);
    for (const lease of leases) {
      try {
        // It opens and closes the file each time, because NFS shows a write to other hosts only after a close.
        fs.writeFileSync(lease, text, { flag: "r+" });
      } catch {
        // It never creates the file, so a lease that was revoked stays so.
      }
    }
  }, intervalMs);
}

// As text rather than a file of its own, which spares the thread the loader of ES modules.
const RENEWER = `(${renewForever})(
  require("node:fs"), require("node:worker_threads").parentPort, ${RENEWAL_MS}, ${COUNT_WIDTH})`;

const files = new Set<string>();
let thread: Worker | undefined;

/** Renews a lease until the returned function is called: from a thread, so that a long query does not let it expire. */
export function keepRenewing(file: string): () => void {
  thread ??= new Worker(RENEWER, { eval: true, execArgv: [], env: {}, stdout: true, stderr: true });
  thread.unref();
  thread.postMessage([...files.add(file)]);
  return () => {
    files.delete(file);
    thread?.postMessage([...files]);
  };
}
