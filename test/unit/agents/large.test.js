// What keeps a large session from being held twice must change none of its bytes.
import assert from "node:assert/strict";
import { Repeats } from "../../../src/agents/repeats.ts";
import { jsonPieces } from "../../../src/files/json-pieces.ts";

describe("a value that an agent repeats", () => {
  const first = { role: "user", content: [{ text: "Go on." }], more: {} };

  function shared(earlier, later) {
    const repeats = new Repeats();
    repeats.share("key", earlier);
    return repeats.share("key", later);
  }

  it("is held once", () => assert.equal(shared(first, structuredClone(first)), first));

  it("is kept apart if it would be written differently", () => {
    const { role, content, more } = first;
    const others = [
      { role, content: [{ text: "Stop." }], more },
      { role, content: [...content, ...content], more },
      { role, content, more: [] },
      { role, content, more: null },
      { role, content },
      { content, role, more },
    ];
    for (const other of others) assert.equal(shared(first, other), other);
  });

  it("may be nested to any depth", () => {
    const deep = () => JSON.parse(`${'{"a":'.repeat(50_000)}1${"}".repeat(50_000)}`);
    assert.doesNotThrow(() => shared(deep(), deep()));
  });
});

describe("JSON in pieces", () => {
  const values = {
    "no fields": {},
    "fields of every type": { none: undefined, empty: "", 'a "name"': 1, mark: { notes: ["a"] }, no: null },
    "escapes and lone surrogates": { source: '"\\\n\0→\ud83d'.repeat(40_000) },
    "surrogate pairs at every offset": { even: "😀".repeat(70_000), odd: `a${"😀".repeat(70_000)}` },
  };
  for (const [name, value] of Object.entries(values)) {
    it(`has the bytes of JSON.stringify, with ${name}`, () => {
      const bytes = Buffer.concat([...jsonPieces(value)].map((piece) => Buffer.from(piece)));
      assert.ok(bytes.equals(Buffer.from(JSON.stringify(value))));
    });
  }
});
