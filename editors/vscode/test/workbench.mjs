// A real VS Code with the packaged extension: code-server on the loopback address, driven through Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";

const TIMEOUT_MS = 90_000;
const ATTEMPT_MS = 4_000;

const extension = path.join(import.meta.dirname, "..");

const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "security.workspace.trust.banner": "never",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export class Workbench {
  root = mkdtempSync(path.join(tmpdir(), "mir-lsp-vscode-"));
  folder = path.join(this.root, "samples");

  /** Installs the extension and opens a copy of the samples. Call `stop` even if this fails. */
  async start({ settings = {}, workspaceSettings = {}, trusted = true, viewport = { width: 1400, height: 900 } } = {}) {
    const inRoot = (name) => path.join(this.root, name);
    cpSync(path.join(extension, "../samples"), this.folder, { recursive: true });
    for (const folder of ["data/User", "builtin", "samples/.vscode"]) mkdirSync(inRoot(folder), { recursive: true });
    writeFileSync(inRoot("data/User/settings.json"), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
    writeFileSync(inRoot("config.yaml"), "auth: none\n");
    this.configure(workspaceSettings);

    // code-server needs the Node.js that was installed beside it.
    const folders = ["mir-lsp", "code-server"].map((name) => path.dirname(onPath(name)));
    const PATH = [...folders, process.env.PATH].join(path.delimiter);
    // VSCODE_CLI keeps our PATH; without it, VS Code asks a login shell for a new one.
    const env = { ...process.env, PATH, HOME: this.root, EXTENSIONS_GALLERY: "{}", VSCODE_CLI: "1" };
    const common = [
      ...["--config", inRoot("config.yaml")],
      ...["--user-data-dir", inRoot("data")],
      ...["--extensions-dir", inRoot("extensions")],
      // The built-in extensions send telemetry even with the flag below, so there are none.
      ...["--builtin-extensions-dir", inRoot("builtin")],
      "--disable-telemetry",
    ];
    execFileSync(process.execPath, [path.join(extension, "scripts/package.mjs"), "--out", inRoot("mir-lsp.vsix")]);
    execFileSync(onPath("code-server"), [...common, "--install-extension", inRoot("mir-lsp.vsix")], { env });

    const options = ["--bind-addr", "127.0.0.1:0", "--disable-update-check", "--disable-proxy"];
    if (trusted) options.push("--disable-workspace-trust");
    // A process group of its own lets `stop` end the extension host and the language server too.
    this.server = spawn(onPath("code-server"), [...common, ...options], { env, detached: true });
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void this.stop().finally(() => process.exit(1)));
    const address = await listeningAddress(this.server);

    this.browser = await chromium.launch({
      executablePath: onPath("chromium"),
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.page = await this.browser.newPage({ viewport });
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

  async open(file) {
    await this.page.locator(".explorer-item", { hasText: file }).dblclick();
    await this.page.locator(`.monaco-editor.focused[data-uri$="${file}"]`).waitFor();
  }

  line(text) {
    return this.page.locator(".editor-instance .view-line", { hasText: text }).first();
  }

  /** Puts the cursor just inside `word`, on the first line that shows `text`. */
  async click(text, word = text) {
    await this.line(text).getByText(word).first().click({ position: { x: 9, y: 8 } });
  }

  async command(title) {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    await this.pick(title);
  }

  async pick(text) {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click();
  }

  status(text) {
    return this.page.locator('.statusbar-item[id="mir-lsp.mir-lsp.target"]', { hasText: text });
  }

  /** Presses keys until `locator` shows. An editor that is still loading drops a request rather than queueing it. */
  async summon(keys, locator) {
    const deadline = Date.now() + TIMEOUT_MS;
    for (let patience = ATTEMPT_MS; ; patience *= 2) {
      for (const key of keys) await this.page.keyboard.press(key);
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

function onPath(name) {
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
