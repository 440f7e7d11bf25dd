import { type Verification, type VerifyOptions, verifySweep } from "@sweeplab/library/verify";
import { EXIT, interruption } from "../exit.ts";
import { ProgressDisplay } from "../terminal/progress.ts";
import { print } from "../terminal/tell.ts";
import { describeVerification } from "../terminal/verification.ts";

const STATUSES: Record<Verification["verdict"], number> = {
  agrees: EXIT.done,
  differs: EXIT.differs,
  incomplete: EXIT.unverified,
  interrupted: EXIT.interrupted,
};

export default async function verify(sweep: string, flags: VerifyOptions & { json?: boolean }): Promise<void> {
  const display = new ProgressDisplay();
  const options = { ...flags, signal: interruption(), onProgress: display.update, log: display.log };
  const verification = await verifySweep(sweep, options).finally(() => display.close());
  process.exitCode = STATUSES[verification.verdict];
  print(flags.json ? JSON.stringify(verification) : describeVerification(verification));
}
