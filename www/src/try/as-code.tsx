// The call that the form would make, as JavaScript and as curl.
import { useMemo } from "preact/hooks";
import type { SkillDescriptor } from "skill-sharing";
import { isDemo } from "../demo/address.js";
import type { Keyring } from "../keyring.js";
import { redact, withoutQuery } from "../redaction.js";
import { Task } from "../task.js";
import { diagnose } from "../ui/diagnosis.js";
import { Code } from "../ui/text.js";
import { originOf } from "./auth.js";
import type { CheckedForm } from "./entries.js";
import { asCurl, asJavaScript } from "./snippets.js";

interface AsCodeProps {
  skill: SkillDescriptor;
  url: string | undefined;
  /** It is `undefined` while the form is being checked. */
  form: CheckedForm | undefined;
  keyring: Keyring;
}

function Snippets({ skill, url, inputs, keyring }: Omit<AsCodeProps, "form"> & { inputs: object }) {
  const { header } = keyring.of(originOf(skill));
  const { state } = useMemo(() => new Task(() => asCurl(skill, inputs, header)), [skill, inputs, header]);
  // A query may hold a key, so such a URL gives way to the descriptor itself.
  const publicUrl = url && withoutQuery(url) === url ? url : undefined;
  const whole = asJavaScript(skill, publicUrl, inputs, header);
  const shown = redact(whole, keyring.values);
  return (
    <>
      {shown !== whole && <p class="hint">One of your keys is left out. Put it back where it says [redacted].</p>}
      <h4>JavaScript</h4>
      <Code text={shown} name="as JavaScript" />
      <h4>curl</h4>
      {state.status === "done" && <Code text={redact(state.value, keyring.values)} name="as curl" />}
      {state.status === "failed" && <p class="hint">{diagnose(state.error, false).title}.</p>}
    </>
  );
}

export function AsCode({ form, ...rest }: AsCodeProps) {
  return (
    <section class="card">
      <h3>As code</h3>
      {isDemo(rest.skill.endpoint.url) && (
        <p class="hint">The demo lives in this page, so no other program can reach it.</p>
      )}
      {form?.problems.size === 0 ? (
        <Snippets {...rest} inputs={form.inputs} />
      ) : (
        <p class="hint">The call can be copied once the form is complete, and has no errors.</p>
      )}
    </section>
  );
}
