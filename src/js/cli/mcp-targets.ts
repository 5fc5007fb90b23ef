// Reads the targets of `skill-sharing mcp` in the background, so that one that stalls holds up no other.
import { setTimeout as sleep } from "node:timers/promises";
import { type ClientOptions, type Discovery, SkillError, discover } from "../load-inline.js";
import { printError } from "./failure.js";
import { type CallFlags, optionsFor, originsFor, targetOf } from "./network.js";
import { printRejected } from "./problems.js";
import { credentialsFor, warnOfSharedSecrets } from "./secrets.js";
import { stderr } from "./terminal.js";

/** Some hosts list the tools only once, so the first list waits this long for slow targets. Hosts give up at 10 s. */
const READY_MS = 5000;

export interface Target {
  address: ReturnType<typeof targetOf>;
  options: ClientOptions;
}

export interface Reading {
  /** Resolves when every target has been read or has failed, to whether any was read. */
  complete: Promise<boolean>;
  /** Resolves when the reading is complete, or the host should be answered with what there is. */
  ready: Promise<unknown>;
}

/** `signal` ends every request that has no signal of its own. */
export function targetsOf(typed: string[], flags: CallFlags, signal: AbortSignal): Target[] {
  const shared = optionsFor(typed, flags);
  warnOfSharedSecrets(originsFor(typed, {}));
  return [...new Set(typed)].map((target) => {
    // A target's own secret is kept from the other targets' skills, even if they name its origin as their endpoint.
    const credentials = credentialsFor(originsFor([target], flags), originsFor(typed, flags));
    return { address: targetOf(target, flags), options: { ...shared, credentials, signal } };
  });
}

export function readTargets(
  targets: Target[],
  onRead: (discovery: Discovery, options: ClientOptions, index: number) => unknown,
): Reading {
  const reads = targets.map(async ({ address, options }, index) => {
    let discovery: Discovery;
    try {
      discovery = await discover(address, options);
    } catch (error) {
      if (!(error instanceof SkillError)) throw error;
      printError(error);
      return false;
    }
    printRejected(stderr, discovery);
    await onRead(discovery, options, index);
    return true;
  });
  return {
    complete: Promise.all(reads).then((wereRead) => wereRead.includes(true)),
    ready: Promise.race([Promise.allSettled(reads), sleep(READY_MS, undefined, { ref: false })]),
  };
}
