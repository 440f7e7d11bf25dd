/** Saves an answer of the API. A plain link could not carry the token. */
export async function download(answer: Promise<Response>, fileName: string): Promise<void> {
  // Without its type, a browser has no cause to show the file as a page of this origin.
  const content = new Blob([await (await answer).blob()], { type: "application/octet-stream" });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: fileName });
  link.click();
  URL.revokeObjectURL(link.href);
}
