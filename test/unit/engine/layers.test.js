// The linter finds cycles between files, but not between folders.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";

const ENGINE = fileURLToPath(new URL("../../../src/engine", import.meta.url));

describe("the engine's folders", () => {
  it("import each other in one direction only", () => {
    const imports = new Map();
    const topOf = (path) => path.split(sep)[0];
    for (const file of readdirSync(ENGINE, { recursive: true }).filter((name) => name.endsWith(".ts"))) {
      const paths = [...readFileSync(join(ENGINE, file), "utf8").matchAll(/from "(\.[^"]+)"/g)];
      const others = paths.map(([, path]) => topOf(join(dirname(file), path))).filter((top) => top !== topOf(file));
      imports.set(topOf(file), new Set([...(imports.get(topOf(file)) ?? []), ...others]));
    }
    const checked = new Set();
    function visit(top, trail) {
      assert.ok(!trail.includes(top), [...trail, top].join(" → "));
      if (!checked.has(top)) for (const next of imports.get(top) ?? []) visit(next, [...trail, top]);
      checked.add(top);
    }
    for (const top of imports.keys()) visit(top, []);
    assert.ok(checked.has("deliver"));
  });
});
