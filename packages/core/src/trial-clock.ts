let read = (): number => performance.now();

/** Milliseconds on the clock that trials are timed by. In a solver process it stands still while that is paused. */
export const trialTime = (): number => read();

export function setTrialClock(clock: () => number): void {
  read = clock;
}
