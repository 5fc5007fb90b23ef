// Records of eight fields, about 220 bytes each, with one schema that the core checks and one that needs the engine.

/** @param {number} count */
export function records(count) {
  return Array.from({ length: count }, (_, index) => ({
    id: index,
    name: `Customer number ${index}`,
    email: `customer${index}@mail.example`,
    age: 18 + (index % 60),
    score: (index % 1000) / 8,
    status: index % 3 ? "active" : "closed",
    tags: ["retail", "newsletter"],
    note: index % 4 ? "Prefers to be called in the morning, and pays by invoice each month." : null,
  }));
}

const properties = {
  id: { type: "integer", minimum: 0 },
  name: { type: "string", minLength: 1, maxLength: 100 },
  email: { type: "string" },
  age: { type: "integer", minimum: 0, maximum: 150 },
  score: { type: "number" },
  status: { enum: ["active", "closed"] },
  tags: { type: "array", items: { type: "string" } },
  note: { type: ["string", "null"] },
};
const record = { type: "object", properties, required: Object.keys(properties), additionalProperties: false };

export const PLAIN = { type: "array", items: record };

export const WITH_REFERENCES = {
  anyOf: [{ type: "array", items: { $ref: "#/$defs/record" } }, { type: "null" }],
  $defs: {
    record: {
      ...record,
      properties: {
        ...properties,
        email: { type: "string", pattern: "^[^@ ]+@[^@ ]+$" },
        note: { anyOf: [{ type: "string" }, { type: "null" }] },
      },
    },
  },
};
