import { writeFileSync } from "node:fs";
import Mocha from "mocha";

/** Mocha's usual report, which also leaves the run's figures in the file that FOLDCHECK_TEST_STATS names. */
export default class Reporter extends Mocha.reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once("end", () => writeFileSync(process.env.FOLDCHECK_TEST_STATS, JSON.stringify(runner.stats)));
  }
}
