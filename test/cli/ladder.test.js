// Every path of the ladder, from the command line to a loopback server and the session's file.
import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { CLI, foldcheck } from "../support/cli.js";
import { startMock } from "../support/mock/index.js";
import { makeScratch } from "../support/scratch.js";
import { delta, ELSEWHERE, listen, makeCertificate, startProxy } from "../unit/summarizers/support.js";

const KEY = "dummy-key-for-tests";
const OUTPUT = Array.from({ length: 900 }, (_, row) => `row ${row} of the ledger balances`).join("\n");
const ASKED = { role: "user", content: "Invoice totals are one cent too low. Find out why, and keep the schema." };
const TRAFFIC = [
  { role: "assistant", content: "", toolCalls: [{ id: "a", name: "read", args: { path: "src/invoice.js" } }] },
  { role: "tool", toolCallId: "a", content: `DB_PASSWORD=swordfish\n${OUTPUT}` },
];
const FOUND = { role: "assistant", content: "In src/invoice.js each row is rounded down before the rows are added." };
const GOOD =
  "The user asked why invoice totals are one cent too low, and wants the schema kept. The assistant read " +
  "src/invoice.js and found the cause: each row is rounded down before the rows are added. No fix has been made yet.";

describe("foldcheck compact with a model", () => {
  let scratch;
  let mock;
  let file;
  let original;

  function store(messages) {
    original = messages.map((message) => `${JSON.stringify(message)}\n`).join("");
    file = scratch.write("chat.jsonl", original);
  }
  beforeEach(async () => {
    scratch = makeScratch();
    scratch.env.OPENAI_API_KEY = KEY;
    mock = await startMock();
    store([ASKED, ...TRAFFIC, FOUND]);
  });
  afterEach(() => {
    scratch.remove();
    return mock.close();
  });

  const commandLine = () => [
    ...["compact", file, "--commit", "--keep-turns", "0", "--json"],
    ...["--summarizer", "openai", "--base-url", `${mock.url}/v1`, "--model", "small"],
  ];
  const compact = (...args) => foldcheck(scratch, ...commandLine(), ...args);
  /** For each request, whether it held the tool traffic. */
  const requests = () => mock.requests.map((request) => request.text.includes("ledger"));

  function assertCommitted({ status, json, stdout }, expected) {
    assert.deepEqual([status, json.outcome, json.verdict], [0, "committed", "pass"], stdout);
    assert.ok(json.summary.includes(GOOD));
    assert.deepEqual(JSON.parse(readFileSync(file, "utf8")), { role: "user", content: json.summary });
    assert.deepEqual(requests(), expected);
  }

  function assertKept({ status, json, stdout, stderr = "" }, reason, expected) {
    assert.deepEqual([status, json.outcome], [1, "kept"], stdout);
    assert.match(json.reason, reason);
    assert.ok(!`${stdout}${stderr}`.includes(KEY));
    assert.deepEqual(readFileSync(file), Buffer.from(original));
    assert.deepEqual(requests(), expected);
  }

  it("commits a good answer, having sent the key and no secret", async () => {
    mock.replyToSummary(`<think>Let me see.</think>${GOOD}`);
    const result = await compact();
    assertCommitted(result, [true]);
    assert.doesNotMatch(result.json.summary, /Let me see/);
    assert.equal(mock.requests[0].headers.authorization, `Bearer ${KEY}`);
    assert.match(mock.requests[0].text, /DB_PASSWORD=\[masked\]/);
  });

  it("masks a value that only a kept turn shows to be a secret", async () => {
    const kept = [
      { role: "user", content: "Log in with DB_PASSWORD=Plum77Tart" },
      { role: "assistant", content: "Logged in." },
    ];
    store([ASKED, ...TRAFFIC, { ...FOUND, content: `${FOUND.content} I tried Plum77Tart.` }, ...kept]);
    mock.replyToSummary(GOOD);
    await compact("--keep-turns", "1");
    assert.match(mock.requests[0].text, /I tried \[masked\]/);
  });

  it("sends a judge nothing of the kept turns or of an earlier compaction, and reports what it could not verify", async () => {
    const turn = (name) => [
      { role: "user", content: `Why are the invoice totals of ${name} too low?` },
      ...TRAFFIC,
      { role: "assistant", content: `The invoice totals of ${name} are rounded down.` },
    ];
    store([ASKED, TRAFFIC[0], { ...TRAFFIC[1], content: `${OUTPUT}\ninvoice totals of okapi\n${OUTPUT}` }, FOUND]);
    const { json } = await foldcheck(scratch, "compact", file, "--keep-turns", 0, "--drop", 3, "--commit", "--json");
    assert.equal(json.outcome, "committed");
    for (const message of [...turn("zebra"), ...turn("walrus")]) appendFileSync(file, `${JSON.stringify(message)}\n`);
    assert.match((await foldcheck(scratch, "recall", file, "okapi")).stdout, /okapi/);
    mock.defaults.turn = mock.defaults.summary =
      '[{"sentence": 1, "quote": "words that nobody wrote", "reason": "Wrong."}]';
    const { stderr } = await foldcheck(
      scratch,
      ...[
        "compact",
        file,
        "--keep-turns",
        1,
        "--keep-tokens",
        50_000,
        "--judge",
        "--summary-file",
        scratch.write("summary.txt", GOOD),
      ],
      ...["--summarizer", "openai", "--base-url", `${mock.url}/v1`, "--model", "small"],
    );
    const [{ text: sent }] = mock.requests;
    assert.deepEqual([sent.includes("zebra"), /walrus|okapi|swordfish/.test(sent)], [true, false]);
    assert.ok(sent.length < OUTPUT.length / 2, `${sent.length} characters`);
    assert.match(stderr, /1 objection that could not be verified/);
  });

  const failures = { empty: "", "cut off": { text: GOOD, stop: "length" }, dropped: { text: GOOD, drop: true } };
  for (const [name, first] of Object.entries(failures)) {
    it(`commits the second answer when the first is ${name}`, async () => {
      mock.replyToSummary(first, GOOD);
      assertCommitted(await compact("--focus", "the rounding"), [true, false]);
      assert.ok(mock.requests.every((request) => request.text.endsWith("the rounding")));
      assert.match(mock.requests[1].text, /left out on purpose/);
    });

    it(`keeps the history when both answers are ${name}, even with --force`, async () => {
      mock.replyToSummary(first, first);
      assertKept(await compact("--force"), /second answer was (empty|cut off)/, [true, false]);
    });
  }

  it("keeps the history when the gate fails both answers", async () => {
    mock.replyToSummary("I am sorry, but I cannot help with summarising this conversation.", "Done.");
    assertKept(await compact(), /failed the check.*failed the check/, [true, false]);
  });

  it("asks once when there is no tool traffic to drop", async () => {
    store([ASKED, { ...FOUND, content: `${FOUND.content} ${"It adds up. ".repeat(900)}` }]);
    mock.replyToSummary("", GOOD);
    assertKept(await compact(), /empty/, [false]);
  });

  it("stands aside on 401", async () => {
    mock.defaults.summary = { status: 401, error: `Incorrect API key provided: ${KEY}` };
    assertKept(await compact(), /refused the API key/, [true]);
  });

  it("stands aside on a lasting 429", async () => {
    mock.defaults.summary = { status: 429, error: "Rate limit reached. Try again in 3600s." };
    assertKept(await compact(), /429.*Wait.*time limit/, [true]);
  });

  it("commits after a passing 429", async () => {
    mock.replyToSummary({ status: 429, error: "Rate limit reached" }, GOOD);
    assertCommitted(await compact(), [true, true]);
  });

  it("goes through HTTPS_PROXY, and trusts NODE_EXTRA_CA_CERTS", async () => {
    const { tls, file: certificate } = makeCertificate(scratch.root);
    const endpoint = await listen((_, response) => response.end(delta(GOOD, "stop")), { host: ELSEWHERE, tls });
    const proxy = await startProxy(endpoint.url);
    const run = () => foldcheck(scratch, ...commandLine().map((arg) => arg.replace(mock.url, endpoint.url)));
    try {
      scratch.env.HTTPS_PROXY = proxy.url;
      scratch.env.NO_PROXY = scratch.env.no_proxy = "";
      scratch.env.https_proxy = proxy.url;
      assert.match((await run()).stdout, /certificate of \S+ is not trusted/);
      scratch.env.NODE_EXTRA_CA_CERTS = certificate;
      assert.equal((await run()).status, 0);
      assert.ok(readFileSync(file, "utf8").includes(GOOD));
      assert.equal(proxy.seen.length, 2);
    } finally {
      for (const each of [endpoint, proxy]) each.close();
    }
  });

  const OVERFLOW = { status: 400, error: "This model's maximum context length is 4096 tokens." };
  for (const [name, first] of Object.entries({ reported: OVERFLOW, silent: { text: GOOD, promptTokens: 4096 } })) {
    it(`shrinks the history after a ${name} overflow`, async () => {
      mock.replyToSummary(first, { text: GOOD, promptTokens: 2500 });
      assertCommitted(await compact(), [true, true]);
      assert.ok(mock.requests[1].text.length < 4096 * 3);
      assert.match(mock.requests[1].text, /keep the schema.*characters left out.*rounded down/s);
    });
  }

  it("keeps the history when every request overflows", async () => {
    mock.defaults.summary = OVERFLOW;
    const result = await compact();
    assert.ok(mock.requests.length <= 8);
    assertKept(result, /window is too small/, Array(mock.requests.length).fill(true));
  });

  it("keeps the history at the time limit", async () => {
    mock.replyToSummary({ text: GOOD, delayMs: 120_000 });
    assertKept(await compact("--timeout", 3), /time limit of 3 seconds/, [true]);
  });

  it("keeps the history when it is interrupted", async () => {
    const child = scratch.spawn(process.execPath, [CLI, ...commandLine()]);
    mock.replyToSummary(() => {
      child.kill("SIGINT");
      return { text: GOOD, delayMs: 120_000 };
    });
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    assertKept({ status, stdout, stderr, json: JSON.parse(stdout) }, /cancelled/, [true]);
  });
});
