// Keeps away a worker whose surroundings would give other results than the run's. Only what the solver's code names is
// compared, since all else differs from host to host.
import { ServiceError } from "@sweeplab/core";
import { NAMED, type Part, type Surroundings, type SurroundingsRequest } from "./surroundings.ts";
import { describesHost } from "./variables.ts";

/** Surroundings that a worker has to share, and whose they are, as messages put it. */
export interface Reference {
  name: string;
  surroundings: Surroundings;
}

/** The surroundings in which a run's trials have to run, and how a worker finds its own. All have the request's salt. */
export interface Expected {
  request: SurroundingsRequest;
  references: Reference[];
}

const THE_RUN = "the run";
const SAME_VARIABLE = "set it under env: in the sweep file, or give it the same value on both";

/** `written` are the parts that the solver itself changes. */
export function referenceOf(survey: Surroundings, isLocal: boolean, written: string[] = []): Reference {
  const { host, salt, modules } = survey;
  const ignored = new Set(written);
  const parts = Object.entries(survey.parts).filter(
    ([label, { isUsed }]) => isUsed || (label.includes(" at $") && !ignored.has(label)),
  );
  return {
    name: isLocal ? THE_RUN : `the first worker (on ${host})`,
    surroundings: { host, salt, modules, parts: Object.fromEntries(parts) },
  };
}

/**
 * For a run's host that runs no trials, and may lack the solver's programs: its variables, and the files that they lead
 * to. It holds every variable, since code that only the workers have may name any.
 */
export function variablesReferenceOf({ host, salt, parts }: Surroundings, written: string[] = []): Reference {
  const ignored = new Set(written);
  const kept = Object.entries(parts).filter(
    ([label, { kind }]) =>
      kind === "variable" || (label.includes(" at $") && !describesHost(variableIn(label)) && !ignored.has(label)),
  );
  return { name: THE_RUN, surroundings: { host, salt, parts: Object.fromEntries(kept) } };
}

/** The first difference that could change a result, with what to do about it. */
export function disagreement(reference: Reference, own: Surroundings): string | undefined {
  const labels = [...new Set([...Object.keys(reference.surroundings.parts), ...Object.keys(own.parts)])];
  const first =
    moduleDifferences(reference, own)[0] ?? labels.flatMap((label) => differenceIn(label, reference, own) ?? [])[0];
  const advice = first?.startsWith("the variable ") ? SAME_VARIABLE : "make the two the same";
  return first && `${first}, so its results could differ; ${advice}`;
}

export function checkAgreement(references: readonly Reference[], own: Surroundings): void {
  const [first] = references.flatMap((reference) => disagreement(reference, own) ?? []);
  if (first !== undefined) throw new ServiceError(first);
}

/** The name that ends "the variable NAME" or "the file a.csv at $NAME". */
export const variableIn = (label: string): string => label.replace(/^.* \$?/s, "");

function differenceIn(label: string, reference: Reference, own: Surroundings): string | undefined {
  const { name: other, surroundings: run } = reference;
  const [wanted, found] = [run.parts[label], own.parts[label]];
  if (!(wanted?.isUsed || found?.isUsed) || haveSameContent(wanted, found)) return undefined;
  const differs = `${label} differs between this worker and ${other}`;
  // A module is compared as a whole, wherever it is found.
  const module = /^the file (\w+).* at \$PYTHONPATH$/.exec(label)?.[1] ?? "";
  if (run.modules?.[module] && own.modules?.[module]) return undefined;
  const { kind } = (wanted ?? found)!;
  // A missing script or program makes trials fail, which shows. Each host builds its own binaries.
  if (kind === "file") return wanted && found ? differs : undefined;
  if (kind === "program")
    return wanted?.script && found?.script && wanted.script !== found.script ? differs : undefined;

  const name = variableIn(label);
  if (describesHost(name)) return undefined;
  if (!wanted) return `${label} is set on this worker but not for ${other}`;
  if (!found) return `${label} is set for ${other} but not on this worker`;
  if (!wanted.isPath || !found.isPath) return differs;
  // Hosts may keep the same files in different places.
  const isOther = (file: string): boolean =>
    file.endsWith(` at $${name}`) && !haveSameContent(run.parts[file], own.parts[file]);
  const file = Object.keys(run.parts).find(isOther);
  return file && `${file} differs between this worker and ${other}`;
}

function haveSameContent(a: Part | undefined, b: Part | undefined): boolean {
  // A large file's digest is its date and size, and a copy has another date.
  const [first, second] = [a, b].map((part) => part?.digest.split(" ").at(-1));
  return first === second || first === NAMED || second === NAMED;
}

function moduleDifferences({ name: other, surroundings: run }: Reference, own: Surroundings): string[] {
  return Object.entries(run.modules ?? {}).flatMap(([name, wanted]) => {
    const found = own.modules?.[name];
    // Those that neither host has installed are compared by the files that are used.
    if (!found || (!wanted.isInstalled && !found.isInstalled)) return [];
    const subject = `the Python package ${name}`;
    const hasVersions = wanted.version !== undefined && found.version !== undefined;
    if (hasVersions && wanted.version !== found.version)
      return `${subject} is version ${found.version} on this worker and ${wanted.version} for ${other}`;
    // Building a package also writes sources, which describe the platform.
    if (wanted.sources === found.sources || (hasVersions && wanted.isCompiled)) return [];
    return `${subject} differs between this worker and ${other}`;
  });
}
