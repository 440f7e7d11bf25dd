// Loaded by commands that are Node programs. Node queues what it writes to a full pipe, and process.exit() drops that
// queue, which would cut the output short. Other languages wait for the pipe, and with this so does Node.
for (const stream of [process.stdout, process.stderr]) {
  (stream as { _handle?: { setBlocking?(isBlocking: boolean): void } })._handle?.setBlocking?.(true);
}
