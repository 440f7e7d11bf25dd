import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { reportFailure } from "../../../components/action-button.tsx";
import type { Doubt } from "./starting.ts";

/** The doubt to ask about. One that arrives after the user has left the sweep's page shows as a failure. */
export function useDoubt(sweep: string): [Doubt | undefined, (doubt: Doubt | undefined) => void] {
  const [doubt, setDoubt] = useState<Doubt>();
  const hasLeft = useRef(false);
  useLayoutEffect(
    () => () => {
      hasLeft.current = true;
    },
    [],
  );
  const show = (next: Doubt | undefined): void => {
    if (!hasLeft.current) setDoubt(next);
    else if (next) reportFailure(`“${sweep}” was not started`, new Error(next.reasons));
  };
  return [doubt, show];
}
