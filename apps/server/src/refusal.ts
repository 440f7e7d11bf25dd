import { InputError } from "@sweeplab/core";

export type RefusalReason = "forbidden" | "missing" | "conflict" | "too large" | "name taken" | "in doubt";

/** Input that is well formed, and that the service still will not or cannot act on. */
export class Refusal extends InputError {
  constructor(
    readonly reason: RefusalReason,
    message: string,
  ) {
    super(message);
  }
}

export const codeRefusal = (place: string): Refusal =>
  new Refusal(
    "forbidden",
    `${place} would run code on the server, which was started without --allow-code; ` +
      "use built-in solvers, or ask whoever runs the server",
  );

export const stillRunning = (sweep: string): Refusal =>
  new Refusal("conflict", `"${sweep}" is running; pause or cancel it first`);

/** Runs a look-up whose only input error is that nothing goes by that name. */
export function orMissing<T>(find: () => T): T {
  try {
    return find();
  } catch (error) {
    throw error instanceof InputError ? new Refusal("missing", error.message) : error;
  }
}
