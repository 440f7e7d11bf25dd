// Coordinates every submitted sweep. Storing results blocks this process, and never the one that answers requests.

import { printable } from "@sweeplab/reporter";
import { answerCalls } from "./answer-calls.ts";
import { type StartOptions, Supervisor, type SupervisorOptions } from "./supervisor.ts";

export type SupervisorCommand =
  | { action: "poll" | "close" }
  | ({ action: "start"; sweep: string } & StartOptions)
  | { action: "await release"; sweep: string }
  | { action: "stop"; sweep: string; state: "paused" | "cancelled" };

let supervisor: Supervisor | undefined;

const methods = {
  /** Every command brings the options, so that a process which replaces a dead one carries on by itself. */
  async execute(options: SupervisorOptions, command: SupervisorCommand) {
    supervisor ??= await Supervisor.open(options, (line) => console.error(printable(line)));
    if (command.action === "start") await supervisor.start(command.sweep, command);
    if (command.action === "stop") await supervisor.stop(command.sweep, command.state);
    if (command.action === "await release") await supervisor.awaitRelease(command.sweep);
    if (command.action === "poll") supervisor.resumeSubmitted();
    const state = await supervisor.describe();
    if (command.action === "close") await supervisor.close();
    return state;
  },
};
export type SupervisorApi = typeof methods;

answerCalls(methods);
