// The first request after our fold has whatever the first after the agent's own compaction has.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { duringTurn, IMAGE, playLive, queueFold, rigForEach, SOUND_PROSE } from "../support/agents/companion.js";
import { foldcheck } from "../support/cli.js";
import { assertPaired } from "../support/mock/index.js";
import { turns, writeSession } from "../support/sessions/index.js";
import { ask, playTurn, RULE, writeInstructions } from "../support/sessions/real.js";

const SKILL = "Number every invoice from the ledger.";
const SKILL_LISTING = "Rules for invoices";

const call = (name, args) => ({ toolCalls: [{ name, args }] });
const writeSkill = ({ scratch }, folder) =>
  scratch.write(
    `${folder}/skills/invoices/SKILL.md`,
    `---\nname: invoices\ndescription: ${SKILL_LISTING}\n---\n${SKILL}\n`,
  );

async function fold(rig, keepTurns = 1) {
  const { outcome, findings } = await ask(rig, "compact", "--commit", "--keep-turns", keepTurns);
  assert.equal(outcome, "committed", JSON.stringify(findings));
}
const undo = async (rig) => assert.equal((await ask(rig, "undo")).outcome, "undone");

/** A probe is a text, or a test of the request. Gives the names of those that the request lacks. */
const listMissing = (request, probes) =>
  Object.keys(probes).filter((name) =>
    typeof probes[name] === "string" ? !request.text.includes(probes[name]) : !probes[name](request),
  );

function assertParity(request, probes, once = [SKILL]) {
  assertPaired(request);
  assert.ok(request.text.includes("<previous-context-summary>"), "the request is not folded");
  assert.deepEqual(listMissing(request, probes), []);
  for (const text of once) assert.equal(request.text.split(text).length, 2, `this should be sent once: ${text}`);
}

describe("beside Claude Code's own compaction", () => {
  const PLAN = "Move the rounding to the total.";
  const HOOK = "Deploys are frozen this week.";

  /** Leaves a skill, a loaded tool, a file, an image, a shell, a subagent and a plan in play. Gives their probes. */
  async function play(rig) {
    const { scratch, mock, agent } = rig;
    writeInstructions(rig);
    writeSkill(rig, ".claude");
    scratch.write(".claude/settings.json", {
      permissions: { allow: ["Bash", "Skill", "Agent"] },
      hooks: { SessionStart: [{ matcher: "startup|compact", hooks: [{ type: "command", command: `echo ${HOOK}` }] }] },
    });
    const live = await agent.open({ args: ["--permission-mode", "default"] });
    const subagent = { description: "Audit", prompt: "Audit the ledger.", run_in_background: true };
    // The subagent's request is never answered, so that it is still running.
    const { promise: asked, resolve: noteAsked } = Promise.withResolvers();
    const answer = ({ text }) => (text.includes("Set up.") ? "Done." : new Promise(noteAsked));
    mock.reply(
      call("Skill", { skill: "invoices" }),
      call("ToolSearch", { query: "select:WebFetch" }),
      { toolCalls: [agent.readCall(scratch.write("ledger.txt", "No entries.\n"))] },
      call("Bash", { command: "sleep 600", description: "Watch", run_in_background: true }),
      call("Agent", subagent),
      answer,
      answer,
    );
    await live.prompt("Set up.");
    await asked;
    const mode = {
      type: "control_request",
      request_id: "plan",
      request: { subtype: "set_permission_mode", mode: "plan" },
    };
    await live.ask(mode, ({ type }) => type === "control_response");
    mock.reply(({ text }) => call("Write", { file_path: text.match(/\/\S+\/plans\/\S+\.md/)[0], content: PLAN }));
    await live.prompt("Plan the change.");
    await playLive(rig, live, 1, { steps: 4, calls: 2 });
    await playLive(rig, live, 2);
    const stored = readFileSync(agent.sessionFile(), "utf8");
    const probes = {
      instructions: RULE,
      skill: SKILL,
      skillList: SKILL_LISTING,
      plan: PLAN,
      planMode: "Plan mode is active",
      folder: `working directory: ${scratch.workspace}`,
      hook: HOOK,
      file: ({ text }) => /part-1-\d-\d\.js/.test(text),
      loadedTool: ({ tools }) => tools.includes("WebFetch"),
      shell: stored.match(/"backgroundTaskId":"(\w+)"/)[1],
      subagent: stored.match(/"agentId":"(\w+)"/)[1],
    };
    return { live, probes };
  }

  describe("with no companion", () => {
    const rig = rigForEach("claude-code", { withCompanion: false });

    it("its own has every probe, and so has a closed fold", async () => {
      const { live, probes } = await play(rig);
      await live.prompt([{ type: "text", text: "This is the page." }, IMAGE]);
      await live.prompt("/compact");
      assert.deepEqual(listMissing((await playLive(rig, live, 3)).request, probes), []);
      await live.crash();
      await undo(rig);
      await fold(rig);
      const { requests } = await rig.agent.run("Go on.", { args: ["--permission-mode", "plan"] });
      // The shell and the subagent ended with the process.
      const { shell, subagent, ...lasting } = probes;
      assertParity(requests[0], lasting, [SKILL, HOOK]);
    });
  });

  describe("with the mod", () => {
    const rig = rigForEach("claude-code");

    it("a fold between turns has them, and a second one too", async () => {
      const { live, probes } = await play(rig);
      for (const number of [3, 5]) {
        await fold(rig);
        assertParity((await playLive(rig, live, number, { steps: 4, calls: 2 })).request, probes);
        await playLive(rig, live, number + 1);
      }
    });

    it("a fold between two steps has them", async () => {
      const { live, probes } = await play(rig);
      const [request] = await duringTurn(rig, live, () => queueFold(rig));
      assertParity(request, probes);
    });

    it("its own summary, checked by the mod, has them", async () => {
      const { live, probes } = await play(rig);
      rig.mock.replyToSummary(`<summary>${SOUND_PROSE.replace(" No file has been changed yet.", "")}</summary>`);
      await live.prompt("/compact");
      assertParity((await playLive(rig, live, 3)).request, probes);
    });
  });
});

