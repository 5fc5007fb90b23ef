// Files that skills return, on their way to a model.

/** `String.fromCharCode` takes each byte as an argument, and the stack holds only so many. */
const BYTES_AT_ONCE = 8192;

/** The kinds of image that models read, by how their bytes begin. */
const IMAGE_SIGNATURES = new Map([
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF.{4}WEBP/s],
]);

export const isReadableImage = (mediaType: string): boolean => IMAGE_SIGNATURES.has(mediaType);

export function base64Of(bytes: Uint8Array): string {
  let binary = "";
  for (let start = 0; start < bytes.length; start += BYTES_AT_ONCE) {
    // Spreading the bytes would go through their iterator, which is several times slower.
    binary += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(start, start + BYTES_AT_ONCE));
  }
  return btoa(binary);
}

/** Returns a file's first twelve bytes, each as one character. */
export const startOf = (base64: string): string => atob(base64.slice(0, 16));

/** Returns the type that the file's own bytes show, if it is an image that models read. */
export function imageTypeOf(base64: string): string | undefined {
  const start = startOf(base64);
  return [...IMAGE_SIGNATURES].find(([, signature]) => signature.test(start))?.[0];
}
