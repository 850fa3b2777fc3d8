// Finds a defectguard that can serve, or says why there is none.

import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { workspace } from "vscode";

const IS_WINDOWS = process.platform === "win32";
const NAME = IS_WINDOWS ? "defectguard.exe" : "defectguard";
const EDITOR_LEFT = 1; // the protocol's exit code for input that ends without a shutdown
const LONGEST_START_MS = 120_000;

export async function findProgram(): Promise<string> {
  const setting = workspace.getConfiguration("defectguard").get("path", "").trim();
  const found = candidates(setting || NAME).filter(isFile);
  if (!found.length) {
    throw new Error(
      setting
        ? `The setting defectguard.path names ${setting}, which was not found.`
        : 'defectguard was not found. Run `pipx install ".[editor]"` in a clone of defectguard, or set defectguard.path.',
    );
  }
  // A project may have the base install for its hooks, which has no language server.
  const faults = [];
  for (const program of found) {
    const fault = await faultOf(program);
    if (!fault) {
      return program;
    }
    faults.push(`${program} cannot start: ${fault}`);
  }
  throw new Error(faults[0]);
}

function candidates(name: string): string[] {
  const folders = (workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const place = name.replace(/^~(?=[/\\])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(place)) {
    return [place];
  }
  if (path.basename(place) !== place) {
    return folders.map((folder) => path.join(folder, place));
  }
  return [
    ...(process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute),
    path.join(homedir(), ".local", "bin"), // pipx's and uv's, which a desktop's PATH often lacks
    ...folders.map((folder) => path.join(folder, ".venv", IS_WINDOWS ? "Scripts" : "bin")),
  ].map((folder) => path.join(folder, place));
}

function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The language client would report a failed start several times, and never with its cause. */
function faultOf(program: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(program, ["lsp"], { windowsHide: true, timeout: LONGEST_START_MS }, (error, _output, errors) => {
      const lastLine = errors.trim().split("\n").pop()?.replace(/^error: /, "");
      const served = error?.code === EDITOR_LEFT && !errors.includes("Traceback");
      resolve(served ? undefined : lastLine || error?.message || "it is not a language server");
    }).stdin?.end();
  });
}
