import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { type Address, address } from "./address.ts";
import { ActionFailures } from "./components/action-button.tsx";
import { Deferred, Empty } from "./components/states.tsx";
import { ThemeSwitch } from "./components/theme.tsx";
import { useObservable } from "./observable.ts";
import { useScrollPosition } from "./scroll-position.ts";
import { access, signOut } from "./session.ts";
import { attempt, SignIn, SignInAgain } from "./views/sign-in.tsx";
import { SweepView } from "./views/sweep/page.tsx";
import { SweepsView } from "./views/sweeps.tsx";
import { ComparisonView } from "./views/trial/comparison.tsx";
import { TrialView } from "./views/trial/page.tsx";
import { WorkersView } from "./views/workers.tsx";

const SECTIONS = [
  { href: "#/", label: "Sweeps", covers: ["", "sweeps", "trials", "compare"] },
  { href: "#/workers", label: "Workers", covers: ["workers"] },
  { href: "#/sql", label: "SQL", covers: ["sql"] },
];

function viewOf({ path: [section, name, tab = ""], search }: Address): JSX.Element {
  if (section === "") return <SweepsView />;
  if (section === "sweeps" && name) return <SweepView key={name} name={name} tab={tab} search={search} />;
  if (section === "trials" && name) return <TrialView key={name} id={name} search={search} />;
  if (section === "compare") return <ComparisonView search={search} />;
  if (section === "workers") return <WorkersView />;
  // These two bring the code editor, which is several times the size of the rest.
  if (section === "new")
    return <Deferred name={section} key={section} load={() => import("./views/new-sweep/page.tsx")} search={search} />;
  if (section === "sql")
    return <Deferred name={section} key={section} load={() => import("./views/sql/page.tsx")} search={search} />;
  return (
    <Empty title="There is no such page">
      <a href="#/">Back to the sweeps</a>
    </Empty>
  );
}

export function App(): JSX.Element | null {
  const state = useObservable(access);
  // While a link's token is being tried, a form would only flash by.
  const { isByLink } = useObservable(attempt);
  if (state === "signed out") return isByLink ? null : <SignIn />;
  return (
    <>
      {state === "out of date" && !isByLink && <SignInAgain />}
      <Pages />
    </>
  );
}

function Pages(): JSX.Element {
  const route = useObservable(address);
  const [section = ""] = route.path;
  const main = useRef<HTMLElement>(null);
  useScrollPosition(route, main);
  return (
    <>
      <header class="top">
        <div>
          <a class="brand" href="#/">
            <img src="icon.svg" alt="" width={20} height={20} />
            sweeplab
          </a>
          <nav aria-label="Main">
            {SECTIONS.map(({ href, label, covers }) => (
              <a key={href} href={href} aria-current={covers.includes(section) ? "page" : undefined}>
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
      <ActionFailures />
    </>
  );
}
