import { EXIT } from "../exit.ts";

let isWorking = false;

/** A reader such as `head` may close a pipe early, which is no error. */
export const isClosedPipe = (error: unknown): boolean => Object(error).code === "EPIPE";

/** For a command whose work matters more than what it prints: it carries on when its output is lost. */
export function outliveOutput(): void {
  isWorking = true;
}

/** Any other command ends with its standard output. Losing standard error ends none. */
export function watchOutput(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (!isClosedPipe(error)) {
      process.stderr.write(`error: cannot write to standard output (${error.code}); check where it leads\n`);
      // Set last, since a run that carries on has yet to set its own.
      process.once("exit", () => {
        process.exitCode ||= EXIT.unusable;
      });
    }
    if (!isWorking) process.exit();
  });
}
