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
  Ξ: "Xi",
  Π: "Pi",
  Υ: "Upsilon",
  Σ: "Sigma",
  Φ: "Phi",
  Ψ: "Psi",
  Ω: "Omega",
};

/** The other capitals look like the Latin letter that follows each. */
const LATIN_LOOKING = "ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΧX";

const MATH_SIGNS = "×times ±pm µmu ≤leq ≥geq ≠neq ≈approx ∞infty →rightarrow ←leftarrow ·cdot ϵepsilon ϕphi ℓell";

const LATEX: Record<string, string> = {
  ...Object.fromEntries(
    GREEK.split(" ").map((name, index) => [String.fromCharCode(0x3b1 + index), name === "o" ? "o" : `$\\${name}$`]),
  ),
  ...Object.fromEntries(Object.entries(CAPITAL_GREEK).map(([letter, name]) => [letter, `$\\${name}$`])),
  ...Object.fromEntries(LATIN_LOOKING.split(" ").map((pair) => [...pair])),
  ...Object.fromEntries(MATH_SIGNS.split(" ").map((entry) => [entry[0], `$\\${entry.slice(1)}$`])),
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
  "−": "$-$",
  "²": "$^2$",
  "–": "--",
  "…": "\\ldots{}",
  "—": "---",
  "‘": "`",
  "’": "'",
  "“": "``",
  "”": "''",
};

/** The letters beyond ASCII that pdfLaTeX sets with its default fonts. */
const ACCENTED = /[À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĆćČčĎďĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž]/;

/** Stands in for a letter that a font lacks. */
export const codePointOf = (letter: string): string => `[U+${letter.codePointAt(0)!.toString(16).toUpperCase()}]`;

/** Any other character would stop pdfLaTeX, and is written as its code point. */
function latexLetters(text: string): string[] {
  return [...oneLine(text).normalize()].map((letter, at, letters) => {
    // Two hyphens would join into a dash.
    if (letter === "-" && letters[at + 1] === "-") return "-{}";
    if (letter === '"' && /[ (]/.test(letters[at - 1] ?? " ")) return "``";
    return LATEX[letter] ?? (letter < "\x7f" || ACCENTED.test(letter) ? letter : `{${codePointOf(letter)}}`);
  });
}

export const escapeLatex = (text: string): string => latexLetters(text).join("");

const UNBROKEN_LETTERS = 6;

/** For text that wraps. TeX cannot hyphenate names and hashes, so a long word may break after any sign or few letters. */
export function escapeLatexWithBreaks(text: string, longestWord = 24): string {
  const withBreaks = (word: string): string => {
    const letters = latexLetters(word);
    if (
      letters.length + (word.match(/[A-Z]/g)?.length ?? 0) <= longestWord &&
      !letters.some((letter) => letter.startsWith("{[U"))
    )
      return letters.join("");
    let unbroken = 0;
    const broken = letters.map((letter, at) => {
      unbroken = /^[\w.]$/.test(letter) ? (unbroken + 1) % UNBROKEN_LETTERS : 0;
      return unbroken === 0 && at + 1 < letters.length ? `${letter}\\allowbreak{}` : letter;
    });
    return broken.join("");
  };
  return oneLine(text).split(" ").map(withBreaks).join(" ");
}
