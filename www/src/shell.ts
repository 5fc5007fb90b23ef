// Commands to copy into a POSIX shell, in which a stranger's text must stay text.

export const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** `urlWord` has been quoted. Without `--globoff`, curl would expand brackets and braces in it. */
export function curl(urlWord: string, ...options: string[]): string {
  return [`curl -sS --globoff ${urlWord}`, ...options].join(" \\\n  ");
}

/** Each name in `variables` that the value holds is left for the shell to fill in. */
export function headerOption(name: string, value: string, variables: Record<string, string> = {}): string {
  const [placeholder, variable] = Object.entries(variables).find(([text]) => value.endsWith(text)) ?? [];
  if (!placeholder) return `-H ${quoted(`${name}: ${value}`)}`;
  return `-H ${quoted(`${name}: ${value.slice(0, -placeholder.length)}`)}"$${variable}"`;
}
