// An entry's `env:`.
import { InputError, quote, type WrittenEntry } from "@sweeplab/core";

/** What POSIX shells pass on to the programs that they start. */
const NAME = /^[A-Za-z_]\w*$/;

const OUR_OWN: [name: RegExp, advice: string][] = [
  [/^CUDA_VISIBLE_DEVICES$/, "give the entry gpus: 1, or gpus: 0 for none, and choose the devices with --gpus"],
  [/^SWEEPLAB_/, "give your variable another name"],
  [/^(SOLVER_PROCESS_TREES|NODE_CHANNEL_\w+|PYTHONUNBUFFERED|PWD)$/, "leave it out"],
];

/** Undefined when the entry sets none. */
export function variablesOf({ env = {} }: Pick<WrittenEntry, "env">): Record<string, string> | undefined {
  const variables = Object.entries(env).map(([name, value]) => [name, String(value)] as const);
  for (const [name, value] of variables) {
    const complaint = complaintAbout(name, value);
    if (complaint) throw new InputError(complaint, ["env", name]);
  }
  return variables.length > 0 ? Object.fromEntries(variables) : undefined;
}

function complaintAbout(name: string, value: string): string | undefined {
  if (!NAME.test(name)) return `${quote(name)} cannot name a variable; use letters, digits and _, with no digit first`;
  const [, advice] = OUR_OWN.find(([pattern]) => pattern.test(name)) ?? [];
  if (advice) return `sweeplab sets ${name} itself; ${advice}`;
  if (value.includes("\0")) return "a variable cannot hold a null character; remove it";
  const extendsItself = new RegExp(String.raw`\$\{?${name}\b`).test(value);
  return extendsItself
    ? `received ${quote(value)}; no shell fills in $${name}, so write out the whole value`
    : undefined;
}
