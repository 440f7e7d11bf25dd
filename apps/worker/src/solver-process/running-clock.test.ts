import { expect, it, onTestFinished, vi } from "vitest";
import { LONGEST_GAP_MS, RunningClock } from "./running-clock.ts";

function clockWith(cpu) {
  vi.useFakeTimers({ toFake: ["performance"] });
  const usage = vi.spyOn(process, "cpuUsage").mockImplementation(() => ({ user: 1000 * cpu.ms, system: 0 }));
  onTestFinished(() => {
    vi.useRealTimers();
    usage.mockRestore();
  });
  return new RunningClock();
}

it("leaves a pause out, also for a thread that reads before the next tick", () => {
  const clock = clockWith({ ms: 0 });
  vi.advanceTimersByTime(120);
  clock.tick();
  vi.advanceTimersByTime(60_000);
  const reader = new RunningClock(clock.memory);
  expect(reader.now()).toBeCloseTo(120 + LONGEST_GAP_MS);
  clock.tick();
  vi.advanceTimersByTime(10);
  expect(reader.now()).toBeCloseTo(130 + LONGEST_GAP_MS);
});

it("counts a gap as far as the process computed in it", () => {
  const cpu = { ms: 0 };
  const clock = clockWith(cpu);
  vi.advanceTimersByTime(1000);
  cpu.ms = 700;
  expect(clock.now()).toBeCloseTo(700 + LONGEST_GAP_MS);
  cpu.ms = 4000;
  expect(clock.now()).toBeCloseTo(1000);
});

it("goes on timing quick trials while its ticks are late", () => {
  const cpu = { ms: 0 };
  const clock = clockWith(cpu);
  vi.advanceTimersByTime(190);
  clock.now();
  vi.advanceTimersByTime(100);
  const startedAt = clock.now();
  vi.advanceTimersByTime(2);
  cpu.ms += 2;
  expect(clock.now() - startedAt).toBeCloseTo(2);
});
