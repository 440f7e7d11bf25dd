import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa, execaSync } from "execa";
import { Namespaces } from "./namespaces.ts";

/** The path of a program on the PATH, or "". */
export const pathOf = (program: string): string =>
  execaSync("sh", ["-c", 'command -v "$0"', program], { reject: false }).stdout;

export const canStartSshHosts = (): boolean =>
  process.getuid?.() === 0 &&
  ["sshd", "ssh", "ip"].every(pathOf) &&
  !execaSync("unshare", ["--net", "--mount", "--uts", "true"], { reject: false }).failed;

/** Each host has its own name, accounts and /run, in mounts that nothing else sees. */
const BOOT = `hostname "$1" && mount --bind "$0/passwd" /etc/passwd && mount -t tmpfs none /run && mkdir /run/sshd &&
  exec "$2" -D -e -f "$0/sshd_config"`;

/**
 * Real OpenSSH servers in network namespaces, with shared homes and no forwarding but to each other's sshd. Host 0 is
 * the user's own, whose `ssh` knows the others as host1, host2 and so on. Nothing uses ~/.ssh or /etc/ssh.
 */
export class SshHosts {
  readonly network = new Namespaces();
  readonly folder = mkdtempSync(join(tmpdir(), "sweeplab-ssh-"));
  /** How to start a command on the user's own host. */
  readonly client = {
    prefix: this.network.inside(0),
    env: { PATH: `${join(this.folder, "bin")}:${process.env.PATH}` },
  };

  /** `shells` has each account's login shell, and the first account is the default. `config` leads the ssh_config. */
  async start(count: number, shells: Record<string, string> = { user: "sh" }, config = ""): Promise<void> {
    const { folder, network } = this;
    const hosts = Array.from({ length: count }, (_, index) => index + 1);
    await network.create(count + 1);
    for (const key of ["host_key", "user_key"]) {
      await execa("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", join(folder, key)]);
    }
    // All are root, who can run this Node wherever it is installed.
    const accounts = Object.entries(shells).map(([name, shell]) => {
      mkdirSync(this.homeOf(name), { recursive: true });
      return `${name}:*:0:0::${this.homeOf(name)}:${pathOf(shell)}`;
    });
    this.write("passwd", [...accounts, "sshd:*:65534:65534::/run/sshd:/bin/false"]);
    this.write("banner", ["Authorised use only"]);
    this.write("sshd_config", [
      `HostKey ${folder}/host_key`,
      `AuthorizedKeysFile ${folder}/user_key.pub`,
      `Banner ${folder}/banner`,
      `SetEnv PATH=${dirname(process.execPath)}:/usr/bin:/bin`,
      `PermitOpen ${hosts.map((host) => `${network.address(host)}:22`).join(" ")}`,
      ...["PermitListen none", "AllowStreamLocalForwarding no", "StrictModes no", "PidFile none"],
    ]);
    this.write("known_hosts", [`* ${readFileSync(join(folder, "host_key.pub"), "utf8")}`]);
    this.write("ssh_config", [
      config,
      ...hosts.map((host) => `Host host${host}\nHostName ${network.address(host)}`),
      `Host *\nUser ${Object.keys(shells)[0]}\nIdentityFile ${folder}/user_key\nIdentityAgent none`,
      `UserKnownHostsFile ${folder}/known_hosts\nGlobalKnownHostsFile /dev/null`,
    ]);
    this.write("bin/ssh", ["#!/bin/sh", `exec ${pathOf("ssh")} -F ${folder}/ssh_config "$@"`], 0o755);
    await Promise.all(hosts.map((host) => this.boot(host)));
  }

  homeOf(account: string): string {
    return join(this.folder, "home", account);
  }

  write(name: string, lines: string[], mode = 0o644): void {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), `${lines.join("\n")}\n`, { mode });
  }

  /** Resolves when its sshd is listening. */
  boot(host: number): Promise<void> {
    const command = ["unshare", "--uts", "--mount", "sh", "-c", BOOT, this.folder, `host${host}`, pathOf("sshd")];
    const sshd = spawn("ip", [...this.network.inside(host).slice(1), ...command], {
      stdio: ["ignore", "ignore", "pipe"],
    });
    return new Promise((resolve, reject) => {
      let log = "";
      sshd.stderr.on("data", (text) => {
        log += text;
        if (log.includes("Server listening")) resolve();
      });
      sshd.on("close", () => reject(new Error(`sshd did not start: ${log}`)));
    });
  }

  /** What runs there besides the listening sshd. */
  async processesOn(host: number): Promise<{ pid: number; command: string }[]> {
    const pids = await this.network.pids(host);
    if (pids.length === 0) return [];
    const { stdout } = await execa("ps", ["-ww", "-o", "pid=,args=", "-p", pids.join()], {
      lines: true,
      reject: false,
    });
    return stdout
      .map((line) => ({ pid: Number.parseInt(line, 10), command: line.replace(/^\s*\d+ /, "") }))
      .filter(({ command }) => !command.includes("[listener]"));
  }

  async stop(): Promise<void> {
    await this.network.remove();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
