import type { SshExit } from "./ssh-process.ts";

/** Why a host has no worker. */
export interface Failure {
  /** The cause, and what to do about it. */
  reason: string;
  /** Whether trying again is pointless until the user has done something. */
  needsUser: boolean;
}

const SSH_FAILED = 255;

/** By OpenSSH's own words. In the advice, HOST stands for the destination. */
const LASTING_CAUSES: { pattern: RegExp; advice: string }[] = [
  {
    pattern: /Host key for .* has changed/,
    advice: "run `ssh HOST` to see the warning, and find out why before you trust the new key",
  },
  {
    pattern: /Host key verification failed/,
    advice: "run `ssh HOST` once, to check and accept its key",
  },
  {
    pattern: /Permission denied \(|Too many authentication failures/,
    advice:
      "sweeplab cannot ask for a password, so set up a key (`ssh-copy-id HOST`, `ssh-add`), " +
      "or log in first over a shared connection (ControlMaster)",
  },
  {
    pattern: /Could not resolve hostname(?!.*Temporary failure)/,
    advice: "check the name, and ~/.ssh/config",
  },
  {
    pattern: /Bad configuration option|Bad owner or permissions|(hostname|username) contains invalid/,
    advice: "see that `ssh HOST true` works",
  },
];

/** What to tell the user about an ssh that ended before it was asked to. */
export function explainExit(destination: string, { status, errors }: SshExit, hadStarted: boolean): Failure {
  if (/exec: ssh: not found/.test(errors)) {
    return { reason: "there is no ssh on this host's PATH; install OpenSSH's client", needsUser: true };
  }
  const lines = errors.split(/[\r\n]+/).map((line) => line.trim().replace(/^ssh: |\.$/g, ""));
  // Login scripts may have printed anything before the cause.
  const last = lines.filter(Boolean).slice(-3).join("; ");
  if (hadStarted) {
    const what =
      status === SSH_FAILED ? "its connection or its worker was ended" : `its worker left with status ${status}`;
    return { reason: last && status !== 0 ? `${what} (${last})` : what, needsUser: false };
  }
  if (status !== SSH_FAILED) {
    const cause = `its shell ended with status ${status} before a worker started${last && ` (${last})`}`;
    return { reason: `${cause}; see that \`echo node -v | ssh ${destination} sh\` works`, needsUser: true };
  }
  for (const { pattern, advice } of LASTING_CAUSES) {
    const line = lines.find((one) => pattern.test(one));
    if (line) return { reason: `${line}; ${advice.replaceAll("HOST", () => destination)}`, needsUser: true };
  }
  return {
    reason: `${last || "ssh failed"}; see that it is up, and that \`ssh ${destination} true\` works`,
    needsUser: false,
  };
}
