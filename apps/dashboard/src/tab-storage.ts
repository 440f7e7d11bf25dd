// Values that outlast a reload and a new sign-in, and end with the tab.

export const keptInTab = <Value>(key: string): Value | null =>
  JSON.parse(sessionStorage.getItem(`sweeplab ${key}`) ?? "null");

/** The storage holds a few megabytes. What does not fit is dropped, so that the page itself goes on working. */
export function keepInTab(key: string, value: unknown): void {
  try {
    sessionStorage.setItem(`sweeplab ${key}`, JSON.stringify(value));
  } catch {
    sessionStorage.removeItem(`sweeplab ${key}`);
  }
}
