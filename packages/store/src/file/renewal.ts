import { Worker } from "node:worker_threads";

export const RENEWAL_MS = 500;

/** A lease file starts with a count of its renewals, padded to this many characters. */
export const COUNT_WIDTH = 12;

// Each renewal opens and closes the file, because NFS shows a write to other hosts only after a close.
// It never creates the file, so a lease that was revoked stays so.
const RENEWER = `
  const { writeFileSync } = require("node:fs");
  let files = [];
  let count = 0;
  require("node:worker_threads").parentPort.on("message", (message) => { files = message; });
  setInterval(() => {
    const text = String(++count).padStart(${COUNT_WIDTH});
    for (const file of files) try { writeFileSync(file, text, { flag: "r+" }); } catch {}
  }, ${RENEWAL_MS});`;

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
