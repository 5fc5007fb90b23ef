#!/usr/bin/env node
// The `skill-sharing` command: its subcommands, their flags and their help.
// Each subcommand is imported only when it runs, so that none waits for the libraries or the wasm of another.
import { createRequire } from "node:module";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { capabilityTypes } from "../wasm/core.js";
import { EXIT, fail } from "./failure.js";
import { printWarning } from "./problems.js";
import { printableBlock } from "./terminal.js";

const { version } = createRequire(import.meta.url)("../../../package.json");

const SECRETS = `
Secrets come from SKILL_SHARING_API_KEY and SKILL_SHARING_TOKEN. They go only to the
origin that you type, and to any that a call or check adds with --origin. To give a host
its own secret, add its name to the variable's, as in SKILL_SHARING_API_KEY_EXAMPLE_COM.`;

const UPSTREAM_SECRETS = `
An imported service gets its secrets from SKILL_SHARING_SECRET_{SCHEME}, such as
SKILL_SHARING_SECRET_BEARERAUTH for the security scheme bearerAuth.`;

const SERVE_KEY = `
With --openapi or --mcp, callers need a key: SKILL_SHARING_SERVE_KEY, or else a random
one that is printed.`;

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

function matching(pattern: RegExp, expected: string) {
  return (text: string) => {
    if (!pattern.test(text)) throw new InvalidArgumentError(`It must be ${expected}.`);
    return text;
  };
}

function numberWhere(holds: (number: number) => boolean, expected: string) {
  return (text: string) => {
    if (!text.trim() || !holds(Number(text))) throw new InvalidArgumentError(`It must be ${expected}.`);
    return Number(text);
  };
}

const program = new Command("skill-sharing")
  .description("Validate, discover, invoke and serve skills of the Skill Sharing Protocol.")
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: (text, write) => write(printableBlock(text)) })
  .showHelpAfterError("Add --help for the options and examples.")
  .addHelpText(
    "after",
    `${SECRETS}

Exit codes: 0 for success; 1 for an invalid document, or a failed call or check;
2 for a wrong command line or an unreadable file; 130 after Ctrl-C.`,
  );

function subcommand(usage: string, description: string, examples: string[]): Command {
  const lines = examples.map((example) => `  skill-sharing ${example}`);
  return program
    .command(usage)
    .description(description)
    .addHelpText("after", ["\nExamples:", ...lines].join("\n"));
}

const jsonOption = () => new Option("--json", "print the result, or the error, as JSON");
const strictOption = () => new Option("--strict", "fail on warnings too");
const registryOption = () => new Option("--registry", "the target is a registry");

const allowHttpOption = () => new Option("--allow-http", "allow plain http to hosts other than loopback");

const allowLocalOption = () => new Option("--allow-local", "let a public server's documents name local addresses");

const timeoutOption = (meaning: string) =>
  new Option("--timeout <seconds>", meaning).argParser(
    numberWhere((seconds) => seconds > 0, "a number of seconds above 0"),
  );

const outputOption = () =>
  new Option("-o, --output <file>", "save the output in this file, exactly as it is")
    .argParser(matching(/./, "a file's name"))
    .conflicts(["json", "wait"]);

const originOption = () =>
  new Option("--origin <origin>", "also send secrets to this origin (repeatable)").argParser(repeated);

function withNetworkOptions(command: Command, timeout = "how long to wait", origin = originOption()): Command {
  return command
    .addOption(origin)
    .addOption(timeoutOption(timeout))
    .addOption(allowHttpOption())
    .addOption(allowLocalOption())
    .addHelpText("after", SECRETS);
}

/** For a subcommand that reads only what was typed. `--origin` is still accepted, so that scripts may pass it. */
function withReadingOptions(command: Command): Command {
  return withNetworkOptions(command, undefined, originOption().hideHelp()).hook("preAction", () => {
    if (!command.opts().origin) return;
    printWarning(`--origin has no effect on ${command.name()}, which sends secrets only to the address that you type.`);
  });
}

