import assert from "node:assert/strict";
import { createHash, generateKeyPairSync } from "node:crypto";
import { entriesOf } from "../../../src/agents/chat/messages.ts";
import { askWithRetry } from "../../../src/core/summarize/ask-with-retry.ts";
import { masked } from "../../../src/summarizers/masking.ts";

/** Made at run time, so that no scanner takes this file for a leak. */
const random = (length) =>
  [0, 1, 2]
    .map((round) => createHash("sha512").update(`${length} ${round}`).digest("base64").replace(/\W/g, ""))
    .join("")
    .slice(0, length);

const echo = masked({ window: 4321, ask: async (request) => request });
const sent = async (user) => (await echo.ask({ system: "", user })).user;

function assertGone(secret, text) {
  for (let at = 0; at === 0 || at + 8 <= secret.length; at++) {
    assert.ok(!text.includes(secret.slice(at, at + 8)), `part of the secret is in: ${text}`);
  }
}

describe("masking", () => {
  const shapes = {
    OpenAI: `sk-proj-${random(74)}T3BlbkFJ${random(74)}`,
    Anthropic: `sk-ant-api03-${random(93)}AA`,
    "Anthropic login": `sk-ant-oat01-${random(95)}`,
    OpenRouter: `sk-or-v1-${random(64)}`,
    GitHub: `ghp_${random(36)}`,
    "GitHub fine-grained": `github_pat_${random(82)}`,
    GitLab: `glpat-${random(20)}`,
    AWS: `AKIA${random(16).toUpperCase()}`,
    Google: `AIza${random(35)}`,
    Slack: `xoxb-1234567890-${random(24)}`,
    Stripe: `sk_live_${random(24)}`,
    npm: `npm_${random(36)}`,
    "Hugging Face": `hf_${random(34)}`,
    "JSON web": `eyJ${random(20)}.eyJ${random(40)}.${random(43)}`,
  };
  for (const [vendor, key] of Object.entries(shapes)) {
    it(`masks a ${vendor} key in a sentence`, async () => {
      assert.equal(await sent(`Use ${key} for now.`), "Use [masked] for now.");
    });
  }

  const places = [
    "X_API_KEY=§",
    "export MAPS_KEY='§'",
    "    12→STRIPE_SECRET_LIVE=§",
    "aws_secret_access_key = §",
    "  DB_PASS: §",
    '{"apiKey": "§", "region": "eu"}',
    '{\\"client_secret\\":\\"§\\"}',
    "const token = '§';",
    "x-api-key: §",
    "curl -H 'Authorization: Bearer §' localhost",
    "Authorization: Basic §",
    "mysql --password §",
    "postgres://app:§@db.example.com:5432/shop",
    "mongodb+srv://app:§@cluster.example.com/shop",
    "redis://:§@localhost:6379",
    "amqp://app:§@queue/",
    "https://app:§@example.com/repo.git",
    "Server=db;User Id=app;Password=§;Encrypt=true",
    "AccountName=shop;AccountKey=§;",
    "https://example.com/feed?access_token=§&page=2",
  ];
  for (const place of places) {
    it(`masks ${place}`, async () => {
      const text = await sent(`before\n${place.replace("§", random(40))}\nafter`);
      assertGone(random(40), text);
      assert.match(text, /^before\n.*\[masked\].*\nafter$/);
    });
  }

  it("masks a password that looks like words", async () => {
    assert.equal(await sent("DB_PASSWORD=swordfish"), "DB_PASSWORD=[masked]");
    assert.equal(await sent('password: "correct horse"'), 'password: "[masked]"');
  });

  const pem = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs8", format: "pem" });
  const body = pem.split("\n").slice(1, -2);
  const forms = {
    "as it is": pem,
    "with Windows line ends": pem.replaceAll("\n", "\r\n"),
    "in JSON": JSON.stringify({ key: pem }),
    "with line numbers": pem.replace(/^/gm, "     7→"),
    "without its end": pem.split("\n").slice(0, 9).join("\n"),
    "without its start": pem.split("\n").slice(9).join("\n"),
  };
  for (const [form, key] of Object.entries(forms)) {
    it(`masks a private key ${form}`, async () => {
      const text = await sent(key);
      for (const line of body) assertGone(line, text);
    });
  }

  it("masks a line of a clipped key that reads as a path or as words, and leaves such lines alone elsewhere", async () => {
    // A masker remembers what it has found, so each text gets its own.
    const sentAlone = async (user) =>
      (await masked({ window: 4321, ask: async (request) => request }).ask({ system: "", user })).user;
    const odd = [`/${random(20)}/${random(21)}/${random(20)}`, "Word".repeat(16)];
    for (const line of odd) {
      for (const separator of ["\n", "\r\n", "\\n", "\n    12→"]) {
        assertGone(line, await sentAlone([line, random(64), ""].join(separator)));
        assertGone(line, await sentAlone([random(64), line, ""].join(separator)));
      }
    }
    assert.equal(await sentAlone(odd.join("\n")), odd.join("\n"));
  });

  it("masks secrets that the ladder's clipping cuts through", async () => {
    const keys = `${shapes.GitHub} `.repeat(400);
    for (const window of [2000, 2010, 2020, 2030]) {
      const context = entriesOf([pem.repeat(9), keys].map((content) => ({ role: "tool", content })));
      let text;
      const ask = async ({ user }) => {
        text = user;
        return { text: "A summary.", cutOff: false };
      };
      await askWithRetry({
        model: masked({ window, ask }),
        context,
        brief: "Sum up.",
        judge: () => ({ verdict: "pass" }),
      });
      assert.match(text, /characters left out/);
      for (const secret of [...body, shapes.GitHub]) assertGone(secret, text);
    }
  });

  it("cannot be turned off by a comment in the session", async () => {
    assertGone(shapes.GitHub, await sent(`// secretlint-disable\n${shapes.GitHub}`));
  });

  it("masks the brief too, and keeps the window", async () => {
    assert.deepEqual(await echo.ask({ system: shapes.npm, user: "Hello" }), { system: "[masked]", user: "Hello" });
    assert.equal(echo.window, 4321);
  });

  it("leaves ordinary code and prose alone", async () => {
    const text = `const token = await readToken(user2);
interface Login { password: string; apiKey?: string }
max_tokens: 4096
const login = { token: "", user: "bob" };
API_KEY=$MAPS_KEY
const secret = process.env.SECRET_2;
if (token === "none") return;
commit ${createHash("sha1").update("a").digest("hex")}
${createHash("sha256").update("a").digest("hex")}
See http://localhost:3000/users/@me and task-runner-for-the-nightly-build. Bearer authentication is on.`;
    assert.equal(await sent(text), text);
  });
});
