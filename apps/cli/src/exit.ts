export const EXIT = { done: 0, trialsFailed: 1, differs: 1, unusable: 2, unverified: 3, interrupted: 130 } as const;

/** Aborts on Ctrl-C, SIGTERM or a closed terminal. A second one ends the process at once, which loses nothing stored. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  // Node resets nohup's handling of SIGHUP, so ignore it again when there is no terminal.
  const hasTerminal = process.stderr.isTTY;
  if (!hasTerminal) process.on("SIGHUP", () => {});
  for (const signal of ["SIGINT", "SIGTERM", ...(hasTerminal ? ["SIGHUP"] : [])]) {
    process.on(signal, () => (controller.signal.aborted ? process.exit(EXIT.interrupted) : controller.abort(signal)));
  }
  return controller.signal;
}

/** For a command that runs until it is stopped. SIGTERM is how schedulers and service managers ask, so it is no failure. */
export const exitAfter = ({ reason }: AbortSignal): number => (reason === "SIGINT" ? EXIT.interrupted : EXIT.done);