function withCallOptions(command: Command): Command {
  return withNetworkOptions(command, "how long to wait for a call (default: the skill's own timeout)")
    .addOption(registryOption())
    .option("--caller <id>", "who claims to be calling, such as ifay_alice")
    .option("--signed", "refuse skills of edition 1.0.0, which have no proof")
    .option("--allow-unverified", "call a skill of edition 1.0 whose proof is missing or has expired");
}

function withImportOptions(command: Command): Command {
  return command
    .option("--openapi <file-or-url>", "make a skill of each operation of an OpenAPI document")
    .option("--base-url <url>", "call the service here, whatever servers the document names")
    .option(
      "--include <pattern>",
      "keep only what has this name, tag, path or 'METHOD path'; * is any text (repeatable)",
      repeated,
    )
    .option("--id-prefix <prefix>", "what the skills' ids start with, such as com.example")
    .addHelpText("after", UPSTREAM_SECRETS);
}

/** A flag that would do nothing is refused, since someone may be relying on it to limit what is served. */
function refuseFlags(command: Command, names: string[], needed: string): void {
  const given = command.options.find(
    (option) => names.includes(option.attributeName()) && option.attributeName() in command.opts(),
  );
  if (given) command.error(`error: ${given.long} needs ${needed}`);
}

withReadingOptions(
  subcommand("validate <file...>", "Check descriptors or indexes, from files, patterns, URLs or - for stdin", [
    "validate skill.json",
    'validate --strict --format github "skills/**/*.json"',
    "validate https://example.com/.well-known/skill-sharing",
  ])
    .addOption(
      new Option("--format <format>", "github gives workflow annotations")
        .choices(["text", "github"])
        .default("text")
        .conflicts("json"),
    )
    .addOption(strictOption())
    .addOption(jsonOption()),
).action(async (files, flags) => (await import("./validate.js")).validate(files, flags));

withReadingOptions(
  subcommand("discover <target>", "List the skills of a domain, a document's URL or a registry", [
    "discover example.com --type api",
    'discover example.com --search "refund an invoice" --limit 3',
    "discover --registry https://registry.example --json",
  ])
    .option("--search <words>", "list the skills that best match a sentence, best first")
    .option(
      "--limit <count>",
      "the most skills that --search lists (default: 10)",
      numberWhere((count) => Number.isInteger(count) && count >= 1, "a whole number, at least 1"),
    )
    .addOption(new Option("--type <type>", "list only skills of this type").choices(capabilityTypes()))
    .addOption(registryOption())
    .addOption(jsonOption()),
).action(async (target, flags, command: Command) => {
  if (flags.search === undefined) refuseFlags(command, ["limit"], "--search");
  return (await import("./discover.js")).list(target, flags);
});

withCallOptions(
  subcommand("invoke <target> [skill-id]", "Call a skill of a domain, or of a descriptor's URL or file", [
    "invoke example.com com.example.shout-v1 --input text=Hello --input times=2",
    "invoke https://example.com/skill.json --inputs inputs.json",
    "invoke example.com com.example.review-v1 --input text=Hello --no-wait > job.json",
  ])
    .option("-i, --input <name=value>", "an input: text if its type is string, and else JSON (repeatable)", repeated)
    .option("--inputs <file>", "a JSON object of inputs, or - for stdin")
    .option("--no-wait", "print an execution that wait resumes, as Ctrl-C does")
    .option(
      "--idempotency-key <key>",
      "lets the call be repeated, if its provider honours the key",
      matching(/^[!-~][ -~]*$/, "printable ASCII"),
    )
    .addOption(outputOption())
    .addOption(jsonOption()),
).action(async (target, id, flags) => (await import("./invoke.js")).invoke(target, id, flags));

withNetworkOptions(
  subcommand("wait <file>", "Resume an execution that invoke printed, from a file or - for stdin", [
    "wait job.json --timeout 600",
  ])
    .addOption(outputOption())
    .addOption(jsonOption()),
).action(async (file, flags) => (await import("./invoke.js")).wait(file, flags));

withNetworkOptions(
  subcommand("cancel <file>", "Cancel an execution that invoke printed, from a file or - for stdin", [
    "cancel job.json",
  ]).addOption(jsonOption()),
).action(async (file, flags) => (await import("./invoke.js")).cancel(file, flags));

