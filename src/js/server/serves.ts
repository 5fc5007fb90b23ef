/** The method by which middleware asks a provider whether a path is one of its own. */
export const SERVES: unique symbol = Symbol.for("skill-sharing.serves");
