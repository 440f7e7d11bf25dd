import { quote, suggest } from "@sweeplab/core";
import { SaxesParser, type SaxesTagPlain } from "saxes";
import type { WrittenEdge } from "./edges.ts";
import { decimal, errorAt, type Reading, type Source } from "./reader.ts";
import { type RecordedTask, readWorkflow } from "./workflow.ts";

/** What the schemas from dax-2.0.xsd to dax-3.6.xsd allow inside the elements that we read. */
const CONTENTS = new Map([
  ["adag", ["job", "child", "file", "filename", "executable", "transformation", "metadata", "invoke"]],
  ["job", ["uses", "profile", "metadata", "argument", "stdin", "stdout", "stderr", "invoke"]],
  ["child", ["parent"]],
]);
const LINKS = ["input", "output", "inout", "none", "checkpoint"];
const STREAM_LINKS = new Map([
  ["stdin", "input"],
  ["stdout", "output"],
  ["stderr", "output"],
]);

/** A Pegasus DAX 2 or 3 file. The parser expands no entity that a file defines, and fetches nothing. */
export function readDax({ path, text, entry }: Source): Reading {
  const { jobs, jobLines, edges, edgeLines, sizes } = new DaxParser(path).parse(text);
  return readWorkflow(
    {
      tasks: jobs,
      edges,
      sizes,
      blameTask: (index, message) => errorAt(path, jobLines[index]!, message),
      blameEdge: (index, message) => errorAt(path, edgeLines[index]!, message),
    },
    entry,
  );
}

interface Element {
  /** In lower case, without its namespace prefix. */
  name: string;
  /** Its own, and the keys of the `<metadata>` and `<profile>` elements inside it, where DAX 3 puts sizes and runtimes. */
  attributes: Record<string, string>;
  text: string;
  line: number;
}

class DaxParser {
  readonly jobs: RecordedTask[] = [];
  readonly jobLines: number[] = [];
  readonly edges: WrittenEdge[] = [];
  readonly edgeLines: number[] = [];
  readonly sizes = new Map<string, number | undefined>();
  private readonly xml = new SaxesParser();
  /** From the root down to the element being read. */
  private readonly open: Element[] = [];
  /** Those of the job being read. */
  private files = noFiles();

  constructor(private readonly path: string) {}

  parse(text: string): this {
    const addText = (content: string): void => {
      const element = this.open.at(-1);
      if (element?.attributes.key !== undefined) element.text += content;
    };
    this.xml.on("error", ({ message }) => this.fail(this.xml, `not valid XML: ${message.replace(/^\d+:\d+: /, "")}`));
    this.xml.on("opentag", (tag) => this.enter(tag));
    this.xml.on("closetag", () => this.leave(this.open.pop()!));
    this.xml.on("text", addText);
    this.xml.on("cdata", addText);
    // Strict XML allows nothing before the declaration, not even the blank line that pasting leaves.
    this.xml.write(text.replace(/^(\s+)<\?xml[^>]*>/, "$1")).close();
    return this;
  }

  private enter({ name: written, attributes }: SaxesTagPlain): void {
    const name = written.slice(written.indexOf(":") + 1).toLowerCase();
    const outer = this.open.at(-1);
    const element = { name, attributes, text: "", line: this.xml.line };
    this.open.push(element);
    if (!outer && name !== "adag") this.fail(element, `the root element is <${written}>; a DAX file has <adag>`);
    if (name === "dax" || name === "dag") {
      this.fail(element, `<${name}> is a nested workflow; write its jobs into this file`);
    }
    const allowed = outer && CONTENTS.get(outer.name);
    if (allowed?.includes(name) === false) {
      this.fail(element, `DAX has no <${written}> inside <${outer!.name}>; ${suggest(name, allowed)}`);
    }
  }

  private leave(element: Element): void {
    const { name } = element;
    const outer = this.open.at(-1);
    if (!outer) return;
    if (name === "metadata" || name === "profile") this.addKey(element, outer);
    else if (name === "job") this.addJob(element);
    else if (name === "parent") {
      this.edges.push({ from: this.required(element, "ref"), to: this.required(outer, "ref") });
      this.edgeLines.push(element.line);
    } else if (outer.name === "job" && (name === "uses" || STREAM_LINKS.has(name))) this.addFile(element);
    else if (outer.name === "adag" && (name === "file" || name === "filename")) {
      this.sizes.set(this.fileName(element), this.number(element, "size"));
    }
  }

  private addKey(element: Element, outer: Element): void {
    const { key, namespace } = element.attributes;
    // Profiles in the namespace env are the program's environment variables.
    if (key !== (outer.name === "job" ? "runtime" : "size") || namespace === "env") return;
    if (!["job", "uses", "file"].includes(outer.name)) return;
    const earlier = this.number(outer, key);
    outer.attributes[key] = element.text;
    const value = this.number({ ...outer, line: element.line }, key);
    if ((earlier ?? value) !== value) this.fail(element, `the ${key} is given as ${earlier} and as ${value}; keep one`);
  }

  private addJob(element: Element): void {
    const id = this.required(element, "id");
    const runtime =
      this.number(element, "runtime") ?? this.fail(element, `job ${quote(id)} has no runtime; add runtime="SECONDS"`);
    this.jobs.push({ id, runtime, ...this.files });
    this.jobLines.push(element.line);
    this.files = noFiles();
  }

  private addFile(element: Element): void {
    const { attributes } = element;
    const { reads, writes, unlinked } = this.files;
    const name = this.fileName(element);
    const isProgram = attributes.executable === "true" || attributes.type === "executable";
    const link = STREAM_LINKS.get(element.name) ?? attributes.link?.toLowerCase() ?? (isProgram ? "input" : undefined);
    if (link === undefined) unlinked.add(name);
    else if (!LINKS.includes(link)) this.fail(element, `received ${quote(link)} as a link; ${suggest(link, LINKS)}`);
    const size = this.number(element, "size");
    const isBoth = link === "inout" || link === undefined;
    if (link === "input" || isBoth) reads.set(name, size ?? reads.get(name));
    if (link === "output" || isBoth) writes.set(name, size ?? writes.get(name));
  }

  private number(element: Element, key: "runtime" | "size"): number | undefined {
    const written = element.attributes[key]?.trim();
    if (written === undefined) return undefined;
    // Generators that format by locale write a decimal comma, and none groups a runtime's digits.
    const value = decimal(key === "runtime" ? written.replace(",", ".") : written);
    if (Number.isFinite(value)) return value;
    return this.fail(element, `received ${quote(written)} as a ${key}; expected a finite number`);
  }

  /** DAX 2 says `file`, and DAX 3 `name`. */
  private fileName(element: Element): string {
    return element.attributes.file ?? this.required(element, "name");
  }

  private required(element: Element, attribute: string): string {
    return element.attributes[attribute] ?? this.fail(element, `<${element.name}> has no ${attribute}; add it`);
  }

  private fail({ line }: { line: number }, message: string): never {
    throw errorAt(this.path, line, message);
  }
}

const noFiles = (): Required<Omit<RecordedTask, "id" | "runtime">> => ({
  reads: new Map(),
  writes: new Map(),
  unlinked: new Set(),
});
