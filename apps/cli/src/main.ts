#!/usr/bin/env node
import { CommanderError } from "commander";
import { EXIT } from "./exit.ts";
import { program } from "./program.ts";
import { watchOutput } from "./terminal/closed-output.ts";

watchOutput();

// SQL that opens with a comment line would be taken for an option.
const argv = process.argv.map((argument) =>
  /^--.*\r?\n/.test(argument) && !/^--[\w-]+=/.test(argument) ? ` ${argument}` : argument,
);

try {
  await program.parseAsync(argv);
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.unusable;
  else {
    // Recognised by name, since importing the classes would slow down --help.
    const isExpected = error instanceof Error && ["InputError", "ServiceError"].includes(error.name);
    const { tell } = await import("./terminal/tell.ts");
    tell(isExpected ? `error: ${error.message}` : `sweeplab has hit a bug: ${(error as Error).stack ?? error}`);
    process.exitCode = EXIT.unusable;
  }
}
