// VS Code calls `run` inside the extension host. It runs mocha on FOLDCHECK_TEST_FILES.
const { timeout, slow } = require("../../../.mocharc.json");

async function run() {
  const { default: Mocha } = await import("mocha");
  const { default: Reporter } = await import("../reporter.js");
  const mocha = new Mocha({ timeout, slow, forbidOnly: true, reporter: Reporter });
  for (const file of JSON.parse(process.env.FOLDCHECK_TEST_FILES)) mocha.addFile(file);
  const failures = await new Promise((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} failed in the extension host`);
}

module.exports = { run };
