// Generates Zod schemas, each with a way to make values that fit it or nearly do. A schema keeps its source, for failures.
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

const TEXTS = ["", "a", "ab", "abc", "abcd", "AB", "12", "a b", "a\n", "é", "😀", "😀😀", "a😀", "a.b", "ba"];
const NUMBERS = [0, 1, -1, 2, 3, 6, 10, 0.1, 0.3, 0.5, 1.5, 19.99, 1e-7, 2 ** 31];
/** Zod's `multipleOf` allows for rounding, and so passes any of these. */
const HUGE_NUMBERS = [2 ** 53 - 1, 1e21];
const SCALARS = ["a", "b", "", 0, 1, 1.5, true, false, null];
const NAMES = ["a", "b", "c", "d", "a/b", "~0", "é 😀", "$ref", "type", "0", "%41"];
const OBJECT_KINDS = ["object", "object", "strictObject", "looseObject"];
const UUID = "123e4567-e89b-42d3-a456-426614174000";

/** Texts on both sides of each format's edge. */
const FORMATS = {
  "z.email()": ["a@example.com", "a.b+c@a.example", "a@b", "a..b@example.com", "é@example.com"],
  "z.uuid()": [UUID, UUID.toUpperCase(), UUID.replace("-4", "-0"), UUID.slice(1)],
  "z.guid()": [UUID, UUID.replace("-4", "-0"), `${UUID}\n`],
  "z.iso.date()": ["2024-02-29", "2023-02-29", "2024-13-01", "2024-1-1"],
  "z.iso.time()": ["12:30", "12:30:59.5", "24:00:00"],
  "z.iso.datetime()": ["2024-02-29T12:00:00Z", "2024-02-29T12:00:00+01:00", "2024-02-29 12:00:00Z"],
  "z.iso.datetime({ offset: true })": ["2024-02-29T12:00:00+01:00", "2024-02-29T12:00:00"],
  "z.iso.duration()": ["P1D", "PT1.5S", "P", "P1W1D"],
  "z.ipv4()": ["192.0.2.1", "192.0.2.256", "192.0.02.1"],
  "z.cidrv4()": ["192.0.2.0/24", "192.0.2.0/33"],
  "z.hostname()": ["a.example", "-a.example", "a..example"],
  "z.base64()": ["YQ==", "YQ", "YR==", "Y Q=="],
  "z.hex()": ["0aF", "0x"],
  "z.e164()": ["+14155550100", "4155550100"],
  "z.emoji()": ["😀", "👩‍💻", "1"],
  "z.ulid()": ["01ARZ3NDEKTSV4RRFFQ69G5FAV", "01ARZ3NDEKTSV4RRFFQ69G5FAU"],
  "z.url()": ["https://a.example/b?c", "mailto:a@example.com", "a.example"],
  "z.ipv6()": ["2001:db8::1", "::ffff:192.0.2.1", "2001:db8:::1"],
  "z.cidrv6()": ["2001:db8::/32", "::ffff:192.0.2.0/120"],
  "z.stringbool()": ["true", "no", "maybe"],
  'z.templateLiteral(["a", z.int()])': ["a1", "a-1", "a1.5"],
};
const STRING_CHECKS = [
  [".min(1)", ".min(2)", ".max(1)", ".max(3)", ".length(2)", ".lowercase()", ".uppercase()"],
  ['.startsWith("a")', '.endsWith("b")', '.includes(".")', ".regex(/^[a-z]+$/)", ".regex(/^\\d*$/)", ".regex(/^.$/u)"],
].flat();
const NUMBER_TYPES = ["z.number()", "z.number()", "z.int()", "z.int32()", "z.float32()"];
const NUMBER_CHECKS = [
  [".min(1)", ".gt(1)", ".max(3)", ".lt(3)", ".positive()", ".nonpositive()", ".int()"],
  [".multipleOf(2)", ".multipleOf(3)", ".multipleOf(0.5)", ".multipleOf(0.1)", ".multipleOf(0.01)"],
].flat();

