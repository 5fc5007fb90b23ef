// Try a skill: gets the chosen skill's descriptor, and shows its form.
import { useEffect, useState } from "preact/hooks";
import { type CommonOptions, type SkillDescriptor, type SkillEntry, getDescriptor } from "skill-sharing";
import { DEMO_HOST } from "../demo/address.js";
import { ReadingFailure } from "../discover/reading-failure.js";
import { readable } from "../format.js";
import { Recorder } from "../network.js";
import { NO_SECRETS } from "../secrets.js";
import { EngineGate } from "./engine-gate.js";
import { SkillForm } from "./form.js";

/** `credentials` are those that found the entry, and are bound to that origin. */
export type SelectedSkill =
  { descriptor: SkillDescriptor } | { entry: SkillEntry; credentials?: CommonOptions["credentials"] };

interface TryViewProps {
  choice: SelectedSkill | undefined;
  onEdit: (text: string) => void;
  onDiscover: (target: string) => void;
}

type DescriptorResult = { descriptor: SkillDescriptor } | { error: unknown; text: string | undefined };

async function read(choice: SelectedSkill, signal: AbortSignal): Promise<DescriptorResult> {
  if ("descriptor" in choice) return choice;
  const recorder = new Recorder();
  try {
    return {
      descriptor: await getDescriptor(choice.entry, { credentials: choice.credentials, fetch: recorder.fetch, signal }),
    };
  } catch (error) {
    return { error, text: await recorder.text };
  }
}

export function TryView({ choice, onEdit, onDiscover }: TryViewProps) {
  const [found, setFound] = useState<DescriptorResult & { choice: SelectedSkill }>();
  useEffect(() => {
    const controller = new AbortController();
    if (choice)
      void read(choice, controller.signal).then((it) => controller.signal.aborted || setFound({ ...it, choice }));
    return () => controller.abort();
  }, [choice]);

  if (!choice) {
    return (
      <div class="empty">
        <h2>Choose a skill to call</h2>
        <p>Pick one under Discover, or try a valid descriptor from Validate.</p>
        <button onClick={() => onDiscover(DEMO_HOST)}>Browse the demo's skills</button>
      </div>
    );
  }
  if (found?.choice !== choice) return <p class="empty">Reading its descriptor…</p>;
  if ("error" in found)
    return <ReadingFailure {...found} secrets={NO_SECRETS} onEdit={(text) => onEdit(readable(text))} />;
  const url = "entry" in choice ? choice.entry.descriptor_url : undefined;
  return (
    <EngineGate skill={found.descriptor}>
      <SkillForm skill={found.descriptor} url={url} onEdit={onEdit} />
    </EngineGate>
  );
}
