// The side view for references, hierarchies, impact and renames. It shows one answer, whose rows follow their code.

import * as vscode from "vscode";
import { Tracker } from "../tracking/tracker";
import { createTree, type Row } from "./rows";

const VIEW = "caretd.results";

export interface Results {
  title: string;
  message: string;
  /** Called again when their places have moved. */
  rows: () => Row[];
}

export class ResultsTree implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private shown: (Results & { tracker: Tracker }) | undefined;
  private readonly view = createTree(VIEW, () => this.rows(), this.changed.event);
  private serial = 0;
  private awaited: Tracker | undefined;

  async show(find: (tracker: Tracker) => Promise<Results>): Promise<void> {
    const tracker = (this.awaited = new Tracker());
    const progress = { location: vscode.ProgressLocation.Window, title: "caretd is looking" };
    let results: Results | undefined;
    try {
      results = await vscode.window.withProgress(progress, () => find(tracker));
    } finally {
      if (!results || this.awaited !== tracker) tracker.dispose();
    }
    if (this.awaited !== tracker) return;
    this.shown?.tracker.dispose();
    this.shown = { ...results, tracker };
    this.serial++;
    tracker.onDidMove(() => this.changed.fire());
    this.changed.fire();
    await vscode.commands.executeCommand("setContext", "caretd.hasResults", true);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
    Object.assign(this.view, { title: results.title, message: results.message });
  }

  async close(): Promise<void> {
    this.shown?.tracker.dispose();
    this.shown = this.awaited = undefined;
    await vscode.commands.executeCommand("setContext", "caretd.hasResults", false);
  }

  dispose(): void {
    this.shown?.tracker.dispose();
    vscode.Disposable.from(this.view, this.changed).dispose();
  }

  /** By their ids, rows keep their folds through a redraw, and do not pass them on to the next answer. */
  private rows(): Row[] {
    return (this.shown?.rows() ?? []).map((row, at) => ({ ...row, id: `${this.serial}/${at}` }));
  }
}
