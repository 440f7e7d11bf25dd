import { spellNumerals } from "@sweeplab/core";
import { type AblateOptions, ablateAsWritten } from "@sweeplab/library/ablate";
import { whole } from "@sweeplab/reporter/progress";
import { backendFor } from "../backends/backend.ts";
import { EXIT, interruption } from "../exit.ts";
import { describeAblation } from "../terminal/ablation.ts";
import { continueWithoutOutput } from "../terminal/closed-output.ts";
import { ProgressDisplay } from "../terminal/progress.ts";
import { print, tell } from "../terminal/tell.ts";

export default async function ablate(sweep: string, flags: AblateOptions & { json?: boolean }): Promise<void> {
  continueWithoutOutput();
  const display = new ProgressDisplay();
  const options = { ...flags, signal: interruption(), onProgress: display.update, log: display.log };
  const ablation = await ablateAsWritten(sweep, options).finally(() => display.close());
  const { storedAs, state, ran, reused, failed, givenUp } = ablation;
  if (ran + reused > 0) {
    tell(`${storedAs}: ran ${whole(ran)}, reused ${whole(reused)}${failed > 0 ? `, ${whole(failed)} failed` : ""}`);
  }
  for (const line of givenUp) tell(line);
  if (flags.json) print(spellNumerals(JSON.stringify(ablation)));
  if (state !== "finished") {
    tell((await backendFor(flags)).leftOff(state));
    process.exitCode = EXIT.interrupted;
    return;
  }
  if (!flags.json) print(describeAblation(ablation));
  process.exitCode = failed > 0 || givenUp.length > 0 ? EXIT.trialsFailed : EXIT.done;
}
