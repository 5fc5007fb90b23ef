/** Includes inherited members, so that a class's `access` is not lost. Methods are left out. */
export function membersOf(skill: object): Record<string, unknown> {
  const names = new Set<string>();
  for (let level = skill; level && !Object.hasOwn(level, "hasOwnProperty"); level = Object.getPrototypeOf(level)) {
    for (const name of Object.getOwnPropertyNames(level)) names.add(name);
  }
  const members = Array.from(names, (name) => [name, Reflect.get(skill, name)]);
  return Object.fromEntries(members.filter(([, value]) => typeof value !== "function"));
}
