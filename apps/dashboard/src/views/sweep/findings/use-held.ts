import { useEffect, useRef, useState } from "preact/hooks";

/** The latest value, except while a mouse button or finger is down. Nothing then moves under a click or a brush. */
export function useHeld<Value>(value: Value): Value {
  const latest = useRef(value);
  latest.current = value;
  const [held, setHeld] = useState<{ value: Value }>();
  useEffect(() => {
    const ending = new AbortController();
    const options = { capture: true, signal: ending.signal };
    addEventListener("pointerdown", () => setHeld({ value: latest.current }), options);
    // The timeout lets the click that follows find its mark. A press that opens a menu sends no pointerup.
    for (const name of ["pointerup", "pointercancel", "contextmenu", "change"]) {
      addEventListener(name, () => setTimeout(() => setHeld(undefined)), options);
    }
    return () => ending.abort();
  }, []);
  return held ? held.value : value;
}
