import { chromium as playwright } from "playwright-core";
import { chromium } from "../../../scripts/tools/chromium.js";

/** A headless Chromium with one page. Its waits are long because VS Code starts slowly on a busy machine. */
export async function openBrowser(scratch, viewport = { width: 1440, height: 900 }) {
  const browser = await playwright.launch({ executablePath: chromium(), env: scratch.env, args: ["--disable-quic"] });
  const page = await browser.newPage({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
  page.setDefaultTimeout(90_000);
  return { browser, page };
}
