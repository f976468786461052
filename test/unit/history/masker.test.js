import assert from "node:assert/strict";
import { Masker } from "../../../src/core/secrets/masker.ts";
import { makeToken, SAMPLES } from "./secrets.js";

async function maskAll(...texts) {
  const { mask } = await new Masker().scan(texts);
  return texts.map(mask);
}

describe("the masker", () => {
  for (const { form, secret, text } of SAMPLES) {
    it(`masks the value of ${JSON.stringify(form)}, there and wherever else it stands`, async () => {
      const [earlier, masked] = await maskAll(`Tried ${secret} twice.`, text);
      assert.equal(masked, form.replace("§", "[masked]"));
      assert.equal(earlier, "Tried [masked] twice.");
      assert.deepEqual(await maskAll(masked), [masked]);
    });
  }

  it("masks a password that is a plain word", async () => {
    const forms = ["the password is §.", "db:\n  password: §", "mysql -p§", "<password>§</password>", "DB_PASS=§"];
    for (const form of forms) {
      assert.deepEqual(await maskAll(form.replace("§", "swordfish")), [form.replace("§", "[masked]")]);
    }
  });

  it("masks a value as an address or JSON escapes it, and a short one only as a whole word", async () => {
    const [, ...others] = await maskAll(
      "PASSWORD='a\"b&c@d1' DB_PASS=otter9",
      "a%22b%26c%40d1",
      'a\\"b&c@d1',
      "otter9 spotter9",
    );
    assert.deepEqual(others, ["[masked]", "[masked]", "[masked] spotter9"]);
  });

  it("does not erase a word everywhere because it stands, unquoted, where a password could", async () => {
    const texts = await maskAll("  password: settings", "Load config/settings.py.");
    assert.deepEqual(texts, ["  password: [masked]", "Load config/settings.py."]);
  });

  it("does not take a default password for a secret wherever its word stands", async () => {
    const texts = await maskAll("POSTGRES_PASSWORD=postgres", "Start postgres first.");
    assert.deepEqual(texts, ["POSTGRES_PASSWORD=[masked]", "Start postgres first."]);
  });

  it("knows the vendors that only Secretlint's rules do", async () => {
    assert.deepEqual(await maskAll(`Use shpat_${makeToken(1)} now.`), ["Use [masked] now."]);
  });

  for (const code of [
    "privateKey: Uint8Array",
    "  password: SecretStr",
    "  password: CharField",
    "  apiKey: config",
    "The tests pass: `bun test`",
    "api_key = settings",
    "auth: OAuth2Client",
    "credentials: Ed25519KeyPair",
    "PASSWORD_FILE=/run/secrets/db1",
    "docker run --name mysql -p3306:3306 img",
    "Fix the login in 3f9a1c2, and the key in utf8ToBase64String",
    "SORT_KEY=created_at",
    "CACHE_KEY=users_v2",
    "MAX_TOKEN=4096",
    "login(user=user, password=password)",
    "const user = { password: hashedPassword, token: session.token };",
    "apiKey: config.apiKey",
    'label = { password: "Enter your password" }',
    "--- PASS: TestGetSessionByID2 (0.07s)",
    "A separate pass: 80k tokens",
    '"apiKey": "{env:ANTHROPIC_API_KEY}"',
    'PASSWORD="$(cat password.txt)"',
    "  -p, --password    basic auth password",
    "postgres://<username>:<password>@localhost/shop",
    "PWD=/home/app/shop",
    "mysql -u root -p shop",
    'mysql -p"$DB_PASSWORD" shop',
    "ssh -p 2222 host && mkdir -p build && docker run -p 8080:80 web",
    "The password is wrong. The token is expired, and the key is missing.",
    "The password is stored in the vault.",
    "Pass the --token flag, or an `Authorization: Bearer ID_TOKEN` header.",
    "src/main.rs:1204:12:warning:unused",
    "token = tokens[index + 1]",
    '<li key="first-item-1">',
  ]) {
    it(`spares ${code}`, async () => assert.deepEqual(await maskAll(code), [code]));
  }
});