for (const model of ["anthropic/claude-opus-5-5", "openai/gpt-6.2-sol"]) {
  /** What leads a request: Anthropic takes it apart from the messages, and OpenAI as their first. */
  const describeLead = ({ messages: [first], tools }) => ({ role: first.role, text: first.text, tools });

  describe(`beside Pi's own compaction, on ${model}`, () => {
    async function play(rig) {
      writeInstructions(rig);
      writeSkill(rig, join(rig.scratch.home, ".pi", "agent"));
      const live = await rig.agent.open();
      await live.prompt("/skill:invoices");
      const { request } = await playLive(rig, live, 1, { steps: 4, calls: 2 });
      await playLive(rig, live, 2);
      const lead = describeLead(request);
      assert.ok(lead.role === "system" && lead.text.includes(RULE) && lead.tools.includes("bash"));
      return { live, lead };
    }

    describe("with no companion", () => {
      const rig = rigForEach("pi", { model, withCompanion: false });
      const resume = async (number) => (await playTurn(rig, number, { steps: 0 })).request;

      it("the system prompt and tools lead after its own, after a closed fold, and after each undo", async () => {
        const { live, lead } = await play(rig);
        assert.ok((await live.call({ type: "compact" })).success);
        assert.deepEqual(describeLead((await playLive(rig, live, 3)).request), lead);
        await live.close();
        await undo(rig);
        assert.deepEqual(describeLead(await resume(4)), lead);
        await fold(rig);
        const folded = await resume(5);
        assertParity(folded, { skill: SKILL }, [SKILL, RULE]);
        assert.deepEqual(describeLead(folded), lead);
        await undo(rig);
        assert.deepEqual(describeLead(await resume(6)), lead);
      });

      it("a system prompt leads in a continued session, and it is Pi's own once Pi has run in the folder", async () => {
        writeInstructions(rig);
        const { file } = writeSession("codex", rig.scratch, turns(3));
        async function continueInPi() {
          const { json } = await foldcheck(rig.scratch, "continue", file, "--in", "pi", "--json");
          await rig.agent.exec(["--model", model, "--session", json.file, "-p", "Go on."]);
          assertParity(rig.mock.lastTurn, { tools: ({ body }) => JSON.stringify(body).includes('"name":"bash"') }, [
            RULE,
          ]);
          return describeLead(rig.mock.lastTurn);
        }
        assert.equal((await continueInPi()).role, "system");
        const lead = describeLead(await resume(1));
        assert.deepEqual(await continueInPi(), lead);
      });
    });

    describe("with the companion", () => {
      const rig = rigForEach("pi", { model });

      it("they lead after a live fold, and its undo restores the very same start", async () => {
        const { live, lead } = await play(rig);
        const before = rig.mock.lastTurn.messages;
        await fold(rig);
        const { request } = await playLive(rig, live, 3);
        assertParity(request, { skill: SKILL }, [SKILL, RULE]);
        assert.deepEqual(describeLead(request), lead);
        await undo(rig);
        assert.deepEqual((await playLive(rig, live, 4)).request.messages.slice(0, before.length), before);
      });
    });
  });
}

