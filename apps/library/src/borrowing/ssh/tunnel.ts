import { Duplex, type Readable, type Writable } from "node:stream";
import type { Message } from "./protocol.ts";

/** A frame's header has its kind in one byte, then the number of its connection and its length in four each. */
const HEADER_BYTES = 9;
const KIND = { ping: 0, message: 1, open: 2, data: 3, close: 4 } as const;
const MAX_FRAME_BYTES = 65_536;

const PING_MS = 1000;

/** Longer than it takes for a silent worker's trials to go to others, so that giving up on it loses nothing more. */
const MAX_UNANSWERED_PINGS = 20;

export interface TunnelEvents {
  onMessage(message: Message): void;
  /** The other end has called `connect`. */
  onConnection?(connection: Duplex): void;
  /** Called once. There is no fault when either end closed the tunnel. */
  onEnd(fault?: string): void;
}

/**
 * Carries messages, and any number of connections, over one pair of streams. Both ends notice when the other falls
 * silent. There is no flow control, since Redis sends only what it was asked for, and a worker asks for little at once.
 */
export class Tunnel {
  private readonly connections = new Map<number, Duplex>();
  private readonly pinging = setInterval(() => this.ping(), PING_MS);
  private lastId = 0;
  private unread: Buffer = Buffer.alloc(0);
  /** Counted rather than timed, so that a pause of this process is not blamed on the other. */
  private unansweredPings = 0;
  private hasEnded = false;

  constructor(
    input: Readable,
    private readonly output: Writable,
    private readonly events: TunnelEvents,
  ) {
    input.on("data", (chunk: Buffer) => this.receive(chunk)).resume();
    input.on("close", () => this.end());
    for (const stream of [input, output]) stream.on("error", () => this.end());
  }

  send(message: Message): void {
    this.write(KIND.message, 0, Buffer.from(JSON.stringify(message)));
  }

  /** Only one of the two ends may call this. */
  connect(): Duplex {
    this.write(KIND.open, ++this.lastId);
    const connection = this.addConnection(this.lastId);
    return this.hasEnded ? connection.destroy() : connection;
  }

  end(fault?: string): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    clearInterval(this.pinging);
    for (const connection of this.connections.values()) connection.destroy();
    this.events.onEnd(fault);
  }

  private ping(): void {
    if (this.unansweredPings++ < MAX_UNANSWERED_PINGS) this.write(KIND.ping, 0);
    else this.end(`it has been silent for ${(MAX_UNANSWERED_PINGS * PING_MS) / 1000} s`);
  }

  private addConnection(id: number): Duplex {
    const connection = new Duplex({
      allowHalfOpen: false,
      read() {},
      write: (chunk: Buffer, _encoding, done) => {
        for (let start = 0; start < chunk.length; start += MAX_FRAME_BYTES) {
          this.write(KIND.data, id, chunk.subarray(start, start + MAX_FRAME_BYTES));
        }
        done();
      },
      final: () => void connection.destroy(),
      destroy: (error, done) => {
        if (this.connections.delete(id)) this.write(KIND.close, id);
        done(error);
      },
    });
    this.connections.set(id, connection);
    return connection;
  }

  private write(kind: number, id: number, payload: Buffer = Buffer.alloc(0)): void {
    if (this.hasEnded) return;
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt8(kind, 0);
    header.writeUInt32BE(id, 1);
    header.writeUInt32BE(payload.length, 5);
    // Commands that are sent together leave in one packet.
    this.output.cork();
    process.nextTick(() => this.output.uncork());
    this.output.write(Buffer.concat([header, payload]));
  }

  private receive(chunk: Buffer): void {
    this.unansweredPings = 0;
    this.unread = Buffer.concat([this.unread, chunk]);
    while (this.unread.length >= HEADER_BYTES && !this.hasEnded) {
      const [kind, id, length] = [this.unread.readUInt8(0), this.unread.readUInt32BE(1), this.unread.readUInt32BE(5)];
      if (kind > KIND.close || length > MAX_FRAME_BYTES) {
        this.end("another program prints into the connection; see that its login scripts leave none running");
      }
      if (this.hasEnded || this.unread.length < HEADER_BYTES + length) return;
      const payload = this.unread.subarray(HEADER_BYTES, HEADER_BYTES + length);
      this.unread = this.unread.subarray(HEADER_BYTES + length);
      this.handle(kind, id, payload);
    }
  }

  private handle(kind: number, id: number, payload: Buffer): void {
    if (kind === KIND.message) this.receiveMessage(payload.toString());
    else if (kind === KIND.open) this.events.onConnection?.(this.addConnection(id));
    else if (kind === KIND.data) this.connections.get(id)?.push(payload);
    else if (kind === KIND.close) {
      // Its reader still gets what came before.
      this.connections.get(id)?.push(null);
      this.connections.delete(id);
    }
  }

  private receiveMessage(text: string): void {
    try {
      this.events.onMessage(JSON.parse(text));
    } catch {
      this.end("it sent a message that cannot be read");
    }
  }
}
