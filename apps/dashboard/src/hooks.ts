import { ApiError } from "@sweeplab/server/client";
import { useEffect, useRef, useState } from "preact/hooks";
import { signOut } from "./session.ts";

/** Runs record their progress once a second. */
export const LIVE_MS = 1000;

/** Draws the component again whenever the event fires. */
export function useEvent(target: EventTarget, name: string): void {
  const [, setLast] = useState<Event>();
  useEffect(() => {
    target.addEventListener(name, setLast);
    return () => target.removeEventListener(name, setLast);
  }, [target, name]);
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · sweeplab`;
  }, [title]);
}

function noticed(error: unknown): Error {
  if (error instanceof ApiError && error.status === 401) signOut();
  return error as Error;
}

export interface Resource<Data> {
  data?: Data;
  /** Of the latest try. The data of an earlier one stays. */
  error?: Error;
  /** Whether the data is that of an earlier key. */
  isStale: boolean;
  reload(): void;
}

/** Loads whenever `key` changes, and again every `everyMs` while the page is in view. */
export function useResource<Data>(
  key: string,
  load: (signal: AbortSignal) => Promise<Data>,
  everyMs?: number,
): Resource<Data> {
  const [state, setState] = useState<{ key?: string; data?: Data; error?: Error }>({});
  const [reloads, setReloads] = useState(0);
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const tick = async (isWanted: boolean): Promise<void> => {
      if (signal.aborted) return;
      if (isWanted) {
        const outcome = await load(signal).then(
          (data) => ({ data, error: undefined }),
          (error: unknown) => ({ error: noticed(error) }),
        );
        if (!signal.aborted) setState((last) => ({ ...(last.key === key && last), key, ...outcome }));
      }
      if (everyMs) setTimeout(() => tick(!document.hidden), everyMs);
    };
    void tick(true);
    return () => controller.abort();
  }, [key, everyMs, reloads]);
  return { ...state, isStale: state.key !== key, reload: () => setReloads((count) => count + 1) };
}

export interface Action<Result> {
  result?: Result;
  error?: Error;
  /** What the work in hand was called when it started. */
  pending?: string;
  start(name: string, work: (signal: AbortSignal) => Promise<Result>): void;
  /** Abandons the work in hand, and forgets the last outcome. */
  reset(): void;
}

/** Something the user asks for. Asking again abandons the earlier request. */
export function useAction<Result = void>(): Action<Result> {
  const [state, setState] = useState<Pick<Action<Result>, "result" | "error" | "pending">>({});
  const current = useRef<AbortController>();
  useEffect(() => () => current.current?.abort(), []);
  return {
    ...state,
    start(pending, work) {
      current.current?.abort();
      current.current = new AbortController();
      const { signal } = current.current;
      setState({ pending });
      work(signal).then(
        (result) => signal.aborted || setState({ result }),
        (error: unknown) => signal.aborted || setState({ error: noticed(error) }),
      );
    },
    reset() {
      current.current?.abort();
      setState({});
    },
  };
}
