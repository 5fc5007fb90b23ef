// The three views, and what one hands to another. All stay mounted, so that none loses its state.
import { useEffect, useState } from "preact/hooks";
import { DiscoverView, type DiscoverRequest } from "./discover/view.js";
import { readLink } from "./share.js";
import { type SelectedSkill, TryView } from "./try/view.js";
import { Announcements, announce } from "./ui/announcements.js";
import { Panel, Tabs, focusPanel } from "./ui/tabs.js";
import { SAMPLES } from "./validate/samples.js";
import { type Loaded, ValidateView } from "./validate/view.js";

const VIEWS = { validate: "Validate", discover: "Discover", try: "Try a skill" };

export function App() {
  const [view, setView] = useState<keyof typeof VIEWS>("validate");
  const [loaded, setLoaded] = useState<Loaded>({ text: SAMPLES[0].text });
  const [request, setRequest] = useState<DiscoverRequest>();
  const [choice, setChoice] = useState<SelectedSkill>();

  function goTo(next: keyof typeof VIEWS) {
    setView(next);
    focusPanel(next);
  }
  const edit = (text: string) => (setLoaded({ text }), goTo("validate"));
  const list = (target: string) => (setRequest({ target, runsAtOnce: true }), goTo("discover"));
  const choose = (chosen: SelectedSkill) => (setChoice(chosen), goTo("try"));

  useEffect(() => {
    async function followLink() {
      const shared = await readLink(location.hash);
      if (!shared) return;
      if ("problem" in shared) return announce(shared.problem);
      if ("document" in shared) setLoaded({ text: shared.document });
      else setRequest({ target: shared.target, runsAtOnce: false });
      setView("document" in shared ? "validate" : "discover");
    }
    void followLink();
    addEventListener("hashchange", followLink);
    return () => removeEventListener("hashchange", followLink);
  }, []);

  return (
    <>
      <header class="masthead">
        <h1>
          <img src="icon.svg" alt="" width="26" height="26" />
          Skill Sharing <span>playground</span>
        </h1>
        <Tabs tabs={VIEWS} current={view} onSelect={setView} />
      </header>
      <main>
        <Panel name="validate" current={view}>
          <ValidateView loaded={loaded} onLoad={setLoaded} onTry={choose} />
        </Panel>
        <Panel name="discover" current={view}>
          <DiscoverView request={request} onEdit={edit} onTry={choose} />
        </Panel>
        <Panel name="try" current={view}>
          <TryView choice={choice} onEdit={edit} onDiscover={list} />
        </Panel>
      </main>
      <footer>
        Everything runs in this page. Requests go straight to the servers that you name, and nothing is stored.{" "}
        <a href="licences.txt">Licences</a>
        <Announcements />
      </footer>
    </>
  );
}
