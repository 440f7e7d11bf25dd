import { tokenIn } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Deferred, Empty } from "./components/states.tsx";
import { ThemeSwitch } from "./components/theme.tsx";
import { useEvent } from "./hooks.ts";
import { isSignedIn, session, signOut } from "./session.ts";
import { SignIn } from "./views/sign-in.tsx";
import { SweepView } from "./views/sweep/page.tsx";
import { SweepsView } from "./views/sweeps.tsx";
import { TrialView } from "./views/trial.tsx";
import { WorkersView } from "./views/workers.tsx";

const PLACES = [
  { href: "#/", label: "Sweeps", covers: ["", "sweeps", "trials"] },
  { href: "#/workers", label: "Workers", covers: ["workers"] },
  { href: "#/sql", label: "SQL", covers: ["sql"] },
];

interface Route {
  path: string[];
  search: URLSearchParams;
}

/** Addresses live in the fragment, so the dashboard works under any prefix that a proxy gives it. */
function currentRoute(): Route {
  const [path = "", ...search] = location.hash.replace(/^#\/?/, "").split("?");
  try {
    return { path: path.split("/").map(decodeURIComponent), search: new URLSearchParams(search.join("?")) };
  } catch {
    return { path: [path], search: new URLSearchParams() };
  }
}

function viewOf({ path: [place, name, tab = ""], search }: Route): JSX.Element {
  if (place === "") return <SweepsView />;
  if (place === "sweeps" && name) return <SweepView key={name} name={name} tab={tab} search={search} />;
  if (place === "trials" && name) return <TrialView key={name} id={name} />;
  if (place === "workers") return <WorkersView />;
  // These two bring the code editor, which is several times the size of the rest.
  if (place === "new")
    return <Deferred key={location.hash} load={() => import("./views/new-sweep.tsx")} search={search} />;
  if (place === "sql") return <Deferred key={place} load={() => import("./views/sql.tsx")} search={search} />;
  return (
    <Empty title="There is no such page">
      <a href="#/">Back to the sweeps</a>
    </Empty>
  );
}

export function App(): JSX.Element {
  useEvent(window, "hashchange");
  useEvent(session, "change");
  const route = currentRoute();
  const [place = "", name] = route.path;
  const main = useRef<HTMLElement>(null);
  // As after loading a page, the keyboard starts at the top of the new view.
  useEffect(() => {
    main.current?.focus({ preventScroll: true });
  }, [place, name]);
  useEffect(() => scrollTo(0, 0), [route.path.join("/")]);

  const linkToken = tokenIn(location);
  if (linkToken !== null || !isSignedIn()) return <SignIn key={linkToken} linkToken={linkToken} />;
  return (
    <>
      <header class="top">
        <div>
          <a class="brand" href="#/">
            <img src="icon.svg" alt="" width={20} height={20} />
            sweeplab
          </a>
          <nav aria-label="Main">
            {PLACES.map(({ href, label, covers }) => (
              <a key={href} href={href} aria-current={covers.includes(place) ? "page" : undefined}>
                {label}
              </a>
            ))}
          </nav>
          <ThemeSwitch />
          <button type="button" class="quiet" onClick={signOut}>
            Sign out
          </button>
          <a class="button primary" href="#/new">
            New sweep
          </a>
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        {viewOf(route)}
      </main>
    </>
  );
}
