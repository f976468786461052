import assert from "node:assert/strict";
import { classifyCommands } from "../../../src/core/activity/commands.ts";

const KINDS = {
  "npm install left-pad@latest": [],
  "npm ci": [],
  "npm install --save-dev jest eslint": [],
  "pip install pytest": [],
  "mkdir test && cat test/till.js && grep -r build .": [],
  "git commit -m 'test the build'": ["commit"],
  "git -C shop push origin main": ["push"],
  "git stash push": [],
  'git commit -m "$(cat <<\'END\'\nMend the 5" till\n\nnpm test passes\nEND\n)" && git push': ["commit", "push"],
  "pytest --collect-only": [],
  "cat > notes.md <<END\nnpm test\nEND": [],
  "npm --prefix shop run test:unit": ["test"],
  "CI=1 timeout 60 npx vitest run": ["test"],
  "uv run --with rye python -m pytest -k till": ["test"],
  "node --test": ["test"],
  "bash -lc 'cd shop && cargo test'": ["test"],
  "./scripts/run_tests.sh": ["test"],
  "tasks/lint/go": ["lint"],
  [`npm test -- "${"never closed ".repeat(5)}`]: ["test"],
  "pnpm eslint src": ["lint"],
  "npx tsc --noEmit": ["types"],
  "make lint test": ["lint", "test"],
  "go vet ./... && go build ./...": ["lint", "build"],
  "npm run check": ["check"],
  "cargo test --no-run": [],
  "./gradlew build -x test": ["build"],
  "mvn test -DskipTests": [],
  "make -n test": [],
  "go test -list . ./...": [],
  "npx vitest list": [],
  "cargo nextest list": [],
  "ctest -N": [],
  "git reset --hard HEAD~1": ["merge"],
  "git reset HEAD till.js": [],
  "command -v eslint": [],
  "corepack yarn lint": ["lint"],
  "fnm exec --using=22 npm test": ["test"],
  "mise exec node@22 -- npx vitest": ["test"],
  "nix develop -c cargo test": ["test"],
  "sandboxed --net none pnpm test": ["test"],
  "node --run test:api": ["test"],
  "gh pr create --fill": ["push", "pull-request"],
};

describe("what a command is for", () => {
  for (const [line, expected] of Object.entries(KINDS)) {
    it(`${JSON.stringify(line)} is ${expected.join(" and ") || "no run"}`, () => {
      assert.deepEqual(
        classifyCommands(line).flatMap(({ kinds }) => kinds),
        expected,
      );
    });
  }
});

describe("a kind that is sure", () => {
  const SURE = {
    "pnpm test:unit && ./scripts/build.sh": ["test", "build"],
    "./scripts/wait-for-tests.sh": [],
    "npm run verify": [],
    "! npm run lint": [],
    "cargo run": [],
    "cargo test-wasm && ./test-login.sh": ["test"],
    "sandboxed pnpm test": [],
    "./gradlew :shop:test": ["test"],
    "gh run watch 7": [],
    "git rebase main": [],
    "if [ -f a ]; then eslint .; fi; pytest": ["test"],
    "true || npm test": [],
  };
  for (const [line, expected] of Object.entries(SURE)) {
    it(`${JSON.stringify(line)} has ${expected.join(" and ") || "none"}`, () => {
      assert.deepEqual(
        classifyCommands(line).flatMap(({ sureKinds }) => sureKinds),
        expected,
      );
    });
  }
});
