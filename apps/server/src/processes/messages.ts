import { InputError, ResultsInDoubt, ServiceError } from "@sweeplab/core";
import { Refusal, type RefusalReason } from "../refusal.ts";

export type Methods = Record<string, (...args: never[]) => unknown>;

export interface Call {
  name: string;
  args: unknown[];
}

/** An error as plain data, since its class does not survive between processes. */
interface SentError {
  name: string;
  message: string;
  stack?: string;
  reason?: RefusalReason;
}

export interface Reply {
  value?: unknown;
  error?: SentError;
}

export function encodeError(error: unknown): SentError {
  const { name, message, stack } = error instanceof Error ? error : new Error(String(error));
  const reason = error instanceof Refusal ? error.reason : error instanceof ResultsInDoubt ? "in doubt" : undefined;
  return { name, message, stack, reason };
}

export function decodeError({ name, message, stack, reason }: SentError): Error {
  if (reason) return new Refusal(reason, message);
  if (name === "InputError") return new InputError(message);
  if (name === "ServiceError") return new ServiceError(message);
  return Object.assign(new Error(message), { name, stack });
}