/** Returns a function that gives `{ source, value() }` for an object schema. Its source may call `recursive(self => ...)`. */
export function generator(seed) {
  const random = xoroshiro128plus(seed);
  const below = (count) => uniformInt(random, 0, count - 1);
  const pick = (options) => options[below(options.length)];
  const several = (least, most, make) => Array.from({ length: least + below(most - least + 1) }, make);
  const distinct = (least, most, options) => [...new Set(several(least, most, () => pick(options)))];
  const json = JSON.stringify;
  const sources = (cases) => `[${cases.map(({ source }) => source).join(", ")}]`;

  const anything = () =>
    structuredClone(pick([pick(TEXTS), pick(NUMBERS), true, null, null, [], ["a", 1], {}, { a: 1 }]));
  /** A value for a case, or now and then one of another type. */
  const near = (schema) => (below(12) === 0 ? anything() : schema.value());
  const from = (source, values) => ({ source, value: () => pick(values) });
  const checked = (bases, checks, values) => from(pick(bases) + several(0, 2, () => pick(checks)).join(""), values);

  const leaves = [
    () => checked(["z.string()"], STRING_CHECKS, TEXTS),
    () => checked(NUMBER_TYPES, NUMBER_CHECKS, NUMBERS),
    () => from(pick(NUMBER_TYPES), [...NUMBERS, ...HUGE_NUMBERS]),
    () => from(...pick(Object.entries(FORMATS))),
    () => pick([from("z.boolean()", [true, false]), from("z.null()", [null])]),
    () => ({ source: pick(["z.any()", "z.unknown()", "z.json()"]), value: anything }),
    (values = distinct(1, 3, SCALARS)) => from(`z.literal(${json(values)})`, values),
    (values = distinct(1, 3, TEXTS)) => from(`z.enum(${json(values)})`, values),
  ];

  function property(depth) {
    const schema = any(depth);
    const [ending, isOptional] = pick([
      ["", false],
      ["", false],
      [".optional()", true],
      [".nullish()", true],
      [".exactOptional()", true],
      [`.default(${json(schema.value())})`, true],
    ]);
    return { source: schema.source + ending, value: () => (below(isOptional ? 3 : 15) ? near(schema) : undefined) };
  }

  /** `fixed` are properties that it must have. The root gets no unknown member, as consumers alone refuse those. */
  function object(depth, isRoot, { fixed = [], names = NAMES, kind = pick(OBJECT_KINDS) } = {}) {
    const shape = [...fixed, ...distinct(1, 3, names).map((name) => [name, property(depth - 1)])];
    const rest = !isRoot && names === NAMES && below(8) === 0 ? pick(leaves)() : undefined;
    const members = shape.map(([name, { source }]) => `${json(name)}: ${source}`).join(", ");
    return {
      source: `z.${kind}({ ${members} })${rest ? `.catchall(${rest.source})` : ""}`,
      value: () => ({
        ...Object.fromEntries(shape.map(([name, schema]) => [name, schema.value()])),
        ...(!isRoot && below(5) === 0 && { extra: rest ? near(rest) : 1 }),
      }),
    };
  }

  function intersection(depth, isRoot) {
    // The sides share only a number, since Zod throws if they give one property two values.
    const side = (names) => {
      const fixed = [["shared", checked(NUMBER_TYPES, NUMBER_CHECKS, NUMBERS)]].slice(below(2));
      return object(depth, isRoot, { fixed, names, kind: "object" });
    };
    const [left, right] = [side(NAMES.slice(0, 5)), side(NAMES.slice(5))];
    return {
      source: `z.intersection(${left.source}, ${right.source})`,
      value: () => ({ ...left.value(), ...right.value() }),
    };
  }

  function tree(depth, isRoot) {
    let levels = 0;
    const child = () => (levels++ % 3 === 2 ? [] : [node.value()]);
    const node = object(depth, isRoot, { fixed: [["children", { source: "z.array(self)", value: child }]] });
    return { source: `recursive((self) => ${node.source})`, value: () => node.value() };
  }

  const wrapping = (write) => (depth) => {
    const inner = any(depth - 1);
    return { source: write(inner.source), value: () => (below(6) ? inner.value() : null) };
  };
  const branches = [
    (depth) => object(depth),
    (depth) => intersection(depth),
    (depth) => tree(depth),
    wrapping((source) => `${source}.nullable()`),
    wrapping((source) => `${source}${pick([".readonly()", '.describe("A note")', ".transform((it) => it)"])}`),
    wrapping((source) => `z.lazy(() => ${source})`),
    (depth, item = any(depth - 1)) => ({
      source: `z.array(${item.source})${pick(["", "", ".min(1)", ".max(1)", ".length(2)"])}`,
      value: () => several(0, 2, () => near(item)),
    }),
    (depth, items = several(1, 2, () => present(depth - 1)), rest = pick([undefined, pick(leaves)()])) => ({
      source: `z.tuple(${sources(items)}${rest ? `, ${rest.source}` : ""})`,
      value: () => [...items, rest ?? items[0]].slice(0, items.length + pick([0, 0, 0, 1, -1])).map(near),
    }),
    (depth, item = present(depth - 1)) => ({
      source: `z.${pick(["record", "partialRecord"])}(${pick(["z.string()", "z.string().max(1)", 'z.enum(["a", "b"])'])}, ${item.source})`,
      value: () =>
        Object.fromEntries(pick([["a", "b"], ["a", "b"], ["a"], [], ["a", "b", "cd"]]).map((key) => [key, near(item)])),
    }),
    (depth, options = several(2, 3, () => any(depth - 1))) => ({
      source: `z.${pick(["union", "union", "xor"])}(${sources(options)})`,
      value: () => pick(options).value(),
    }),
    (depth) => {
      const options = ["x", "y"].map((tag) =>
        object(depth, false, { fixed: [["kind", from(`z.literal("${tag}")`, [tag])]] }),
      );
      return { source: `z.discriminatedUnion("kind", ${sources(options)})`, value: () => pick(options).value() };
    },
  ];

  /** In a tuple or a record, Zod lets a value that may be anything be left out, though its own JSON Schema does not. */
  function present(depth) {
    const schema = any(depth);
    return /z\.(any|unknown)\(/.test(schema.source) ? present(depth) : schema;
  }

  function any(depth) {
    return depth <= 0 || below(2) === 0 ? pick(leaves)() : pick(branches)(depth);
  }

  return () => pick([object, object, object, intersection, tree])(1 + below(3), true);
}
