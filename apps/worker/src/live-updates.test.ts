import { expect, it } from "vitest";
import { LiveUpdates } from "./live-updates.ts";

it("repeats the last message's lines, keeps what was refused, and starts over for a new coordinator", async () => {
  const reader = () => ({ passages: [], unfinished: "" });
  const watched = { execution: 1, seconds: 1, reports: [], stdout: reader(), stderr: reader() };
  const held = [{ queue: "q", batch: "b", solver: { look: () => ({ watched }) } }];
  const posted = [];
  let isTaken = true;
  const post = async (_, { updates }) => isTaken && posted.push(updates[0].stdout[0].text.replaceAll("\n", "")) > 0;
  const updates = new LiveUpdates({ post }, "worker");
  let text = "";
  for (const [line, run] of Object.entries({
    a: "first",
    b: "first",
    c: "first",
    d: "first",
    e: "first",
    f: "second",
  })) {
    text += `${line}\n`;
    watched.stdout.passages = [{ from: 0, to: text.length / 2, text }];
    isTaken = line !== "d";
    await updates.send([{ queue: "q", run }], held);
  }
  expect(posted).toEqual(["a", "ab", "bc", "cde", "abcdef"]);
});
