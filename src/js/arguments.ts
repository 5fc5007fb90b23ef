// Puts documents and inputs into the form that `src/wasm/client/argument.rs` reads. Nothing here throws.
import { culpritOf, isOutOfStack, isUrl, stringify, stringifyDocument, tagOf } from "./values.js";
import { ArgumentKind, type UnwritableInput } from "./wasm/core.js";

const encoder = new TextEncoder();

/** The core reads this through its getters, so that it can check the size before it copies the data. */
export class JsArgument {
  /** The inputs that were left out of `data` because JSON cannot hold them. */
  unwritable: UnwritableInput[] = [];

  constructor(
    readonly kind: ArgumentKind,
    readonly data: string | Uint8Array,
  ) {}

  get length(): number {
    return this.data.length;
  }

  encodeInto(buffer: Uint8Array): number | undefined {
    const { read, written } = encoder.encodeInto(this.data as string, buffer);
    return read === this.length ? written : undefined;
  }
}

/** Takes JSON text, UTF-8 bytes or a parsed value. */
export function documentArgument(document: unknown): JsArgument {
  if (typeof document === "string") return new JsArgument(ArgumentKind.Text, document);
  return attempt(() => {
    if (ArrayBuffer.isView(document)) {
      const bytes = new Uint8Array(document.buffer, document.byteOffset, document.byteLength);
      return new JsArgument(ArgumentKind.Bytes, bytes);
    }
    if (tagOf(document).endsWith("ArrayBuffer")) {
      return new JsArgument(ArgumentKind.Bytes, new Uint8Array(document as ArrayBuffer));
    }
    return new JsArgument(ArgumentKind.Value, stringifyDocument(document));
  });
}

/** Takes a descriptor, an index entry or a URL. */
export function skillArgument(skill: unknown): JsArgument {
  return documentArgument(isUrl(skill) ? String(skill) : (skill ?? null));
}

/** Each input is written by itself, so that an error can name the one at fault. */
export function inputsArgument(inputs: unknown): JsArgument {
  const unwritable: UnwritableInput[] = [];
  const argument = attempt(() => {
    if (tagOf(inputs) !== "Object") return new JsArgument(ArgumentKind.Value, stringify(inputs));
    const members: string[] = [];
    for (const [name, value] of Object.entries(inputs as object)) {
      if (value === undefined) continue;
      const member = attempt(() => new JsArgument(ArgumentKind.Value, stringify(value)));
      if (member.kind === ArgumentKind.TooDeep) return member;
      if (member.kind === ArgumentKind.Value) members.push(`${JSON.stringify(name)}:${member.data}`);
      else unwritable.push({ name, culprit: String(member.data) });
    }
    return new JsArgument(ArgumentKind.Value, `{${members.join(",")}}`);
  });
  argument.unwritable = unwritable;
  return argument;
}

function attempt(convert: () => JsArgument): JsArgument {
  try {
    return convert();
  } catch (error) {
    if (isOutOfStack(error)) return new JsArgument(ArgumentKind.TooDeep, "");
    return new JsArgument(ArgumentKind.Unwritable, culpritOf(error));
  }
}
