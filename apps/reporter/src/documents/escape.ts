/** Without colour codes, or whatever else would steer a terminal or make XML ill-formed. */
export const printable = (text: string): string =>
  text.replace(/\p{Cc}(?<![\n\t])\[[\d;]*m|[^\P{Cc}\n\t]|[\p{Cs}\ufffe\uffff]/gu, "");

/** Most of a table's cells are one plain word, which is far quicker to see than to clean. */
export const oneLine = (text: string): string => (/^[!-~]*$/.test(text) ? text : printable(text).replace(/\s+/g, " "));

/** For HTML and SVG, in text and in attributes. */
export const escapeMarkup = (text: string): string =>
  printable(text).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** Also stops links, formulas and, at the start of a line, lists and headings. An underscore inside a word is inert. */
export const escapeMarkdown = (text: string): string =>
  oneLine(text)
    .trimStart()
    .replace(
      /[\\`*[\]<>|&~$#@]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=www)\.|^[-+=](?![\d.])|(?<=^\d+)[.)](?= )/gu,
      "\\$&",
    );

const GREEK =
  "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau upsilon phi chi psi omega";
const CAPITAL_GREEK = {
  Γ: "Gamma",
  Δ: "Delta",
  Θ: "Theta",
  Λ: "Lambda",
  Π: "Pi",
  Σ: "Sigma",
  Φ: "Phi",
  Ψ: "Psi",
  Ω: "Omega",
};

const LATEX: Record<string, string> = {
  ...Object.fromEntries(
    GREEK.split(" ").map((name, index) => [String.fromCharCode(0x3b1 + index), name === "o" ? "o" : `$\\${name}$`]),
  ),
  ...Object.fromEntries(Object.entries(CAPITAL_GREEK).map(([letter, name]) => [letter, `$\\${name}$`])),
  ...Object.fromEntries([..."#$%&_{}"].map((sign) => [sign, `\\${sign}`])),
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  '"': "''",
  "`": "\\`{}",
  // After a row's \\ these would be read as its options.
  "[": "{[}",
  "*": "{*}",
  "×": "$\\times$",
  "−": "$-$",
  "±": "$\\pm$",
  "²": "$^2$",
  "–": "--",
  "…": "\\ldots{}",
  µ: "$\\mu$",
};

/** The letters beyond ASCII that pdfLaTeX sets with its default fonts. */
const ACCENTED = /[À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĆćČčĎďĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž]/;

/** Any other character would stop pdfLaTeX, and is written as its code point. */
export function escapeLatex(text: string): string {
  const escaped = [...oneLine(text).normalize()].map((letter) => {
    const code = letter.codePointAt(0)!;
    return (
      LATEX[letter] ?? (code < 0x7f || ACCENTED.test(letter) ? letter : `{[U+${code.toString(16).toUpperCase()}]}`)
    );
  });
  return escaped.join("");
}
