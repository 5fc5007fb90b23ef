// Holds back the form of a skill whose schemas need an engine that is not built yet. The form could show no verdict on
// its inputs, and a call would be sent minutes after the click.
import type { ComponentChildren } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import { type SkillDescriptor, checkSchemas } from "skill-sharing";
import { MissingEngine } from "../missing-engine.js";

export function EngineGate({ skill, children }: { skill: SkillDescriptor; children: ComponentChildren }) {
  const missingEngine = useContext(MissingEngine);
  const [checked, setChecked] = useState<SkillDescriptor>();
  useLayoutEffect(() => {
    // This check ends at once unless a schema needs the engine.
    if (missingEngine) void checkSchemas(skill).then(() => setChecked(skill));
  }, [skill]);

  if (!missingEngine || checked === skill) return <>{children}</>;
  return (
    <div class="empty" role="status">
      <h2>This skill cannot be tried yet</h2>
      <p>{missingEngine}</p>
    </div>
  );
}
