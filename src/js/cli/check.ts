// `skill-sharing check`
import { auditProvider } from "../audit.js";
import { EXIT } from "./failure.js";
import { type NetworkFlags, optionsFor } from "./network.js";
import { printProblem, problemsOf, countProblems, describeTrust } from "./problems.js";
import { counted, stdout, printable, toJson } from "./terminal.js";

export async function check(domain: string, flags: NetworkFlags & { cors: boolean; strict?: boolean }): Promise<void> {
  const audit = await auditProvider(domain, flags.cors, optionsFor([domain], flags));
  const ok = audit.valid && !(flags.strict && audit.warnings.length > 0);
  if (!ok) process.exitCode = EXIT.failed;
  if (flags.json) return stdout.line(toJson({ ok, ...audit }));
  for (const problem of problemsOf(audit)) printProblem(problem.url, problem);
  const mark = ok ? stdout.colors.green("✓") : stdout.colors.red("✗");
  stdout.line(
    `${mark} ${printable(audit.url)}: ${counted(audit.descriptors, "descriptor")} read, ${countProblems(audit)}`,
  );
  if (audit.trust && !audit.trust.reason) stdout.line(`Trust: ${describeTrust(audit.trust)}`);
}
