// Keeps away a worker whose surroundings would give other results than the run's. Only what the solver's code names is
// compared, since all else differs from host to host.
import { ServiceError } from "@sweeplab/core";
import { NAMED, type Part, type Surroundings, type SurroundingsRequest } from "./surroundings.ts";
import { describesHost } from "./variables.ts";

/** The surroundings in which a run's trials have to run, and how a worker finds its own. */
export interface Expected {
  request: SurroundingsRequest;
  surroundings: Surroundings;
}

/** `written` are the parts that the solver itself changes. */
export function expectedOf(request: SurroundingsRequest, survey: Surroundings, written: string[] = []): Expected {
  const { host, salt, modules } = survey;
  const ignored = new Set(written);
  const parts = Object.entries(survey.parts).filter(
    ([label, { isUsed }]) => isUsed || (label.includes(" at $") && !ignored.has(label)),
  );
  return { request: { ...request, salt }, surroundings: { host, salt, modules, parts: Object.fromEntries(parts) } };
}

export function checkAgreement(run: Surroundings, own: Surroundings): void {
  const labels = [...new Set([...Object.keys(run.parts), ...Object.keys(own.parts)])];
  const first = moduleDifferences(run, own)[0] ?? labels.flatMap((label) => differenceIn(label, run, own) ?? [])[0];
  if (first !== undefined) throw new ServiceError(`${first}, so its results could differ; make the two the same`);
}

function differenceIn(label: string, run: Surroundings, own: Surroundings): string | undefined {
  const [wanted, found] = [run.parts[label], own.parts[label]];
  if (!(wanted?.isUsed || found?.isUsed) || haveSameContent(wanted, found)) return undefined;
  const differs = `${label} differs between this worker and the run`;
  // A module is compared as a whole, wherever it is found.
  const module = /^the file (\w+).* at \$PYTHONPATH$/.exec(label)?.[1] ?? "";
  if (run.modules?.[module] && own.modules?.[module]) return undefined;
  const { kind } = (wanted ?? found)!;
  // A missing script or program makes trials fail, which shows. Each host builds its own binaries.
  if (kind === "file") return wanted && found ? differs : undefined;
  if (kind === "program")
    return wanted?.script && found?.script && wanted.script !== found.script ? differs : undefined;

  const name = label.slice(label.lastIndexOf(" ") + 1);
  if (describesHost(name)) return undefined;
  if (!wanted) return `${label} is set on this worker but not for the run`;
  if (!found) return `${label} is set for the run but not on this worker`;
  if (!wanted.isPath || !found.isPath) return differs;
  // Hosts may keep the same files in different places.
  const isOther = (file: string): boolean =>
    file.endsWith(` at $${name}`) && !haveSameContent(run.parts[file], own.parts[file]);
  const file = Object.keys(run.parts).find(isOther);
  return file && `${file} differs between this worker and the run`;
}

function haveSameContent(a: Part | undefined, b: Part | undefined): boolean {
  // A large file's digest is its date and size, and a copy has another date.
  const [first, second] = [a, b].map((part) => part?.digest.split(" ").at(-1));
  return first === second || first === NAMED || second === NAMED;
}

function moduleDifferences(run: Surroundings, own: Surroundings): string[] {
  return Object.entries(run.modules ?? {}).flatMap(([name, wanted]) => {
    const found = own.modules?.[name];
    // Those that neither host has installed are compared by the files that are used.
    if (!found || (!wanted.isInstalled && !found.isInstalled)) return [];
    const subject = `the Python package ${name}`;
    const hasVersions = wanted.version !== undefined && found.version !== undefined;
    if (hasVersions && wanted.version !== found.version)
      return `${subject} is version ${found.version} on this worker and ${wanted.version} for the run`;
    // Building a package also writes sources, which describe the platform.
    if (wanted.sources === found.sources || (hasVersions && wanted.isCompiled)) return [];
    return `${subject} differs between this worker and the run`;
  });
}
