// Commands to copy into a POSIX shell, in which a stranger's text must stay text.

export const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** Without `--globoff`, curl would expand brackets and braces in the URL. */
export function curl(url: string, ...options: string[]): string {
  return [`curl -sS --globoff ${quoted(url)}`, ...options].join(" \\\n  ");
}

/** Each name in `variables` that the value holds is left for the shell to fill in. */
export function headerOption(name: string, value: string, variables: Record<string, string> = {}): string {
  const [placeholder, variable] = Object.entries(variables).find(([text]) => value.endsWith(text)) ?? [];
  if (!placeholder) return `-H ${quoted(`${name}: ${value}`)}`;
  return `-H ${quoted(`${name}: ${value.slice(0, -placeholder.length)}`)}"$${variable}"`;
}
