import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Lexer, type Token, type Tokens, walkTokens } from "marked";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export interface CodeBlock {
  page: string;
  language: string;
  text: string;
  /** From a first line such as `// drain.ts` or `# braun.yaml`. */
  file: string | undefined;
}

/** Paths from the root of the repository. */
export const filesUnder = (folder: string, ending: string): string[] =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));

export const PAGES = ["README.md", ...filesUnder("docs", ".md"), ...filesUnder("examples", ".md")].filter((page) =>
  existsSync(join(ROOT, page)),
);

function tokensOf<Kind extends Token>(page: string, ...types: Kind["type"][]): Kind[] {
  const found: Kind[] = [];
  walkTokens(Lexer.lex(readFileSync(join(ROOT, page), "utf8")), (token) => {
    if (types.includes(token.type)) found.push(token as Kind);
  });
  return found;
}

export const blocksOf = (page: string): CodeBlock[] =>
  tokensOf<Tokens.Code>(page, "code").map(({ lang = "", text }) => ({
    page,
    language: lang,
    text,
    file: text.match(/^(?:\/\/|#) ([\w.-]+\.\w+)\n/)?.[1],
  }));

export const linksOf = (page: string): string[] =>
  tokensOf<Tokens.Link | Tokens.Image>(page, "link", "image").map(({ href }) => href);

/** As GitHub makes them. */
export const anchorsOf = (page: string): string[] =>
  tokensOf<Tokens.Heading>(page, "heading").map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
