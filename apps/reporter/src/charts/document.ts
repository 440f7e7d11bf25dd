import { DOMParser } from "linkedom";

/** What Plot draws in. A browser gets browser-document.ts in its place: see package.json. */
export const document: unknown = new DOMParser().parseFromString("<svg/>", "image/svg+xml");
