// Runs `passmill lsp` for the open specs, and again whenever its settings change.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";

let client: LanguageClient | undefined;

export function activate(context: ExtensionContext): Promise<void> {
  const outputChannel = window.createOutputChannel("passmill", { log: true });

  async function start(): Promise<void> {
    const settings = workspace.getConfiguration("passmill");
    const command = settings.get<string>("path") || "passmill";
    const args = ["lsp", ...settings.get<string[]>("arguments", [])];
    // Windows looks for a program in the working folder first.
    const folder = workspace.isTrusted ? workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
    const options = { cwd: folder ?? homedir() };
    try {
      // The client would try a program that cannot start five times, and never say what to do.
      await promisify(execFile)(command, [...args, "--help"], options);
    } catch (error) {
      void offerSettings(`Cannot run "${command}". Install passmill, or correct the settings. (${error})`);
      throw error;
    }
    const documentSelector = [{ language: "passmill" }];
    client = new LanguageClient("passmill", { command, args, options }, { documentSelector, outputChannel });
    await client.start();
  }

  // Each restart waits for the one before it, so that one server runs at a time.
  let latest = Promise.resolve();
  function restart(): Promise<void> {
    latest = latest.then(deactivate).then(start).catch((error) => outputChannel.error(String(error)));
    return latest;
  }

  context.subscriptions.push(
    outputChannel,
    commands.registerCommand("passmill.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("passmill") && restart()),
  );
  return restart();
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  // One that has crashed cannot be stopped.
  await stopping?.dispose().catch(() => {});
}

async function offerSettings(message: string): Promise<void> {
  if (await window.showErrorMessage(message, "Open Settings")) {
    await commands.executeCommand("workbench.action.openSettings", "passmill");
  }
}
