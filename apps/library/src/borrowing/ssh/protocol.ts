// What a run and an SSH host say to each other: first lines of text from the host, then messages through the tunnel.
import type { Invitation } from "../invitation.ts";

/** Starts each of our lines, which sets them apart from whatever the host's login scripts print. */
export const MARK = "sweeplab-ssh";

/**
 * - `needs-build`: the host waits for the archive of the build.
 * - `failed`: it cannot start a worker, and the rest of the line says why.
 * - `started`: the rest of the line identifies the host, and all that follows belongs to the tunnel.
 */
export type Stage = "needs-build" | "failed" | "started";

/** The line with which a host announces a stage. */
export const stageLine = (stage: Stage, detail = ""): string => `\n${MARK} ${stage} ${detail.replaceAll("\n", " ")}\n`;

export type Message =
  | { kind: "invite"; invitation: Invitation; label: string; cores: number | undefined }
  /** From the host, once its worker has reached Redis. */
  | { kind: "joined" }
  | { kind: "leave" };
