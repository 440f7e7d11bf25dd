import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { driverPath, ONE_THREAD, PYTHON } from "../peers.ts";

function start(script: string) {
  const env = { ...process.env, ...ONE_THREAD };
  const child = spawn(PYTHON, [driverPath(script)], { env, stdio: ["pipe", "pipe", "inherit"] });
  child.unref();
  const [input, output] = [child.stdin as Socket, child.stdout as Socket];
  return { input, output, lines: createInterface(output)[Symbol.asyncIterator]() };
}

const programs = new Map<string, ReturnType<typeof start>>();

/**
 * Sends a line of JSON to a program in peers/, and gives the line that it answers. Make one call at a time. The program
 * takes seconds to start, so it stays until this process ends.
 */
export async function callPython<Answer>(script: string, message: object): Promise<Answer> {
  if (!programs.has(script)) programs.set(script, start(script));
  const { input, output, lines } = programs.get(script)!;
  output.ref();
  input.write(`${JSON.stringify(message)}\n`);
  const { value, done } = await lines.next();
  output.unref();
  if (done) throw new Error(`${script} ended without an answer`);
  return JSON.parse(value);
}
