import { createServer, type Server } from "node:net";
import { hostname, tmpdir } from "node:os";
import { hashData } from "@sweeplab/core";
import { lastingNameOf } from "@sweeplab/processes";

/** All of a socket's address (see unix(7)). Versions of Node differ in whether they pad a shorter name. */
const ADDRESS_LENGTH = 108;

/**
 * Keeps a user's other runs and workers on this host off the devices that this process is using. A lock is one of
 * Linux's abstract sockets, which ends with its process and needs no native library, so a worker over SSH has it too.
 */
export class DeviceLocks {
  /** By id. */
  private readonly addresses: Map<string, string>;
  private readonly held = new Map<string, Server>();

  constructor(ids: readonly string[]) {
    const addressOf = (id: string): string =>
      `\0sweeplab-gpu-${hashData([hostname(), process.getuid!(), tmpdir(), lastingNameOf(id)])}`;
    this.addresses = new Map(ids.map((id) => [id, addressOf(id).padEnd(ADDRESS_LENGTH, "-")]));
  }

  /** False if another process has the device. */
  tryLock(id: string): boolean {
    // macOS has neither abstract sockets nor CUDA.
    if (this.held.has(id) || process.platform !== "linux") return true;
    const lock = createServer((socket) => socket.destroy()).on("error", () => {});
    // With `exclusive` the address is taken at once, even in a worker of node:cluster.
    lock.listen({ path: this.addresses.get(id)!, exclusive: true }).unref();
    if (lock.listening) this.held.set(id, lock);
    return lock.listening;
  }

  keepOnly(ids: readonly string[]): void {
    for (const [id, lock] of this.held) {
      if (ids.includes(id)) continue;
      lock.close();
      this.held.delete(id);
    }
  }
}
