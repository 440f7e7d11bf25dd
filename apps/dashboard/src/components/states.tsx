import { isMissing } from "@sweeplab/server/client";
import { type UseQueryResult, useQuery } from "@tanstack/preact-query";
import { type ComponentChildren, type ComponentType, createContext, type JSX } from "preact";
import { useContext, useRef } from "preact/hooks";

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
  /** Shown in place of an error if the service has no such thing. */
  missing?(reason: string): JSX.Element;
  children(data: Data): ComponentChildren;
}

/** The failure that a surrounding `Loaded` shows already. */
const ShownFailure = createContext<string | undefined>(undefined);

/** The last data stays in view while newer data loads, or fails to. */
export function Loaded<Data>({ resource, activity, missing, children }: LoadedProps<Data>): JSX.Element {
  const { data, isPlaceholderData, refetch } = resource;
  // TanStack Query forgets an error while it tries again, and the notice would blink.
  const lastError = useRef(resource.error);
  if (resource.error || data !== undefined || !resource.isFetched) lastError.current = resource.error;
  const error = lastError.current;
  const shown = useContext(ShownFailure);
  if (missing && data === undefined && isMissing(error)) return missing(error!.message);
  const explained = (cause: Error): Error =>
    data === undefined
      ? cause
      : new Error(
          `Not up to date: this is from ${new Date(resource.dataUpdatedAt).toLocaleTimeString()}.\n${cause.message}`,
        );
  return (
    <div class="stack" aria-busy={isPlaceholderData}>
      {error && error.message !== shown && (
        <div class="in-view">
          <Failure error={explained(error)} retry={() => refetch()} />
        </div>
      )}
      <ShownFailure.Provider value={error?.message ?? shown}>
        {data === undefined ? !error && <Loading>{activity}</Loading> : children(data)}
      </ShownFailure.Provider>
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
  // A browser remembers a script that failed to load until the page is loaded again.
  if (code.isError)
    return (
      <Failure error={new Error("This page could not be fetched from the service.")} retry={() => location.reload()} />
    );
  return <Loaded resource={code}>{({ default: View }) => <View search={props.search} />}</Loaded>;
}
