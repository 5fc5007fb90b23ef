// `init --provider`, as a newcomer follows it.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/commands.js";
import { compile, consumer, run, start } from "../harness/command.js";

const filesIn = (folder) => readdirSync(folder, { recursive: true }).toSorted();

test("the printed steps give a provider that answers, and whose types check", async (t) => {
  // It is outside the project that has the command, so it can use nothing of that project's.
  const cwd = mkdtempSync(path.join(tmpdir(), "skill-sharing-init-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  const { stdout } = await run(["init", "--provider", "Ann's skills"], { cwd });
  const [cd, install, serve, call] = stdout.match(/(?<=^ {2}).*/gm);
  const project = path.join(cwd, "Ann's skills");
  // With Zod in its place already, npm needs no registry.
  cpSync(path.join(root, "node_modules/zod"), path.join(project, "node_modules/zod"), { recursive: true });
  const env = { npm_config_offline: "true", npm_config_audit: "false", npm_config_update_notifier: "false" };
  const shell = (line) => start(["-c", `${cd} && ${line}`], { command: "sh", cwd, env });

  const installed = await shell(install).ended;
  assert.equal(installed.code, 0, installed.stderr);
  for (const folder of ["dist", "docs", "schema"]) {
    const [copy, original] = [project, consumer.folder].map((at) =>
      path.join(at, "node_modules/skill-sharing", folder),
    );
    assert.deepEqual(filesIn(copy), filesIn(original));
  }
  // npm does not pass a signal on through its shell, so the server says which process it is.
  writeFileSync(path.join(cwd, "pid.cjs"), "console.error(`pid ${process.pid}`);");
  const server = shell(`${serve} --node-options=--require=../pid.cjs -- --port 0`);
  const [, pid] = await server.says("stderr", /pid (\d+)/);
  t.after(() => process.kill(Number(pid)));
  const [address] = await server.says("stdout", /127\.0\.0\.1:\d+/);
  const called = await shell(call.replace("127.0.0.1:8787", address)).ended;
  assert.deepEqual(called.json(), { greeting: "Hello, Ann!" });
  assert.equal((await run(["check", address, "--strict"])).code, 0);

  assert.equal(await compile("--project", project), "");
  const provider = path.join(project, "provider.js");
  writeFileSync(provider, readFileSync(provider, "utf8").replace("${name}", "${name.toFixed()}"));
  assert.match(await compile("--project", project), /'toFixed' does not exist on type 'string'/);
});

test("nothing is overwritten, and a refusal leaves no file behind", async () => {
  const taken = (folder, name) => (mkdirSync(consumer.file(folder)), consumer.write(`${folder}/${name}`, "Mine"));
  taken("taken", "tsconfig.json");
  const { code, stderr } = await run(["init", "--provider", "taken"]);
  assert.deepEqual([code, filesIn(consumer.file("taken"))], [2, ["tsconfig.json"]]);
  assert.match(stderr, /tsconfig\.json: file already exists/);

  taken("repository", ".gitignore");
  const { files } = (await run(["init", "--provider", "repository", "--json"])).json();
  assert.deepEqual(filesIn(consumer.file("repository")), [".gitignore", ...files].toSorted());
  for (const file of ["taken/tsconfig.json", "repository/.gitignore"]) {
    assert.equal(readFileSync(consumer.file(file), "utf8"), "Mine");
  }
});
