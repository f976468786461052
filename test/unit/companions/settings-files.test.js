// What connecting and disconnecting leave in the agents' own files, byte for byte.
import assert from "node:assert/strict";
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { connector as codex } from "../../../src/agents/codex/connect.ts";
import { connector as copilotCli } from "../../../src/agents/copilot-cli/connect.ts";
import { connect, disconnect, isConnected, refreshConnected } from "../../../src/engine/connect/installer.ts";
import { installationOf } from "../../../src/engine/connect/launcher.ts";
import { digest } from "../../../src/files/store.ts";
import { useScratch } from "../agents/helpers.js";

const TOML = ".codex/config.toml";
const HOOKS = ".codex/hooks.json";
const SERVERS = ".copilot/mcp-config.json";
const SCRIPT = ".cline/hooks/PostToolUse.bash";
const AGENT = { [TOML]: "codex", [HOOKS]: "codex", [SERVERS]: "copilot-cli", [SCRIPT]: "cline" };
const TOKEN = "ghp_0123456789abcdefghijklmnopqrstuvwxyz";
const MINE = { hooks: [{ type: "command", command: "mine" }] };

describe("an agent's settings", () => {
  const here = useScratch();
  const at = (name) => join(here.scratch.home, name);
  const read = (name) => readFileSync(at(name), "utf8");
  const write = (name, content) => {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content);
  };
  const edit = (name, change) => write(name, change(read(name)));
  const storedByUs = () =>
    here.scratch
      .find(".foldcheck", /\.json$/)
      .map((file) => readFileSync(file, "utf8"))
      .join();

  function build() {
    const dist = join(here.scratch.root, "build", "dist");
    here.scratch.write(join(dist, "..", "package.json"), { version: "0.2.0" });
    for (const file of ["hook.cjs", "hook.mjs", "mcp.mjs", "plugin-helper.mjs", "cline/plugin.mjs"]) {
      here.scratch.write(join(dist, "companions", file), "");
    }
    return dist;
  }
  const install = (name) => connect(AGENT[name], build());
  const uninstall = (name) => disconnect(AGENT[name]);

  async function afterEditing(name, before, change) {
    if (before !== undefined) write(name, before);
    await install(name);
    edit(name, change);
    await uninstall(name);
    return read(name);
  }

  for (const [name, before] of [
    [TOML, '\uFEFF# Mine\r\nmodel = "gpt-5.5" # fast\r\n\r\n[mcp_servers.docs]\r\ncommand = "docs"'],
    [TOML, 'notes = """\n[mcp_servers.foldcheck]\n"""\n\n\n[mcp_servers]\n'],
    [TOML, ""],
    [HOOKS, JSON.stringify({ hooks: { SessionStart: [MINE] } })],
    [HOOKS, '{\n\t"hooks": {\n\t\t"Stop": []\n\t}\n}'],
    [SERVERS, '\uFEFF{\r\n  "mcpServers": {\r\n    "a": {"command": "a"} // Mine\r\n    // "b": {}\r\n  }\r\n}\r\n'],
    [SERVERS, '{ "mcpServers": { "a": {}, }, }'],
    [SERVERS, '{"mcpServers":{}}'],
    [SERVERS, "{}"],
    [SERVERS, ""],
  ]) {
    it(`get one entry, and their bytes back: ${JSON.stringify(before)}`, async () => {
      write(name, before);
      await install(name);
      const installed = read(name);
      await install(name);
      assert.equal(read(name), installed);
      assert.equal(await isConnected(AGENT[name]), true);
      await uninstall(name);
      assert.equal(read(name), before);
    });
  }

  for (const name of [TOML, SERVERS, SCRIPT]) {
    it(`are left with no file that ${AGENT[name]} did not have`, async () => {
      await install(name);
      await uninstall(name);
      const files = readdirSync(here.scratch.home, { recursive: true, withFileTypes: true }).filter((each) =>
        each.isFile(),
      );
      assert.deepEqual(files, []);
    });
  }

  it("keep an indented table that follows ours", async () => {
    const later = '  [mcp_servers.mine]\n  command = "mine"\n';
    assert.equal(await afterEditing(TOML, 'model = "m"\n', (text) => text + later), `model = "m"\n${later}`);
  });

  it("lose the keys that were added to our server, which go to no other, and keep the comments there", async () => {
    const before = '[mcp_servers.docs]\ncommand = "docs"\n';
    const added = '\n# Too slow\nenabled = false # for "now"\n\n[mcp_servers.foldcheck.tools.read]\nmode = "#1"\n';
    assert.equal(await afterEditing(TOML, before, (text) => text + added), `${before}\n# Too slow\n# for "now"\n`);
  });

  it("keep the person's lines in our hook script", async () => {
    assert.equal(await afterEditing(SCRIPT, undefined, (text) => `${text}echo mine\n`), "#!/bin/sh\necho mine\n");
  });

  it("keep a block of the person's valid where our line was all that it held", async () => {
    const wrap = (text) => `${text.replace("\n", "\nif true; then\n")}fi\necho mine\n`;
    assert.equal(await afterEditing(SCRIPT, undefined, wrap), "#!/bin/sh\nif true; then\n:\nfi\necho mine\n");
  });

  it("keep a hook whose command the person has extended, and the message says so", async () => {
    await install(HOOKS);
    edit(HOOKS, (text) => text.replace("|| true", "|| true && mine"));
    const before = read(HOOKS);
    assert.match(await uninstall(HOOKS), /is disconnected.*hooks\.json still names/);
    assert.equal(read(HOOKS), before);
  });

  it("keep a hook script in which our line has become part of the person's", async () => {
    await install(SCRIPT);
    edit(SCRIPT, (text) => text.replace("\n", "\nmine && "));
    const before = read(SCRIPT);
    await assert.rejects(uninstall(SCRIPT), /line in .* has been changed/);
    assert.equal(read(SCRIPT), before);
  });

  it("keep the person's hook in our group, and in our own file of hooks", async () => {
    const addHook = (text) => text.replace(/"hooks": \[/, `$&${JSON.stringify(MINE.hooks[0])},`);
    assert.deepEqual(JSON.parse(await afterEditing(HOOKS, undefined, addHook)), { hooks: { SessionStart: [MINE] } });
    const file = ".copilot/hooks/foldcheck.json";
    await install(SERVERS);
    edit(file, (text) => text.replace('"hooks": {', '$& "agentStop": [{ "bash": "mine" }],'));
    await uninstall(SERVERS);
    assert.deepEqual(JSON.parse(read(file)), { version: 1, hooks: { agentStop: [{ bash: "mine" }] } });
  });

  it("stay valid JSON with every comment, wherever those stand around ours", async () => {
    const comment = (text) =>
      text
        .replace('"foldcheck": {', "// Before\n/* Also */ $& // Inside")
        .replace(/\}(?=\s*\}\s*\}\s*$)/, '} /* After */, "z": {}');
    const text = await afterEditing(SERVERS, '{\n  "mcpServers": {\n    "a": {} // First\n  }\n}', comment);
    const errors = [];
    assert.deepEqual([parseJson(text, errors), errors], [{ mcpServers: { a: {}, z: {} } }, []]);
    assert.deepEqual(text.match(/First|Before|Also|Inside|After/g), ["First", "Before", "Also", "Inside", "After"]);
  });

  for (const [what, name, content, message] of [
    ["bytes that are not UTF-8", TOML, Buffer.from("# caf\xe9\n", "latin1"), /not UTF-8/],
    ["UTF-16", SERVERS, Buffer.from("{}", "utf16le"), /not UTF-8/],
    ["damaged JSON", HOOKS, "{", /not valid JSON/],
    ["damaged TOML", TOML, "[mcp", /not valid TOML/],
    ["a server of the person's with our name", TOML, '[mcp_servers.foldcheck]\ncommand = "x"\n', /of your own named/],
    ["servers in an inline table", TOML, 'mcp_servers = { a = { command = "a" } }\n', /without changing/],
    ["a key that is there twice", SERVERS, '{"mcpServers": {}, "mcpServers": {"a": {}}}', /without changing/],
    ["a list in place of the servers", SERVERS, '{"mcpServers": []}', /without changing/],
    ["the person's own hook script", SCRIPT, "#!/bin/sh\nmine\n", /not Foldcheck's file/],
  ]) {
    it(`are left alone, and nothing is installed, with ${what}`, async () => {
      write(name, content);
      await assert.rejects(install(name), message);
      await uninstall(name);
      assert.deepEqual(readFileSync(at(name)), Buffer.from(content));
      assert.deepEqual(here.scratch.find(".", /\.(json|toml|bash|js)$/), [at(name)]);
    });
  }

  it("are left alone if read-only", async () => {
    write(TOML, "# Mine\n");
    chmodSync(at(TOML), 0o444);
    await assert.rejects(install(TOML), /read-only/);
    assert.equal(read(TOML), "# Mine\n");
  });

  it("keep a link: a dangling one is refused, and another is followed", async () => {
    mkdirSync(at(".codex"));
    symlinkSync(at("dotfiles.toml"), at(TOML));
    await assert.rejects(install(TOML), /link to a file that does not exist/);
    write("dotfiles.toml", "# Mine\n");
    await install(TOML);
    assert.match(read("dotfiles.toml"), /foldcheck/);
    await uninstall(TOML);
    assert.deepEqual([lstatSync(at(TOML)).isSymbolicLink(), read("dotfiles.toml")], [true, "# Mine\n"]);
  });

  it("are not copied, with their tokens, into Foldcheck's home", async () => {
    write(TOML, `[mcp_servers.hub.env]\nTOKEN = "${TOKEN}"\n`);
    await install(TOML);
    assert.ok(!storedByUs().includes(TOKEN));
  });

  describe("that an earlier release connected", () => {
    const BEFORE = `[mcp_servers.hub.env]\nTOKEN = "${TOKEN}"\n`;
    beforeEach(() => {
      const { folder, server, hookCommand } = installationOf("codex");
      write(TOML, `${BEFORE}\n[mcp_servers.foldcheck]\ncommand = "/bin/sh"\nargs = ${JSON.stringify(server.args)}\n`);
      const group = { hooks: [{ type: "command", command: hookCommand, timeout: 60 }] };
      write(HOOKS, JSON.stringify({ hooks: { SessionStart: [group] } }, null, 2));
      for (const [name, before] of [
        [TOML, BEFORE],
        [HOOKS, null],
      ]) {
        here.scratch.write(join(folder, "changes", `${digest(at(name))}.json`), { before, after: digest(read(name)) });
      }
    });

    it("are given back", async () => {
      assert.match(await disconnect("codex"), /is disconnected/);
      assert.deepEqual([read(TOML), existsSync(at(HOOKS))], [BEFORE, false]);
    });

    it("keep their trusted hook and its smaller limit through an update, which deletes our copy of them", async () => {
      const hooks = read(HOOKS);
      await refreshConnected(build());
      await connect("codex", build());
      assert.deepEqual([read(HOOKS), await codex.hooks.limit()], [hooks, 9800]);
      assert.ok(!storedByUs().includes(TOKEN));
    });
  });

  describe("after connecting, an edit by the person, and disconnecting", () => {
    const pieces = (...makers) => fc.array(fc.constantFrom(...makers), { maxLength: 4 });
    const render = (makers, prefix) => makers.map((make, index) => make(`${prefix}${index}`));
    const comments = (text) => text.match(/note-\w+/g) ?? [];
    const check = (...given) => fc.assert(fc.asyncProperty(...given), { seed: 24, numRuns: 40 });

    async function roundTrip(name, registration, before, change) {
      rmSync(at(name), { force: true });
      write(name, before);
      await registration.add();
      assert.equal(await registration.isPresent(), true);
      edit(name, change);
      assert.equal(await registration.remove(), true);
      return read(name);
    }

    it("TOML is the person's text with their edit", () => {
      const tables = pieces(
        (id) => `[mcp_servers.${id}]\ncommand = "x" # note-${id}\n`,
        (id) => `  [ mcp_servers . "${id}" ]\n  args = [\n    ["[a]"], # note-${id}\n  ]\n`,
        (id) => `[${id}]\ntext = '''\n[mcp_servers.foldcheck]\n'''\n`,
        (id) => `[[${id}]]\nwhen = 2026-01-01\nbig = 9007199254740993\n`,
        (id) => `# note-${id}\n`,
        () => "\n",
      );
      return check(tables, tables, tables, fc.constantFrom("\n", "\r\n"), async (own, above, below, lineEnd) => {
        const [before, start, end] = [own, above, below].map((each, index) =>
          render(each, "abc"[index]).join("").replaceAll("\n", lineEnd),
        );
        const [registration] = codex.registrations(installationOf("codex"));
        const text = await roundTrip(TOML, registration, before, (installed) => start + installed + end);
        assert.deepEqual(
          parseToml(text, { integersAsBigInt: true }),
          parseToml(start + before + end, { integersAsBigInt: true }),
        );
        assert.equal(text.replace(/[\r\n]+/g, "\n").trim(), (start + before + end).replace(/[\r\n]+/g, "\n").trim());
        if (!start && !end) assert.equal(text, before);
      });
    });

    it("JSON has the person's values and comments, and no comma too many", () => {
      const members = pieces(
        (id) => `"${id}": {"args": ["}", "//"]}`,
        (id) => `\n    // note-${id}\n    "${id}": {}`,
        (id) => `"${id}": {} // note-${id}\n`,
        (id) => `/* note-${id}, */ "${id}": {\r\n\t"env": {}\r\n}`,
      );
      return check(members, members, members, async (own, above, below) => {
        const [mine, first, last] = [own, above, below].map((each, index) => render(each, "abc"[index]));
        const file = (list) => `{"mcpServers": {${list.join(",")}}, "end": 1}`;
        const change = (installed) =>
          installed
            .replace('"mcpServers": {', (opening) => opening + first.map((member) => `${member},`).join(""))
            .replace('}, "end"', (closing) => last.map((member) => `,${member}`).join("") + closing);
        const [registration] = copilotCli.registrations(installationOf("copilot-cli"));
        const text = await roundTrip(SERVERS, registration, file(mine), change);
        const expected = file([...first, ...mine, ...last]);
        const errors = [];
        assert.deepEqual(
          [parseJson(text, errors), errors, comments(text)],
          [parseJson(expected), [], comments(expected)],
        );
        if (!first.length && !last.length) assert.equal(text, expected);
      });
    });
  });
});
