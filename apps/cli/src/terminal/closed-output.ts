import { EXIT } from "../exit.ts";

let mustContinue = false;

/** A reader such as `head` may close a pipe early, which is no error. */
export const isClosedPipe = (error: unknown): boolean => Object(error).code === "EPIPE";

/** For a command whose work matters more than what it prints: it carries on when its output is lost. */
export function continueWithoutOutput(): void {
  mustContinue = true;
}

/** Exits when standard output fails, unless `continueWithoutOutput` was called. Errors of standard error are ignored. */
export function watchOutput(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (!isClosedPipe(error)) {
      process.stderr.write(`error: cannot write to standard output (${error.code}); check where it leads\n`);
      // Set at exit, since a run that carries on would overwrite it.
      process.once("exit", () => {
        process.exitCode ||= EXIT.unusable;
      });
    }
    if (!mustContinue) process.exit();
  });
}
