// The three views. All stay mounted, so that none loses its scroll, its filters or its focus.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { DiscoverView } from "./discover/view.js";
import { VIEWS } from "./navigation.js";
import { useRedraws } from "./redraw.js";
import { TryView } from "./try/view.js";
import { Announcements } from "./ui/announcements.js";
import { HeldKeys } from "./ui/secret-fields.js";
import { Panel, Tabs, focusPanel } from "./ui/tabs.js";
import { ValidateView } from "./validate/view.js";
import { Workspace } from "./workspace.js";

export function App() {
  const [workspace] = useState(() => new Workspace());
  useRedraws();
  const { view } = workspace;

  // A button that leads to another view is hidden with its own, and would take the focus along.
  const hadFocusIn = useRef<Element | null>(null);
  hadFocusIn.current = document.activeElement?.closest("[role=tabpanel]") ?? null;
  useLayoutEffect(() => {
    if (hadFocusIn.current && hadFocusIn.current.id !== `${view}-panel`) focusPanel(view);
  }, [view]);

  return (
    <>
      <header class="masthead">
        <h1>
          <img src="icon.svg" alt="" width="26" height="26" />
          Skill Sharing <span>playground</span>
        </h1>
        <Tabs tabs={VIEWS} current={view} onSelect={(next) => workspace.show(next)} />
      </header>
      <main>
        <Panel name="validate" current={view}>
          <ValidateView workspace={workspace} />
        </Panel>
        <Panel name="discover" current={view}>
          <DiscoverView workspace={workspace} />
        </Panel>
        <Panel name="try" current={view}>
          <TryView workspace={workspace} />
        </Panel>
      </main>
      <footer>
        <HeldKeys keyring={workspace.keyring} />
        Everything runs in this page, and requests go straight to the servers that you name. Only this tab keeps your
        text. <a href="licences.txt">Licences</a>
        <Announcements />
      </footer>
    </>
  );
}
