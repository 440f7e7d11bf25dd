import { shellWord, VERSION, versionTag } from "@sweeplab/core";
import { counted } from "@sweeplab/reporter/numbers";
import { hostTraits, type Revision, type Store, tallyRevision } from "@sweeplab/store";
import { shortList } from "../short-list.ts";
import type { Bundle } from "./bundle.ts";
import { DATABASE } from "./contents.ts";

/** One line for each reason. */
export function describeOmissions({ leftOut }: Pick<Bundle, "leftOut">): string[] {
  const reasons = [...new Set(leftOut.map(({ reason }) => reason))];
  return reasons.map(
    (reason) => `${shortList(leftOut.flatMap((one) => (one.reason === reason ? one.path : [])))} (${reason})`,
  );
}

const section = (title: string, lead: string, items: string[]): string[] =>
  items.length === 0 ? [] : [`## ${title}`, ...(lead ? [lead] : []), items.map((item) => `- ${item}`).join("\n")];

export function readmeOf(store: Store, revision: Revision, bundle: Bundle): string {
  const { id, plan } = revision;
  const sweep = shellWord(revision.sweep);
  const hasRunner = plan.entries.some(({ solver }) => solver.name === "irace");
  const commands = [
    "# Run a sample of the stored trials again, and compare. Without --sample, all of them.",
    `sweeplab verify ${sweep} --sample 100`,
    "# Read the stored results. This runs none of the sweep's code.",
    `sweeplab report ${sweep}`,
    ...(bundle.sweepFile === null
      ? []
      : [
          "# Run the whole sweep from nothing.",
          `sweeplab run ${shellWord(bundle.sweepFile)} --db rerun.db${hasRunner ? " --cores 1" : ""}`,
        ]),
  ];
  const own = plan.entries.filter(({ solver }) => solver.code).map(({ name }) => name);
  const versions = [
    `exported by sweeplab ${VERSION}, on Node.js ${process.versions.node} (${process.platform}, ${process.arch})`,
    `trials run by sweeplab ${hostTraits(store, id, "version").join(", ")}, on ${shortList(hostTraits(store, id, "cpu"))}`,
    `revision ${revision.number} of the sweep; problem ${versionTag(plan.problem)}`,
    ...plan.entries.map(
      ({ name, solver }) => `${name}: ${solver.code ? `code ${solver.version}` : versionTag(solver)}`,
    ),
  ];
  return `${[
    `# ${revision.sweep}`,
    `A sweeplab sweep with its ${counted(tallyRevision(store, id).done, "result")}, which are in ${DATABASE}. In this folder:`,
    ["```sh", ...commands, "```"].join("\n"),
    "`verify` ends with status 0 if the numbers agree, 1 if any differ or a file here is missing or changed, and 3 if a solver could not be checked.",
    ...(own.length === 0
      ? []
      : [
          `**\`verify\` and \`run\` run the author's code (${own.join(", ")}), which can do whatever you can.** Use a container unless you trust it.`,
          "What the trials printed is not in the database.",
        ]),
    ...section("What it needs", "", [`sweeplab ${VERSION}, on Node.js 20 or later`, ...bundle.needs]),
    ...section(
      "Not bundled",
      "If a solver needs one of these, put it here under that name.",
      describeOmissions(bundle),
    ),
    ...section("Running from nothing", "", bundle.caveats),
    ...section("Versions", "", versions),
  ].join("\n\n")}\n`;
}
