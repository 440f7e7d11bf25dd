/** Saves an answer of `api.send` as a file. A plain link could not carry the token. */
export async function download(answer: Promise<Response>, fileName: string): Promise<void> {
  save(await (await answer).blob(), fileName);
}

/** The browser reads the content after the click, and may first ask the user where to put it. */
const KEPT_MS = 600_000;

export function save(content: BlobPart, fileName: string): void {
  // Without its type, a browser has no cause to show the file as a page of this origin.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
