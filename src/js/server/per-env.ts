// Workers hand out bindings only with a request, so options may be a function of `env`.

/** Where Workers pass `env`, Node's adapter and Deno pass an object with these, which differ with each request. */
const CONNECTION_MEMBERS = new Set(["incoming", "outgoing", "remoteAddr", "completed"]);

function haveSameBindings(one: Record<string, unknown>, other: Record<string, unknown>): boolean {
  // An instance of a class may have private state, so only plain objects and Deno's connection info are compared.
  const isComparable = (env: object) =>
    "remoteAddr" in env || [Object.prototype, null].includes(Object.getPrototypeOf(env));
  if (!isComparable(one) || !isComparable(other)) return false;
  const names = [...Object.keys(one), ...Object.keys(other)];
  return names.every((name) => CONNECTION_MEMBERS.has(name) || one[name] === other[name]);
}

/**
 * Builds once for each distinct `env`, so that a store in memory outlives a request.
 * A call that passes no `env` gets what was built last.
 */
export function perEnv<Options, Env, Built>(
  options: Options | ((env: Env) => Options),
  build: (options: Options) => Built,
): (env: Env | undefined) => Built {
  if (typeof options !== "function") {
    const built = build(options);
    return () => built;
  }
  const known = new WeakMap<object, Built>();
  let latest: { env: Record<string, unknown>; built: Built } | undefined;
  return (given) => {
    const env = Object(given);
    if (latest && (!given || env === latest.env || haveSameBindings(env, latest.env))) return latest.built;
    latest = { env, built: known.get(env) ?? build((options as (env: Env) => Options)(env)) };
    known.set(env, latest.built);
    return latest.built;
  };
}
