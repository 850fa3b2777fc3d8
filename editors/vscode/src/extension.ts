// Starts `defectguard lsp`, and shows what it sends. VS Code runs none of this in an untrusted workspace.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { List, type Listing } from "./list";
import { findProgram } from "./program";

let client: LanguageClient | undefined;
let starting = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  const lists = ["change", "riskiest", "related"].map((name) => new List(name));
  const outputChannel = vscode.window.createOutputChannel("defectguard", { log: true });
  const fileEvents = vscode.workspace.createFileSystemWatcher("**/*");

  /** Hidden lists cost the server nothing. */
  function follow(): void {
    if (client?.isRunning()) {
      const visible = lists.filter((list) => list.view.visible).map((list) => list.name);
      void client.sendNotification("defectguard/follow", { lists: visible, places: places() });
    }
  }

  async function start(): Promise<void> {
    await deactivate();
    const command = await findProgram();
    client = new LanguageClient(
      "defectguard",
      { command, args: ["lsp"] },
      { documentSelector: [{ scheme: "file" }], synchronize: { fileEvents }, outputChannel },
    );
    client.onNotification("defectguard/list", (listing: Listing & { name: string }) =>
      lists.find((list) => list.name === listing.name)?.show(listing),
    );
    client.onDidChangeState(follow); // also after a crash, when the client starts the server again
    await client.start();
  }

  async function showFailure({ message }: Error): Promise<void> {
    lists.forEach((list) => list.show({ message, rows: [] }));
    const choice = await vscode.window.showErrorMessage(message, "Try again", "Settings");
    if (choice === "Try again") {
      restart();
    } else if (choice) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "defectguard.path");
    }
  }

  function restart(): void {
    starting = starting.then(start).catch((error) => void showFailure(error));
  }

  context.subscriptions.push(
    outputChannel,
    fileEvents,
    ...lists.flatMap((list) => [list.view, list.view.onDidChangeVisibility(follow)]),
    vscode.window.onDidChangeActiveTextEditor((editor) => editor?.document.uri.scheme === "file" && follow()),
    vscode.workspace.onDidChangeWorkspaceFolders(follow),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("defectguard.path") && restart()),
    vscode.commands.registerCommand("defectguard.restart", restart),
  );
  restart();
}

export async function deactivate(): Promise<void> {
  const last = client;
  client = undefined;
  // The client ends a server that is too busy to answer in time.
  await last?.dispose().catch(() => undefined);
}

/** What the user may be working on, likeliest first. */
function places(): string[] {
  const active = vscode.window.activeTextEditor?.document.uri;
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri);
  const holder = active && vscode.workspace.getWorkspaceFolder(active)?.uri;
  const likeliest = holder ? [holder, active, ...folders] : [...folders, active];
  return likeliest.flatMap((uri) => (uri?.scheme === "file" ? [uri.toString()] : []));
}
