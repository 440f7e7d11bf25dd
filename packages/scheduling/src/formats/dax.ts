import { quote } from "@sweeplab/core";
import { SaxesParser, type SaxesTagPlain } from "saxes";
import type { WrittenEdge } from "./edges.ts";
import { errorAt, type Reading, type Source } from "./reader.ts";
import { type RecordedTask, readWorkflow } from "./workflow.ts";

/** A Pegasus DAX 2 or 3 file. The parser expands no entity that a file defines, and fetches nothing. */
export function readDax({ path, text, entry }: Source): Reading {
  const { jobs, jobLines, edges, edgeLines } = new DaxParser(path).parse(text);
  const untimed = jobs.findIndex(({ runtime }) => Number.isNaN(runtime));
  if (untimed >= 0) {
    throw errorAt(path, jobLines[untimed]!, `job ${quote(jobs[untimed]!.id)} has no runtime; add runtime="SECONDS"`);
  }
  return readWorkflow(
    {
      tasks: jobs,
      edges,
      blameTask: (index, message) => errorAt(path, jobLines[index]!, message),
      blameEdge: (index, message) => errorAt(path, edgeLines[index]!, message),
    },
    entry,
  );
}

class DaxParser {
  readonly jobs: RecordedTask[] = [];
  readonly jobLines: number[] = [];
  readonly edges: WrittenEdge[] = [];
  readonly edgeLines: number[] = [];
  private readonly xml = new SaxesParser();
  /** From the root down to the element being read. */
  private readonly open: SaxesTagPlain[] = [];

  constructor(private readonly path: string) {}

  parse(text: string): this {
    this.xml.on("error", ({ message }) => this.fail(`not valid XML: ${message.replace(/^\d+:\d+: /, "")}`));
    this.xml.on("opentag", (tag) => this.enter(tag));
    this.xml.on("closetag", () => this.open.pop());
    this.xml.on("text", (content) => this.readText(content));
    // Strict XML allows nothing before the declaration, not even the blank line that pasting leaves.
    this.xml.write(text.replace(/^(\s+)<\?xml[^>]*>/, "$1")).close();
    return this;
  }

  private enter(tag: SaxesTagPlain): void {
    const outer = this.open.at(-1);
    this.open.push(tag);
    const name = nameOf(tag);
    if (!outer && name !== "adag") this.fail(`the root element is <${tag.name}>; a DAX file has <adag>`);
    if (!outer) return;
    if (name === "job") this.addJob(tag);
    if (name === "uses" && nameOf(outer) === "job") this.addFile(tag, this.jobs.at(-1)!);
    if (name === "parent") {
      this.edges.push({ from: this.required(tag, "ref"), to: this.required(outer, "ref") });
      this.edgeLines.push(this.xml.line);
    }
    if (name === "dax" || name === "dag") this.fail(`<${name}> is a nested workflow; write its jobs into this file`);
  }

  private addJob(tag: SaxesTagPlain): void {
    const written = tag.attributes.runtime;
    const runtime = written === undefined ? Number.NaN : this.number(written, "runtime");
    this.jobs.push({ id: this.required(tag, "id"), runtime, reads: new Set(), writes: new Map() });
    this.jobLines.push(this.xml.line);
  }

  private addFile(tag: SaxesTagPlain, job: RecordedTask): void {
    const name = tag.attributes.file ?? this.required(tag, "name");
    const link = tag.attributes.link?.toLowerCase();
    const size = this.number(tag.attributes.size ?? "0", "size");
    if (link === "input" || link === "inout") job.reads.add(name);
    if (link === "output" || link === "inout") job.writes.set(name, size);
  }

  /** DAX 3 gives the runtime as `<profile key="runtime">`. */
  private readText(content: string): void {
    const [outer, tag] = this.open.slice(-2);
    if (tag?.attributes.key === "runtime" && nameOf(outer!) === "job" && this.jobs.length > 0) {
      this.jobs.at(-1)!.runtime = this.number(content, "runtime");
    }
  }

  private number(written: string, what: string): number {
    // Generators that format by locale write a decimal comma, and none groups a runtime's digits.
    const value = Number(what === "runtime" ? written.replace(",", ".") : written);
    if (Number.isFinite(value) && written.trim() !== "") return value;
    return this.fail(`received ${quote(written)} as a ${what}; expected a finite number`);
  }

  private required(tag: SaxesTagPlain, attribute: string): string {
    return tag.attributes[attribute] ?? this.fail(`<${tag.name}> has no ${attribute}; add it`);
  }

  private fail(message: string): never {
    throw errorAt(this.path, this.xml.line, message);
  }
}

/** Without its namespace prefix. */
const nameOf = ({ name }: SaxesTagPlain): string => name.slice(name.indexOf(":") + 1).toLowerCase();
