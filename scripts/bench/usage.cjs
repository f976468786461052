// Loaded into a measured process, whose last line on standard error then says what it used.
process.on("exit", () => require("node:fs").writeSync(2, `\n${JSON.stringify(process.resourceUsage())}`));
