// One view of the side bar. The server chooses its rows and their words.

import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";

export interface Listing {
  message: string;
  rows: { label: string; description: string; tooltip: string; location: Location }[];
}

type Row = Listing["rows"][number];

export class List implements vscode.TreeDataProvider<Row> {
  private readonly changed = new vscode.EventEmitter<void>();
  private rows: Row[] = [];
  readonly onDidChangeTreeData = this.changed.event;
  readonly view: vscode.TreeView<Row>;

  constructor(readonly name: string) {
    this.view = vscode.window.createTreeView(`defectguard.${name}`, { treeDataProvider: this });
  }

  show({ message, rows }: Listing): void {
    this.view.message = message;
    // Redrawing loses the reader's place.
    if (JSON.stringify(rows) !== JSON.stringify(this.rows)) {
      this.rows = rows;
      this.changed.fire();
    }
  }

  getChildren(): Row[] {
    return this.rows;
  }

  getTreeItem({ label, description, tooltip, location }: Row): vscode.TreeItem {
    const { start, end } = location.range;
    const selection = new vscode.Range(start.line, start.character, end.line, end.character);
    const command = { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(location.uri), { selection }] };
    return { label, description, tooltip, command };
  }
}
