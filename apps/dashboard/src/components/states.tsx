import { type UseQueryResult, useQuery } from "@tanstack/preact-query";
import type { ComponentChildren, ComponentType, JSX } from "preact";

export function Loading({ children = "Loading" }: { children?: string }): JSX.Element {
  return (
    <p class="loading" role="status">
      {children}…
    </p>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Notice(props: { tone: "bad" | "caution" | "good"; children: ComponentChildren }): JSX.Element {
  return (
    <div class={`notice ${props.tone}`} role={props.tone === "bad" ? "alert" : "status"}>
      {props.children}
    </div>
  );
}

export function Cautions({ texts }: { texts: string[] }): JSX.Element {
  return (
    <>
      {texts.map((text) => (
        <Notice key={text} tone="caution">
          {text}
        </Notice>
      ))}
    </>
  );
}

export function Failure({ error, retry }: { error: Error | null | undefined; retry?: () => void }): JSX.Element | null {
  if (!error) return null;
  return (
    <Notice tone="bad">
      <span>{error.message}</span>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </Notice>
  );
}

interface LoadedProps<Data> {
  resource: UseQueryResult<Data>;
  /** What is going on while there is no data. */
  activity?: string;
  children(data: Data): ComponentChildren;
}

/** The last data stays in view while newer data loads, or fails to. */
export function Loaded<Data>({ resource, activity, children }: LoadedProps<Data>): JSX.Element {
  const { data, error, isPlaceholderData, refetch } = resource;
  return (
    <div class="stack" aria-busy={isPlaceholderData}>
      <Failure error={error} retry={() => refetch()} />
      {data === undefined ? !error && <Loading>{activity}</Loading> : children(data)}
    </div>
  );
}

export interface ViewProps {
  search: URLSearchParams;
}

/** A view whose code loads when it is first shown. */
export function Deferred(
  props: ViewProps & { name: string; load(): Promise<{ default: ComponentType<ViewProps> }> },
): JSX.Element {
  const code = useQuery({ queryKey: ["view", props.name], queryFn: props.load, staleTime: "static" });
  return <Loaded resource={code}>{({ default: View }) => <View search={props.search} />}</Loaded>;
}