withNetworkOptions(
  subcommand("check <domain>", "Audit a live provider, without running any skill", [
    "check example.com",
    "check localhost:8787 --strict",
  ])
    .option("--no-cors", "do not require that browsers can read its documents")
    .addOption(strictOption())
    .addOption(jsonOption()),
  "how long to wait for each request (default: 10)",
).action(async (domain, flags) => (await import("./check.js")).check(domain, flags));

withReadingOptions(
  subcommand("types <target>", "Print a Skills type for connect, from a domain, or a document's URL or file", [
    "types example.com > skills.ts",
  ]),
).action(async (target, flags) => (await import("./types.js")).types(target, flags));

subcommand("init", "Write a starter descriptor or provider, and never overwrite a file", [
  "init",
  "init translate.json",
  "init --provider my-skills",
])
  .argument("[file]", "where to write the descriptor, or - for stdout", "skill.json")
  .option("--provider <folder>", "write a project that serves a typed skill instead", matching(/./, "a folder's name"))
  .addOption(jsonOption())
  .action(async (file, flags, command: Command) => {
    if (flags.provider === undefined) return (await import("./init.js")).init(file, flags);
    if (command.args.length > 0) command.error("error: name either a descriptor's file or --provider, and not both");
    return (await import("./init-provider.js")).initProvider(flags.provider, flags);
  });

withImportOptions(
  subcommand("serve [module]", "Serve a module's default provider, an OpenAPI service or an MCP server on loopback", [
    "serve provider.js --port 3000",
    "serve --openapi ./api.yaml --include 'GET *'",
    'serve --mcp "node ./server.js"',
  ]),
)
  .addOption(
    new Option("--mcp <command-or-url>", "make a skill of each tool of an MCP server").conflicts([
      "openapi",
      "baseUrl",
    ]),
  )
  .addOption(timeoutOption("how long an imported skill may run (default: 30, or 600 with --mcp)"))
  .addOption(allowHttpOption())
  .addOption(allowLocalOption())
  .option(
    "-p, --port <port>",
    "0 for any that is free (default: 8787 if it is free)",
    numberWhere((port) => Number.isInteger(port) && port >= 0 && port < 2 ** 16, "from 0 to 65535"),
  )
  .addOption(jsonOption())
  .addHelpText("after", SERVE_KEY)
  .action(async (file, flags, command: Command) => {
    if ((file === undefined) === ((flags.openapi ?? flags.mcp) === undefined)) {
      const hint = flags.mcp ? '. Put a command of several words in quotes, as in --mcp "node server.js".' : "";
      command.error(`error: name one thing to serve: a module, --openapi or --mcp${hint}`);
    }
    if (file !== undefined)
      refuseFlags(
        command,
        ["baseUrl", "include", "idPrefix", "timeout", "allowHttp", "allowLocal"],
        "--openapi or --mcp",
      );
    return (await import("./serve.js")).serve(file, flags, version);
  });

withCallOptions(
  withImportOptions(
    subcommand("mcp [target...]", "Serve the targets' skills as tools to an MCP host, over stdio", [
      "mcp example.com",
      "mcp a.example b.example --signed",
      "mcp --openapi ./api.yaml --search --wait 20",
    ])
      .option("--search", "serve search_skills and call_skill, instead of a tool for each skill")
      .option(
        "--wait <seconds>",
        "answer a slower call with a handle, and serve check_execution",
        numberWhere((seconds) => Number.isFinite(seconds) && seconds >= 0, "a number of seconds, at least 0"),
      ),
  ),
).action(async (targets, flags, command: Command) => {
  if (flags.openapi === "-")
    command.error("error: standard input is the MCP host's, so --openapi needs a file or a URL");
  if (flags.openapi === undefined) {
    if (targets.length === 0) command.error("error: name a target, or a document with --openapi");
    refuseFlags(command, ["baseUrl", "include", "idPrefix"], "--openapi");
  }
  return (await import("./mcp.js")).mcp(targets, flags, version);
});

let isJson = false;
program.hook("preAction", (_program, command) => void (isJson = Boolean(command.opts().json)));
await program.parseAsync().catch((error) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
  else fail(error, isJson);
});
