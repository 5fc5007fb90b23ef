/** The file's type is left opaque, so that a browser can never show a stranger's bytes as a page of this origin. */
export function download(content: string | Uint8Array<ArrayBuffer>, name: string): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
