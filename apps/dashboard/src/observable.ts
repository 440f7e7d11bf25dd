import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside the components, which are drawn again when it changes. */
export class Observable<Value> {
  private readonly listeners = new Set<() => void>();

  constructor(private current: Value) {}

  get value(): Value {
    return this.current;
  }

  set(value: Value): void {
    this.current = value;
    for (const listener of this.listeners) listener();
  }

  /** Gives the function that ends the subscription. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Resolves once `check` holds for the value. */
  until(check: (value: Value) => boolean): Promise<void> {
    return new Promise((resolve) => {
      const look = (): void => {
        if (!check(this.current)) return;
        unsubscribe();
        resolve();
      };
      const unsubscribe = this.subscribe(look);
      look();
    });
  }
}

export function useObservable<Value>(observable: Observable<Value>): Value {
  const [, setSeen] = useState(observable.value);
  useLayoutEffect(() => {
    setSeen(observable.value);
    return observable.subscribe(() => setSeen(observable.value));
  }, [observable]);
  return observable.value;
}
