// SQL with its values kept apart, so that one statement can be written for databases whose placeholders differ.

/** Only Postgres takes an array. */
export type SqlValue = string | number | null | (string | number | null)[];

export class Query {
  /** A value belongs between each two texts. */
  constructor(
    readonly texts: string[],
    readonly values: SqlValue[],
  ) {}

  /** `placeholder` is given each value's position, from 1. */
  text(placeholder: (position: number) => string = () => "?"): string {
    return this.texts.reduce((joined, text, position) => joined + placeholder(position) + text);
  }
}

/** A `Query` in the template becomes part of the statement. Anything else becomes a parameter. */
export function sql(template: TemplateStringsArray, ...parts: (SqlValue | Query)[]): Query {
  const texts = template.slice(0, 1);
  const values: SqlValue[] = [];
  for (const [index, part] of parts.entries()) {
    const inner = part instanceof Query ? part : new Query(["", ""], [part]);
    texts.push(`${texts.pop()}${inner.texts[0]}`, ...inner.texts.slice(1));
    texts.push(`${texts.pop()}${template[index + 1]}`);
    values.push(...inner.values);
  }
  return new Query(texts, values);
}
