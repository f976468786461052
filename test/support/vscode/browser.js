import { chromium as playwright } from "playwright-core";
import { chromium } from "../../../scripts/tools/chromium.js";

/** Its waits are long because VS Code starts slowly on a busy machine. */
export async function openPage(browser, viewport = { width: 1440, height: 900 }) {
  const page = await browser.newPage({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
  page.setDefaultTimeout(Number(process.env.FOLDCHECK_BROWSER_WAIT_MS ?? 90_000));
  return page;
}

/** A headless Chromium with one page. */
export async function openBrowser(scratch, viewport) {
  const browser = await playwright.launch({ executablePath: chromium(), env: scratch.env, args: ["--disable-quic"] });
  return { browser, page: await openPage(browser, viewport) };
}
