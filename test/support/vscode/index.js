import { randomUUID } from "node:crypto";
import { until } from "../until.js";
import { openBrowser, openPage } from "./browser.js";
import { startCodeServer, VSIX } from "./profile.js";

const THEMES = {
  dark: { label: "Dark Modern", className: "vs-dark" },
  light: { label: "Light Modern", className: "vs" },
  contrast: { label: "Dark High Contrast", className: "hc-black" },
};

/** A real VS Code window, used as a person uses it. Anything not here can be done through `page`. */
class Window {
  #browser;
  #server;

  constructor(page, browser, server) {
    this.page = page;
    this.#browser = browser;
    this.#server = server;
    this.gauge = page.locator('[id="foldcheck.foldcheck.gauge"]');
    this.toasts = page.locator(".notification-toast");
    /** The document of the webview that is showing. */
    this.inspector = page.frameLocator("iframe.webview.ready:visible").frameLocator("#active-frame");
    /** The summary as the inspector shows it, and the text of its editor. */
    this.summary = this.inspector.locator(".row.summary");
    this.editor = page.locator(".editor-instance .view-lines");
  }

  /** Runs the palette's command whose title contains this text. */
  async command(title) {
    const input = this.page.locator(".quick-input-box input");
    const row = this.#row(title);
    // An open palette does not list commands that become available later, as they do while extensions start.
    for (let attempts = 20; ; attempts--) {
      try {
        // A webview that had the focus gets it back after the palette, late enough to close the command's question.
        await this.page.evaluate(() => {
          if (document.activeElement?.tagName === "IFRAME") document.querySelector(".part.statusbar").focus();
        });
        await this.page.keyboard.press("F1");
        await input.fill(`>${title}`, { timeout: 4000 });
        return await row.click({ timeout: 4000 });
      } catch (error) {
        if (attempts === 0) throw new Error(`The palette has no command "${title}"`, { cause: error });
        await this.page.keyboard.press("Escape");
      }
    }
  }

  /** Chooses the item of the open quick pick that contains this text. */
  pick(text) {
    return this.#row(text).click();
  }

  /** Answers the input box whose prompt contains `prompt`. */
  async answer(text, prompt = "Press 'Enter' to confirm") {
    await this.page.locator(".quick-input-message:visible", { hasText: prompt }).waitFor();
    const input = this.page.locator(".quick-input-box input");
    await input.fill(text);
    await input.press("Enter");
  }

  /** Presses the inspector's first button of this name. */
  press(name) {
    return this.inspector.getByRole("button", { name, exact: true }).first().click();
  }

  /** Adds a line at the end of the editor for the person's own words. */
  async addLine(text) {
    await this.page.locator(".editor-instance .monaco-editor").first().click();
    await this.page.keyboard.press("Control+End");
    await this.page.keyboard.insertText(`${text}\n`);
    await this.summary.getByText(text).waitFor();
  }

  /** Selects a text in the summary, and strikes it out. */
  async strike(text) {
    await this.summary
      .locator(".block:not(.prose)", { hasText: text })
      .last()
      .evaluate((block, text) => {
        const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
        while (walker.nextNode() && !walker.currentNode.data.includes(text));
        const node = walker.currentNode;
        const at = node.data.indexOf(text);
        getSelection().setBaseAndExtent(node, at, node, at + text.length);
      }, text);
    await this.press("Strike out selection");
    await this.summary.filter({ hasNotText: text }).waitFor();
  }

  /** Presses a key on the cut, and waits for the number of kept messages to change. Gives the new heading. */
  async moveCut(key) {
    const heading = this.inspector.getByRole("heading", { name: /^After:/ });
    const before = await heading.innerText();
    await this.inspector.getByRole("slider", { name: "Cut" }).press(key);
    await heading.filter({ hasNotText: before }).waitFor();
    return heading.innerText();
  }

  /** Waits for the inspector to say this. */
  says(text) {
    return this.inspector.getByText(text).first().waitFor();
  }

