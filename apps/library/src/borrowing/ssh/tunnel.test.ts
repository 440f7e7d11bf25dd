import { PassThrough, pipeline, Transform } from "node:stream";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { Tunnel } from "./tunnel.ts";

/** Passes bytes on in pieces that cut through headers. */
const chopping = () =>
  new Transform({
    transform(chunk, _encoding, done) {
      this.push(chunk.subarray(0, 4));
      for (let start = 4; start < chunk.length; start += 7001) this.push(chunk.subarray(start, start + 7001));
      done();
    },
  });

function tunnelOn(input, output, events = {}) {
  const onEnd = vi.fn();
  const tunnel = new Tunnel(input, output, { onMessage() {}, onEnd, ...events });
  onTestFinished(() => tunnel.end());
  return { tunnel, onEnd };
}

test("connections keep their bytes apart, and deliver them all before they close", async () => {
  const [there, back] = [chopping(), chopping()];
  const contents = ["one", "two"].map((text) => Buffer.alloc(200_000, text));
  const received = [];
  tunnelOn(there, back, { onConnection: (connection) => received.push(buffer(connection)) });
  const { tunnel } = tunnelOn(back, there);
  for (const content of contents) pipeline([content], tunnel.connect(), () => {});
  await vi.waitFor(() => expect(received).toHaveLength(2));
  expect((await Promise.all(received)).map(String)).toEqual(contents.map(String));
});

test("an idle tunnel stays open, and a silent one ends with its connections", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const [there, back] = [new PassThrough(), new PassThrough()];
  const [near, far] = [tunnelOn(back, there), tunnelOn(there, back)];
  const connection = near.tunnel.connect();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(near.onEnd).not.toHaveBeenCalled();
  far.tunnel.end();
  await vi.advanceTimersByTimeAsync(22_000);
  expect([near.onEnd.mock.calls, connection.destroyed]).toEqual([[["it has been silent for 20 s"]], true]);
});

test("text from another program ends it", async () => {
  const { onEnd } = tunnelOn(new PassThrough().end("You have new mail.\n"), new PassThrough());
  await vi.waitFor(() => expect(onEnd).toHaveBeenCalledWith(expect.stringContaining("another program")));
});
