import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { driverPath, ONE_THREAD, PYTHON } from "../peers.ts";

/** One of the peers' Python programs, which answers each line of JSON with another. */
export class PythonServer {
  private readonly child;
  private readonly lines: AsyncIterator<string>;

  constructor(private readonly script: string) {
    const env = { ...process.env, ...ONE_THREAD };
    this.child = spawn(PYTHON, [driverPath(script)], { env, stdio: ["pipe", "pipe", "inherit"] });
    this.lines = createInterface(this.child.stdout)[Symbol.asyncIterator]();
  }

  async call<Answer>(message: object): Promise<Answer> {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
    const { value, done } = await this.lines.next();
    if (done) throw new Error(`${this.script} ended without an answer`);
    return JSON.parse(value);
  }

  close(): void {
    this.child.stdin.end();
  }
}
