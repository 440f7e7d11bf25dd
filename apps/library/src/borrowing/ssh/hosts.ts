import { InputError, quote } from "@sweeplab/core";

export interface SshHost {
  /** As ssh takes it: an alias, `user@host` or `ssh://user@host:port`. */
  destination: string;
  /** Default: all that the host allots. */
  cores?: number | undefined;
}

const MAX_CORES = 1024;
const FORMS = "name hosts as ssh takes them, with commas between, and optionally cores before: a,me@b,4/c";

/** Reads the value of `--ssh`. `4/host` for four cores is how GNU parallel's `--sshlogin` says it. */
export function readHosts(given: unknown): SshHost[] {
  const lists = [given].flat();
  const names = lists.every((list) => typeof list === "string") ? lists.join(",").split(/[,\r\n]/) : [];
  const hosts = names.flatMap((name) => (name.trim() === "" ? [] : readHost(name.trim())));
  if (hosts.length === 0) throw refusal(given, FORMS);
  const repeated = hosts.find((host) => host !== hosts.find(({ destination }) => destination === host.destination));
  if (repeated) throw refusal(given, `name ${repeated.destination} once; it gets a trial for each of its cores`);
  return hosts;
}

function readHost(text: string): SshHost {
  const [, count, destination = ""] = /^(?:(\d+)\/)?(.*)$/s.exec(text)!;
  if (/(^|@|\/)-/.test(destination))
    throw refusal(text, "a name cannot begin with a dash; ssh's options go in ~/.ssh/config");
  // Some tools mean a port by this, and MPI means cores.
  const [, host, number] = /^([^:/]+):(\d+)$/.exec(destination) ?? [];
  if (host)
    throw refusal(text, `write ${number}/${host} for that many cores, or ssh://${host}:${number} for that port`);
  if (!/^(ssh:\/\/)?[^\s/\p{Cc}]*[^\s/\p{Cc}@:]$/u.test(destination)) throw refusal(text, FORMS);
  const cores = count === undefined ? undefined : Number(count);
  if (cores === 0 || (cores ?? 1) > MAX_CORES) throw refusal(text, `give a host from 1 to ${MAX_CORES} cores`);
  return { destination, cores };
}

const refusal = (received: unknown, advice: string): InputError =>
  new InputError(`--ssh: received ${quote(received)}; ${advice}`);
