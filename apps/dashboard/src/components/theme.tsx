import type { JSX } from "preact";

const KEY = "sweeplab theme";

/** Until the user chooses, the system's setting holds. */
export function applyStoredTheme(): void {
  document.documentElement.style.colorScheme = localStorage.getItem(KEY) ?? "";
}

function toggle(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (localStorage.getItem(KEY) ?? system) === "dark" ? "light" : "dark";
  if (next === system) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, next);
  applyStoredTheme();
}

export function ThemeSwitch(): JSX.Element {
  return (
    <button
      type="button"
      class="quiet"
      aria-label="Switch between light and dark"
      title="Light or dark"
      onClick={toggle}
    >
      <svg width="16" height="16" viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.75" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
      </svg>
    </button>
  );
}
