import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { Namespaces } from "../../bench/support/namespaces.ts";

/**
 * Hosts made of network namespaces on one bridge, with no route to anywhere else. Host 0's link is delayed both ways.
 * Needs root, and Debian's iproute2, vde-switch and vde-wirefilter, which delay packets on kernels without netem.
 */
export async function startNetwork(hosts, delayMs) {
  const network = new Namespaces();
  const sockets = mkdtempSync(join(tmpdir(), "sweeplab-vde-"));
  onTestFinished(async () => {
    await network.remove();
    rmSync(sockets, { recursive: true, force: true });
  });

  await network.create(hosts);
  await network.ip("hub", "link add slow up type bridge");
  const plugIn = (host) => network.plugIn(host, host === 0 ? "slow" : "main");
  await plugIn(0);
  for (const bridge of ["main", "slow"]) {
    await network.ip("hub", `tuntap add to-${bridge} mode tap`);
    await network.ip("hub", `link set to-${bridge} up master ${bridge}`);
  }
  const script = `vde_switch --daemon --hub --tap to-slow --sock "$0" &&
    setsid -f sh -c 'sleep infinity | wirefilter -v "$0":tap://to-main -d ${delayMs}' "$0"`;
  await execa("ip", [...network.inside("hub").slice(1), "sh", "-c", script, join(sockets, "switch")], {
    stdio: "ignore",
  });

  return { address: network.address, inside: network.inside, unplug: network.unplug, plugIn };
}
