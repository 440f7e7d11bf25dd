import { QueueFull, QueueUnavailable } from "../broker.ts";

/** ioredis and BullMQ report a lost or silent connection as plain errors, which only their words tell apart. */
const CONNECTION_FAULT =
  /^(Connection is closed|Command timed out|Command aborted|Socket timeout|Stream isn't writeable)/;

/** Redis's replies to a command that is itself wrong. Its other refusals are about its own state. */
const WRONG_COMMAND = /^ERR (wrong number of arguments|syntax error|.*\bnot (an integer|a (valid )?float))/;

/** Turns a fault of Redis or the network into `QueueUnavailable`. Any other error is ours, and stays as it is. */
export function explainRedisError(error: unknown, address: string): unknown {
  if (!(error instanceof Error)) return error;
  const { name, message, code, syscall } = error as Error & { code?: unknown; syscall?: string };
  const isRefusal = name === "ReplyError" && !WRONG_COMMAND.test(message);
  if (isRefusal && /\bOOM\b/.test(message)) return new QueueFull(`Redis at ${address} is out of memory`);
  const isConnectionFault = CONNECTION_FAULT.test(message) || /^(connect|read|write|getaddrinfo)$/.test(syscall ?? "");
  // BullMQ's scripts answer with a negative code when Redis no longer has a job or its lock.
  const isLostJob = typeof code === "number" && code < 0;
  return isRefusal || isConnectionFault || isLostJob
    ? new QueueUnavailable(`Redis at ${address} failed: ${message}`)
    : error;
}
