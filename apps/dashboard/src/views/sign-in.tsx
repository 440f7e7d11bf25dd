import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useTitle } from "../address.ts";
import { reportFailure } from "../components/action-button.tsx";
import { Failure } from "../components/states.tsx";
import { Observable, useObservable } from "../observable.ts";
import { access, signIn } from "../session.ts";

/** The latest try, by the form or by a link. */
export const attempt = new Observable<{ isByLink?: boolean; error?: Error }>({});

export async function trySignIn(pasted: string, isByLink = false): Promise<void> {
  attempt.set({ isByLink });
  try {
    await signIn(pasted);
    attempt.set({});
  } catch (error) {
    const hasForm = access.value !== "granted";
    attempt.set(hasForm ? { error: error as Error } : {});
    if (!hasForm) reportFailure("Sign in", error as Error);
  }
}

function TokenForm(): JSX.Element {
  const { error } = useObservable(attempt);
  const field = useRef<HTMLInputElement>(null);
  // The next paste replaces a token that was refused.
  useLayoutEffect(() => {
    field.current!.focus();
    field.current!.select();
  }, [error]);
  const submit = (event: Event): void => {
    event.preventDefault();
    void trySignIn(field.current!.value);
  };
  return (
    <form class="stack" onSubmit={submit}>
      <p class="note">
        Paste the link that <code>sweeplab serve</code> printed, or its <code>SWEEPLAB_TOKEN</code>.
      </p>
      <label>
        Token or link
        <input ref={field} name="token" type="password" autocomplete="current-password" required />
      </label>
      <Failure error={error} />
      <button type="submit" class="primary">
        Sign in
      </button>
    </form>
  );
}

export function SignIn(): JSX.Element {
  useTitle("Sign in");
  return (
    <main class="sign-in">
      <div class="card stack">
        <h1 class="brand">
          <img src="icon.svg" alt="" width={24} height={24} />
          sweeplab
        </h1>
        <TokenForm />
      </div>
    </main>
  );
}

/** It lies over the page, which keeps its place and its unsent work. Escape closes it, to copy something from there. */
export function SignInAgain(): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const show = (): void => dialog.current!.showModal();
  useLayoutEffect(() => {
    const element = dialog.current!;
    show();
    // Closing gives the focus back to where it was.
    return () => element.close();
  }, []);
  return (
    <>
      <div class="notice caution in-view">
        <span>This page is not being updated until you sign in again.</span>
        <button type="button" onClick={show}>
          Enter a token
        </button>
      </div>
      <dialog ref={dialog} class="card sign-in" aria-labelledby="out-of-date">
        <div class="stack">
          <h2 id="out-of-date">Your token is out of date</h2>
          <p>The service makes a new one each time it starts. Your page and your unsent work are kept.</p>
          <TokenForm />
        </div>
      </dialog>
    </>
  );
}
