import type { ComponentChildren } from "preact";

interface TabsProps<Name extends string> {
  tabs: Record<Name, string>;
  current: Name;
  onSelect: (name: Name) => void;
}

export function Tabs<Name extends string>({ tabs, current, onSelect }: TabsProps<Name>) {
  const names = Object.keys(tabs) as Name[];

  function onKeyDown(event: KeyboardEvent) {
    const index = names.indexOf(current);
    const moves: Record<string, number> = { ArrowRight: index + 1, ArrowLeft: index - 1, Home: 0, End: -1 };
    const move = moves[event.key];
    const next = move === undefined || event.altKey ? undefined : names.at(move % names.length);
    if (!next) return;
    event.preventDefault();
    onSelect(next);
    document.getElementById(`${next}-tab`)?.focus();
  }

  return (
    <div role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
      {names.map((name) => (
        <button
          role="tab"
          id={`${name}-tab`}
          aria-controls={`${name}-panel`}
          aria-selected={name === current}
          tabIndex={name === current ? 0 : -1}
          onClick={() => onSelect(name)}
        >
          {tabs[name]}
        </button>
      ))}
    </div>
  );
}

export function Panel({ name, current, children }: { name: string; current: string; children: ComponentChildren }) {
  return (
    <div role="tabpanel" id={`${name}-panel`} aria-labelledby={`${name}-tab`} hidden={name !== current} tabIndex={-1}>
      {children}
    </div>
  );
}

/** For when the control that had the focus is about to be hidden with its view. */
export function focusPanel(name: string): void {
  document.getElementById(`${name}-panel`)?.focus({ preventScroll: true });
}
