// How types flow from a skill's schemas to its `run`, and from a provider to its callers. None of this exists at run time.
import type { Output } from "../documents.js";
import type { StandardSchema, TypeOf } from "./standard-schema.js";
import type { Principal, ProviderOptions, RunContext, Skill } from "./types.js";

type Defaulted = "name" | "version" | "capability_type";

/** What `defineSkill` takes: a skill, with schemas in the place of `inputs` and `output`. */
export interface SkillDefinition<Id, In, Out, Deferred, Returned, P extends Principal, Listed>
  extends Omit<Skill, "id" | "inputs" | "output" | "deferred" | "run" | Defaulted>, Partial<Pick<Skill, Defaulted>> {
  id: Id;
  /** The schema of an object. Each of its properties is an input. */
  input?: In;
  /** The descriptor's parameters, for a skill that has no `input`. */
  inputs?: Listed;
  /** A schema, or the descriptor's member, such as `{ content_type: "application/pdf" }`. */
  output?: Out;
  /** `run` only starts the work, and `complete` or `fail` ends it. It needs a store and `timeout_ms`. */
  deferred?: Deferred;
  /** Gets what `input` made of the inputs, and returns what `output` takes. */
  run(inputs: Parsed<In>, context: RunContext<P>): Returned | LiteralHint<Out> | Promise<Returned | LiteralHint<Out>>;
}

/**
 * TypeScript reads `run` before it knows the output's schema, and would widen `"ok"` to `string` and a tuple to an array.
 * This type stops that while `Out` is unknown, and is `never` from then on.
 */
type LiteralHint<Out> = Out extends StandardSchema | Output | undefined ? never : Literals;
type Literals = "" | 0 | boolean | [Literals] | Literals[] | { [name: string]: Literals };

/** A skill that remembers what its callers send and receive. */
export interface TypedSkill<
  Id extends string = string,
  Input = unknown,
  Result = unknown,
  P extends Principal = Principal,
> extends Omit<Skill, "run"> {
  id: Id;
  // `P` is kept out of this, or `createProvider` would take its own from here and not from `authenticate`.
  run(inputs: Parameters<Skill["run"]>[0], context: Omit<RunContext, "principal">): unknown;
  /** It is there only for the type checker. */
  readonly "~types"?: { input: Input; output: Result; principal: P };
}

type Parsed<In> = In extends StandardSchema ? TypeOf<In, "output"> : Record<string, unknown>;

/** What a caller sends. Without `input`, the skill may have `inputs` in JSON Schema, which TypeScript cannot read. */
export type Sent<In, Listed> = In extends StandardSchema
  ? TypeOf<In, "input">
  : Record<string, Listed extends undefined ? never : unknown>;

/** A program with no types for its runtime has an empty `Blob` and `Response`, which every value would match. */
type IfDeclared<T> = keyof T extends never ? never : T;
type File = IfDeclared<Blob> | Uint8Array | ArrayBuffer | IfDeclared<Response>;
type JsonType = `${"application/json" | `${string}+json`}${"" | `;${string}`}`;

/** What `run` may return. */
export type Returnable<Out, Deferred> = Deferred extends true
  ? unknown
  : Out extends StandardSchema
    ? TypeOf<Out, "input">
    : Out extends Output
      ? Out["content_type"] extends JsonType
        ? unknown
        : string extends Out["content_type"]
          ? unknown
          : File | string
      : unknown;

/** What a caller receives. A deferred skill's output comes from `complete`, so its `run` says nothing of it. */
export type Received<Out, Deferred, Returned> = Out extends StandardSchema
  ? AfterJson<TypeOf<Out, "output">>
  : Delivered<Deferred extends true ? Returnable<Out, false> : Returned, Out extends Output ? Out["content_type"] : "">;

/** A client reads a file of text as a string, and any other file as bytes. */
type Delivered<Value, ContentType> = Value extends File
  ? string extends ContentType
    ? Uint8Array | string
    : ContentType extends `text/${string}`
      ? string
      : Uint8Array
  : AfterJson<Value>;

type JsonValue = string | number | boolean | null | undefined | readonly JsonValue[] | { [name: string]: JsonValue };

/** What is left of a value that has been through JSON: a `Date` is a string, and an object has no methods. */
type AfterJson<Value> = unknown extends Value
  ? Value
  : Value extends JsonValue | void
    ? Value
    : Value extends { toJSON(): infer Written }
      ? Written
      : Value extends readonly unknown[]
        ? { [Index in keyof Value]: AfterJson<Value[Index]> }
        : {
            [Name in keyof Value as Value[Name] extends Method ? MethodName<Value, Name> : Name]: AfterJson<
              Value[Name]
            >;
          };

type Method = (...parameters: never[]) => unknown;
/** A member of the type `any` fits `Method` too, but is kept. */
type MethodName<Value, Name extends keyof Value> = unknown extends Value[Name] ? Name : never;

type Untyped = { input: Record<string, unknown>; output: unknown };

type KnownId<One> = One extends { id: infer Id extends string } ? (string extends Id ? never : Id) : never;

type TypesOf<One> = "~types" extends keyof One
  ? NonNullable<One["~types"]> extends { input: infer Input; output: infer Result }
    ? { input: Input; output: Result }
    : never
  : Untyped;

/** A principal that has all that these skills ask for. Inferring from a parameter turns a union into an intersection. */
type NeededPrincipal<One> = (
  One extends { readonly "~types"?: { principal: infer P } } ? (principal: P) => void : never
) extends (principal: infer All) => void
  ? All
  : never;

type Proof<P> = P | null | undefined | Promise<P | null | undefined>;

/** A provider's options, from which the types of its skills are inferred. */
export type OptionsWith<P extends Principal, Skills extends readonly unknown[]> = Omit<ProviderOptions<P>, "skills"> & {
  // The second part is always `never`. It lets `Skills` be inferred, while each skill is still checked as a `Skill`.
  skills: readonly Skill<P>[] | (Skills extends readonly unknown[] ? never : Skills);
  authenticate?: ((request: Request) => Proof<NeededPrincipal<Skills[number]>>) | undefined;
};

/** The types of these skills by their ids. If no id is known, any id may be called. */
export type SkillsById<Skills extends readonly unknown[]> = [KnownId<Skills[number]>] extends [never]
  ? Record<string, Untyped>
  : { [One in Skills[number] as KnownId<One>]: TypesOf<One> };

/** The type that `connect` takes, for a provider or for an array of skills: `{ [id]: { input, output } }`. */
export type InferSkills<Source extends { readonly "~skills"?: unknown } | readonly Skill[]> =
  Source extends readonly unknown[] ? SkillsById<Source> : NonNullable<Source["~skills" & keyof Source]>;