  /** Waits until something in a list of messages is scrolled into view, and not only drawn. */
  inView(locator) {
    return until(`${locator} to be in view`, () =>
      locator.first().evaluate((element) => {
        const [box, list] = [element, element.closest(".scroller")].map((each) => each?.getBoundingClientRect());
        return !!list && box.top >= list.top - 1 && box.top < list.bottom;
      }),
    );
  }

  /** Waits for the gauge to name this state. */
  state(suffix) {
    return this.gauge.filter({ hasText: new RegExp(`· ${suffix}( · \\S+ left)?\\s*$`) }).waitFor();
  }

  /** Waits for the inspector's verdict to start with this word. */
  verdict(word) {
    return this.inspector.locator(".verdict").getByText(`${word}:`).waitFor();
  }

  /** Waits for the inspector to show this outcome. */
  outcome(text) {
    return this.inspector.getByRole("heading", { name: text, level: 2 }).waitFor();
  }

  /** Leaves the window as it was at the start, with no editor, dialog or notification. */
  async tidy() {
    await this.page.keyboard.press("Escape");
    await this.command("Notifications: Clear All Notifications");
    // That leaves a due notice, which is a notification of progress.
    for (const cancel of await this.toasts
      .filter({ hasText: "% full" })
      .getByRole("button", { name: "Not now" })
      .elementHandles()) {
      await cancel.evaluate((button) => button.click());
    }
    await this.command("View: Close All Editors");
  }

  toast(text) {
    return this.toasts.filter({ hasText: text }).first();
  }

  /** Chooses an action of the notification that says this, whether that is a button or a link. */
  respond(text, name) {
    const toast = this.toast(text);
    const [button, link] = ["button", "link"].map((role) => toast.getByRole(role, { name, exact: true }));
    return button.or(link).click();
  }

  /** Presses a button of the open modal dialog. */
  confirm(name) {
    return this.page.locator(".monaco-dialog-box").getByRole("button", { name }).click();
  }

  /** Hovers over the gauge, and gives its tooltip. */
  async tooltip() {
    await this.page.mouse.move(0, 0);
    await this.gauge.hover();
    const hover = this.page.locator(".monaco-hover:visible").last();
    await hover.waitFor();
    return hover;
  }

  /** Switches to "dark", "light" or "contrast". */
  async theme(kind) {
    const { label, className } = THEMES[kind];
    await this.command("Preferences: Color Theme");
    await this.page.getByPlaceholder(/Select Color Theme/).fill(label);
    await this.pick(label);
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
  }

  /** Replaces the workspace's settings, and waits until VS Code has read them, which the window's title shows. */
  async configure(scratch, settings) {
    const title = randomUUID();
    scratch.write(".vscode/settings.json", { ...settings, "window.title": title });
    await until("the settings to be read", async () => (await this.page.title()).includes(title));
  }

  /** Opens a second window on the same folder. Close its `page` afterwards. */
  async another() {
    const page = await openPage(this.#browser);
    await page.goto(this.#server.url);
    return new Window(page);
  }

  async reload() {
    // The command stores the layout first, which the browser's own reload may have no time for.
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
    await this.ready();
  }

  ready() {
    return this.page.locator(".monaco-workbench .statusbar").waitFor();
  }

  async stop() {
    await this.#browser.close();
    await this.#server.stop();
  }

  #row(text) {
    return this.page.locator(".quick-input-list .monaco-list-row:visible", { hasText: text }).first();
  }
}

/**
 * Opens VS Code on the scratch's HOME, environment and workspace, with the packaged extension installed.
 * Options: `settings`, `folder` or `workspaceFile`, `asksForTrust` and `viewport`.
 * It takes some seconds, so share one window among a file's tests; `stop` it before removing the scratch.
 */
export async function startVsCode(scratch, { viewport, ...options } = {}) {
  const settings = { "foldcheck.offerToConnect": false, ...options.settings };
  const server = await startCodeServer(scratch, { extensions: [VSIX], ...options, settings });
  const { browser, page } = await openBrowser(scratch, viewport);
  const window = new Window(page, browser, server);
  await page.goto(server.url);
  await window.ready();
  return window;
}
