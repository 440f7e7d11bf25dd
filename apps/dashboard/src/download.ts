/** Saves an answer of `api.send` as a file. A plain link could not carry the token. */
export async function download(answer: Promise<Response>, fileName: string): Promise<void> {
  save(await (await answer).blob(), fileName);
}

/** The browser reads the content after the click, and may first ask the user where to put it. */
const KEPT_MS = 600_000;

export function save(content: BlobPart, fileName: string): void {
  // A neutral type keeps the browser from showing the file as a page, whose scripts could read the token.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
