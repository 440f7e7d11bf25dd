import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A port on loopback that leads to `port`, and delays everything by `delayMs` in each direction. */
export async function distantPort(port: number, delayMs: number): Promise<{ port: number; close(): void }> {
  const sockets = new Set<Socket>();
  const relay = (from: Socket, to: Socket): void => {
    sockets.add(from.setNoDelay());
    // Timers of one length fire in the order in which they were set.
    from.on("data", (bytes) => setTimeout(() => to.write(bytes), delayMs));
    from.on("error", () => {}).on("close", () => setTimeout(() => to.destroy(), delayMs));
  };
  const server = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    relay(near, far);
    relay(far, near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
