import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

const TICK_MS = 10_000;

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** "3 minutes ago", which ages while it is in view. */
export function Ago({ moment }: { moment: number }): JSX.Element {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  const seconds = (Date.now() - moment) / 1000;
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? [];
  return <>{unit && size ? new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / size), unit) : "just now"}</>;
}
