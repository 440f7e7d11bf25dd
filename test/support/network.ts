import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";

/**
 * Hosts made of network namespaces on one bridge, with no route to anywhere else. Host 0's link is delayed both ways.
 * Needs root, and Debian's iproute2, vde-switch and vde-wirefilter, which delay packets on kernels without netem.
 */
export async function startNetwork(hosts, delayMs) {
  const namespace = (host) => `sweeplab-${process.pid}-${host}`;
  const inside = (host) => ["ip", "netns", "exec", namespace(host)];
  const ip = (host, command) => execa("ip", ["-n", namespace(host), ...command.split(" ")]);
  const numbers = Array.from({ length: hosts }, (_, host) => host);
  const address = (host) => `10.77.0.${host + 1}`;
  const sockets = mkdtempSync(join(tmpdir(), "sweeplab-vde-"));
  onTestFinished(async () => {
    for (const host of ["hub", ...numbers]) {
      const { stdout } = await execa("ip", ["netns", "pids", namespace(host)], { reject: false });
      await execa("kill", ["-9", ...stdout.split("\n")], { reject: false });
      await execa("ip", ["netns", "delete", namespace(host)], { reject: false });
    }
    rmSync(sockets, { recursive: true, force: true });
  });

  await execa("ip", ["netns", "add", namespace("hub")]);
  for (const bridge of ["main", "slow"]) await ip("hub", `link add ${bridge} up type bridge`);
  const plugIn = (host) => ip("hub", `link set port${host} up master ${host === 0 ? "slow" : "main"}`);
  for (const host of numbers) {
    await execa("ip", ["netns", "add", namespace(host)]);
    await ip("hub", `link add port${host} type veth peer name eth0 netns ${namespace(host)}`);
    for (const command of [`address add ${address(host)}/24 dev eth0`, "link set eth0 up", "link set lo up"])
      await ip(host, command);
    await plugIn(host);
  }
  for (const bridge of ["main", "slow"]) {
    await ip("hub", `tuntap add to-${bridge} mode tap`);
    await ip("hub", `link set to-${bridge} up master ${bridge}`);
  }
  const script = `vde_switch --daemon --hub --tap to-slow --sock "$0" &&
    setsid -f sh -c 'sleep infinity | wirefilter -v "$0":tap://to-main -d ${delayMs}' "$0"`;
  await execa("ip", [...inside("hub").slice(1), "sh", "-c", script, join(sockets, "switch")], { stdio: "ignore" });

  return {
    address,
    /** Goes before a command that is to run on `host`. */
    inside,
    /** Packets vanish without a word to either side. */
    unplug: (host) => ip("hub", `link set port${host} nomaster`),
    plugIn,
  };
}
