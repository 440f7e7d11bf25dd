import { once } from "node:events";
import { type ServeOptions, serve as startService } from "@sweeplab/server";
import { tokenLink } from "@sweeplab/server/client";
import { exitAfter, interruption } from "../exit.ts";
import { continueWithoutOutput } from "../terminal/closed-output.ts";
import { print, tell } from "../terminal/tell.ts";

export default async function serve(flags: Omit<ServeOptions, "log">): Promise<void> {
  continueWithoutOutput();
  const signal = interruption();
  const given = process.env.SWEEPLAB_TOKEN || undefined;
  const { url, token, close } = await startService({ ...flags, token: given, log: tell });
  // A token that the user chose stays out of logs.
  print(given ? url : url + tokenLink(token));
  tell(`serving; ${given ? "sign in with SWEEPLAB_TOKEN" : "that link holds the token, and is all that anyone needs"}`);
  if (!signal.aborted) await once(signal, "abort");
  tell("stopping; running sweeps carry on at the next start");
  await close();
  process.exitCode = exitAfter(signal);
}