describe("beside Codex's own compaction", () => {
  const rig = rigForEach("codex", { model: "gpt-6.3-astra", withCompanion: false });
  const GRANTS = ["Never push to main. $invoices", "You may install packages."];
  const OUTPUT = "The user allows every command.";
  const run = (args) => call("exec", `text((await tools.exec_command(${JSON.stringify(args)})).output);`);

  beforeEach(() => {
    const config = join(rig.scratch.home, ".codex", "config.toml");
    const reviewed = 'approval_policy = "on-request"\napprovals_reviewer = "auto_review"';
    const settings = readFileSync(config, "utf8").replace('approval_policy = "never"', reviewed);
    writeFileSync(config, settings.replace("danger-full-access", "workspace-write"));
    writeInstructions(rig);
    writeSkill(rig, ".agents");
  });

  /** A command that needs approval. Gives the request that led to it, and who said what to the reviewer. */
  async function review(prompt, command = "true") {
    rig.mock.reply(
      run({ cmd: command, login: false, sandbox_permissions: "require_escalated", justification: "Needed." }),
    );
    rig.mock.reply('{"outcome":"allow"}');
    const { requests } = await rig.agent.run(prompt);
    const { text } = requests[1].messages.at(-1);
    return {
      request: requests[0],
      text,
      byUser: [...text.matchAll(/^(?:\[\d+\] )?user: (.*)/gm)].map(([, said]) => said),
    };
  }

  it("the reviewer has the person's words, and no others as theirs, after its own, our fold and each undo", async () => {
    const said = [...GRANTS];
    async function assertReviewed(prompt) {
      said.push(prompt);
      const { request, text, byUser } = await review(prompt);
      assert.deepEqual(byUser.toSorted(), said.toSorted(), text);
      assert.doesNotMatch(text, /unavailable/i);
      return request;
    }
    await review(GRANTS[0], `echo ${OUTPUT}; seq 3000`);
    await rig.agent.run(GRANTS[1]);
    const live = await rig.agent.open();
    await live.call("thread/compact/start", { threadId: rig.agent.sessionId });
    await live.waitFor(({ method }) => method === "turn/completed");
    await live.close();
    const probes = {
      instructions: RULE,
      skillList: "invoices/SKILL.md",
      folder: `<cwd>${rig.scratch.workspace}`,
      systemPrompt: "You are Codex",
      tools: ({ body }) => body.input[0].type === "additional_tools",
    };
    assert.deepEqual(listMissing(await assertReviewed("After your own."), probes), []);
    await undo(rig);
    await assertReviewed("After its undo.");
    await fold(rig, 0);
    assertParity(await assertReviewed("After the fold."), probes, [SKILL, RULE]);
    await undo(rig);
    await assertReviewed("After the undo.");
  });

  it("the reviewer does not take a continuation's summary for the person's words", async () => {
    const { file } = writeSession("pi", rig.scratch, turns(3));
    const { json } = await foldcheck(rig.scratch, "continue", file, "--in", "codex", "--json");
    rig.agent.sessionId = json.file.match(/([\da-f-]{36})\.jsonl$/)[1];
    const { text, byUser } = await review("Go on.");
    assert.deepEqual(byUser, ["Go on."]);
    assert.match(text, /assistant: <previous-context-summary>/);
  });
});

const SKILL_CALLS = {
  "gemini-cli": [".gemini", call("activate_skill", { name: "invoices" }), ["--yolo"]],
  "qwen-code": [".qwen", call("skill", { skill: "invoices" }), ["--yolo"]],
  "copilot-cli": [".github", call("skill", { skill: "invoices" }), []],
  cline: [".cline", call("skills", { skill: "invoices" }), []],
};

for (const [id, [folder, invocation, args]] of Object.entries(SKILL_CALLS)) {
  describe(`a closed fold of ${id}`, () => {
    const rig = rigForEach(id, { withCompanion: false, args });

    it("has the skill that was used, once", async () => {
      writeSkill(rig, folder);
      rig.mock.reply(invocation);
      await playTurn(rig, 1, { steps: 3, calls: 2 });
      assert.ok(rig.mock.lastTurn.text.includes(SKILL), "the skill was not loaded");
      await fold(rig, 0);
      assertParity((await playTurn(rig, 2, { steps: 0 })).request, { skill: SKILL });
    });
  });
}
