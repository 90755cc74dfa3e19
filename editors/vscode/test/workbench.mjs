// A real VS Code with the packaged extension: code-server on the loopback address, driven through Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const TIMEOUT_MS = 90_000;
const ATTEMPT_MS = 4_000;

const extension = path.join(import.meta.dirname, "..");

/** The folder of an llc and its FileCheck. */
export const tools = path.dirname(realpathSync(onPath("llc-22")));

const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "security.workspace.trust.banner": "never",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export class Workbench {
  root = mkdtempSync(path.join(tmpdir(), "mir-lsp-vscode-"));
  folder = path.join(this.root, "samples");

  /** Installs the extension and opens a copy of the samples. Call `stop` even if this fails. */
  async start({ program = onPath("code-server"), settings = {}, workspaceSettings = {}, trusted = true, bundled = true } = {}) {
    const inRoot = (name) => path.join(this.root, name);
    cpSync(path.join(extension, "../samples"), this.folder, { recursive: true });
    for (const folder of ["data/User", "data/Machine", "builtin", "samples/.vscode"]) mkdirSync(inRoot(folder), { recursive: true });
    writeFileSync(inRoot("data/User/settings.json"), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
    this.configureUser({});
    writeFileSync(inRoot("config.yaml"), "auth: none\n");
    this.configure(workspaceSettings);

    // code-server needs the Node.js that was installed beside it.
    const PATH = [path.dirname(program), process.env.PATH].join(path.delimiter);
    // VSCODE_CLI keeps our PATH; without it, VS Code asks a login shell for a new one.
    const env = { ...process.env, PATH, HOME: this.root, XDG_DATA_HOME: inRoot("share"), EXTENSIONS_GALLERY: "{}", VSCODE_CLI: "1" };
    const common = [
      ...["--config", inRoot("config.yaml")],
      ...["--user-data-dir", inRoot("data")],
      ...["--extensions-dir", inRoot("extensions")],
      // The built-in extensions send telemetry even with the flag below, so there are none.
      ...["--builtin-extensions-dir", inRoot("builtin")],
      "--disable-telemetry",
    ];
    // What is bundled notes its process id and becomes the server, which is quicker to pack than a debug build.
    const server = this.script("server", `[ "$1" = --stdio ] && echo $$ > "${inRoot("pid")}"\nexec "${onPath("mir-lsp")}" "$@"`);
    const packaging = ["--out", inRoot("mir-lsp.vsix"), ...(bundled ? ["--server", server] : ["--no-server"])];
    execFileSync(process.execPath, [path.join(extension, "scripts/package.mjs"), ...packaging]);
    execFileSync(program, [...common, "--install-extension", inRoot("mir-lsp.vsix")], { env });

    const options = ["--bind-addr", "127.0.0.1:0", "--disable-update-check", "--disable-proxy"];
    if (trusted) options.push("--disable-workspace-trust");
    // A process group of its own lets `stop` end the extension host and the language server too.
    this.server = spawn(program, [...common, ...options], { env, detached: true });
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void this.stop().finally(() => process.exit(1)));
    const address = await listeningAddress(this.server);

    this.browser = await chromium.launch({
      executablePath: onPath("chromium"),
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.page = await this.browser.newPage({ viewport: { width: 1400, height: 900 } });
    this.page.setDefaultTimeout(TIMEOUT_MS);
    await this.page.goto(`${address}/?folder=${encodeURIComponent(this.folder)}`);
  }

  async stop() {
    await this.browser?.close();
    if (this.server?.pid && this.server.exitCode === null && this.server.signalCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Replaces the workspace's settings. */
  configure(settings) {
    writeFileSync(path.join(this.folder, ".vscode/settings.json"), JSON.stringify(settings));
  }

  /** Replaces the user's settings for this machine. They name our tools unless they say otherwise. */
  configureUser(settings) {
    writeFileSync(path.join(this.root, "data/Machine/settings.json"), JSON.stringify({ "mir-lsp.tools.bin": [tools], ...settings }));
  }

  /** Writes a file in the workspace, and returns its path. */
  write(name, text, mode) {
    const file = path.join(this.folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text, { mode });
    return file;
  }

  read(name) {
    return readFileSync(path.join(this.folder, name), "utf8");
  }

  /** Writes a program that leaves `<name>.ran` beside itself, and returns its path. */
  script(name, body) {
    return this.write(name, `#!/bin/sh\ntouch "$0.ran"\n${body}\n`, 0o755);
  }

  hasRun(script) {
    return existsSync(`${script}.ran`);
  }

  /** The id of the bundled server's latest process. */
  serverProcess() {
    return Number(readFileSync(path.join(this.root, "pid"), "utf8"));
  }

  /** Opens a file of the workspace, after writing it if `text` is given. */
  async open(file, text) {
    if (text !== undefined) this.write(file, text);
    const row = this.page.locator(".quick-input-list .monaco-list-row", { hasText: path.basename(file) }).first();
    await this.summon(["Control+p"], this.page.locator(".quick-input-box input:focus"));
    await this.page.keyboard.insertText(path.join(this.folder, file));
    await row.click();
    await this.page.locator(`.monaco-editor.focused[data-uri$="${file}"]`).waitFor();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  type(text) {
    return this.page.keyboard.type(text, { delay: 15 });
  }

  /** Waits for something that is not on the screen. */
  async until(condition) {
    for (const deadline = Date.now() + TIMEOUT_MS; !condition(); await sleep(50)) {
      if (Date.now() > deadline) throw new Error(`this never held: ${condition}`);
    }
  }

  /** Saves the active file, and returns its text. */
  async save(file) {
    await this.press("Control+s");
    await this.page.locator(".tab.active.dirty", { hasText: file }).waitFor({ state: "detached" });
    return this.read(file);
  }

  /** Leaves no editor, panel or notification open for the next test. */
  async tidy() {
    await this.press("Escape", "Escape");
    while ((await this.page.locator(".tab.dirty").count()) > 0) {
      await this.page.locator(".tab.dirty").first().click();
      await this.command("View: Revert and Close Editor");
      await sleep(200);
    }
    await this.command("View: Close All Editor Groups");
    if (await this.page.locator(".part.panel").isVisible()) await this.command("View: Toggle Panel Visibility");
    if ((await this.notice("").count()) > 0) await this.command("Notifications: Clear All Notifications");
  }

  notice(text) {
    return this.page.locator(".notifications-toasts .notification-list-item", { hasText: text }).first();
  }

  /** Presses a button of the notification that shows `text`. */
  answer(text, button) {
    return this.notice(text).getByRole("button", { name: button, exact: true }).click();
  }

  tab(text) {
    return this.page.locator(".tab.active", { hasText: text });
  }

  /** A line on one side of the diff editor: "original" or "modified". */
  diffLine(side, text) {
    return this.page.locator(`.monaco-diff-editor .editor.${side} .view-line`, { hasText: text }).first();
  }

  line(text) {
    return this.page.locator(".editor-instance .view-line", { hasText: text }).first();
  }

  /** Puts the cursor just inside `word`, on the first line that shows `text`. */
  async click(text, word = text) {
    await this.line(text).getByText(word).first().click({ position: { x: 9, y: 8 } });
  }

  async command(title) {
    await this.summon(["F1"], this.page.locator(".quick-input-box input:focus"));
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    await this.pick(title);
  }

  async pick(text) {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click();
  }

  menuEntry(text) {
    return this.page.locator(".action-widget .monaco-list-row", { hasText: text }).first();
  }

  /** Takes a code action at the cursor. */
  async chooseFromMenu(text) {
    const entry = this.menuEntry(text);
    await this.summon(["Control+."], entry);
    while (!(await entry.getAttribute("class")).includes("focused")) await this.press("ArrowDown");
    await this.press("Enter");
  }

  /** One of our status-bar items: "target" or "verdict". */
  status(text, item = "target") {
    return this.page.locator(`.statusbar-item[id="mir-lsp.mir-lsp.${item}"]`, { hasText: text });
  }

  /** Presses keys until `locator` shows. An editor that is still loading drops a request rather than queueing it. */
  async summon(keys, locator) {
    const deadline = Date.now() + TIMEOUT_MS;
    for (let patience = ATTEMPT_MS; ; patience *= 2) {
      await this.press(...keys);
      try {
        return await locator.waitFor({ timeout: patience });
      } catch (error) {
        if (Date.now() + patience > deadline) throw error;
        await this.page.keyboard.press("Escape");
      }
    }
  }

  /** Opens the hover at the cursor, and waits for it to show `text`. */
  async hover(text) {
    await this.summon(["Control+k", "Control+i"], this.page.locator(".monaco-hover:visible", { hasText: text }));
  }

  get graph() {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }
}

export function onPath(name) {
  const found = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name)).find(existsSync);
  if (!found) throw new Error(`${name} is not on PATH`);
  return found;
}

function listeningAddress(server) {
  return new Promise((resolve, reject) => {
    let output = "";
    const read = (chunk) => {
      output += chunk;
      const address = output.match(/listening on (http:\/\/127\.0\.0\.1:\d+)\//)?.[1];
      if (address) resolve(address);
    };
    server.stdout.on("data", read);
    server.stderr.on("data", read);
    server.on("error", reject);
    server.on("exit", () => reject(new Error(`code-server ended early:\n${output}`)));
  });
}
