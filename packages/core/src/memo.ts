import { canonicalJson } from "./identity.ts";

/** Results by key, so that equal work is done once. Keep it only for as long as the results cannot change. */
export class Memo {
  private readonly results = new Map<string, unknown>();

  /** `key` is JSON data: a name for the kind of work, and then everything that its result depends on. */
  get<Result>(key: readonly [string, ...unknown[]], work: () => Result): Result {
    const text = canonicalJson(key);
    if (!this.results.has(text)) this.results.set(text, work());
    return this.results.get(text) as Result;
  }
}
