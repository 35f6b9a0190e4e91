// What the changes since the last commit break, as diagnostics.

import * as vscode from "vscode";
import { messageOf, showNotice } from "../messages";
import { caveats } from "../navigation/findings";
import { documentOf, rangeOf, type ShownPlace } from "../places";
import type { Checked, Problem } from "../protocol";
import { editorRange } from "../ranges";
import { folderOf } from "../requester";
import type { Server } from "../server";
import { Tracker } from "../tracking/tracker";
import { counted } from "../views/labels";
import { grouped, heading } from "../views/rows";

// "Save All" and a checkout then give one check.
const PAUSE_MS = 300;
const INDEXING_POLL_MS = 500;
const MAX_PROBLEMS = 10_000;

interface Shown {
  tracker: Tracker;
  problems: (Problem & ShownPlace)[];
  /** The user asked for these, so they show though the setting is off. */
  isAskedFor: boolean;
}

export class Problems implements vscode.Disposable {
  private readonly diagnostics = vscode.languages.createDiagnosticCollection("caretd");
  /** These three are by the URI of a folder. */
  private readonly shown = new Map<string, Shown>();
  private readonly awaited = new Map<string, Tracker>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly listeners: vscode.Disposable;

  constructor(private readonly server: Server) {
    const disk = vscode.workspace.createFileSystemWatcher("**/*");
    const checkAt = (uri: vscode.Uri) => this.checkSoon(folderOf(uri));
    // An agent's edit, a commit or a revert may mend what is shown.
    const verifyAt = (uri: vscode.Uri) =>
      this.shown.get(folderOf(uri)?.uri.toString() ?? "")?.problems[0] && checkAt(uri);
    this.listeners = vscode.Disposable.from(
      disk,
      disk.onDidCreate(verifyAt),
      disk.onDidChange(verifyAt),
      disk.onDidDelete(verifyAt),
      vscode.workspace.onDidChangeTextDocument(({ document }) => !document.isDirty && verifyAt(document.uri)),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => checkAt(uri)),
      vscode.workspace.onDidSaveNotebookDocument(({ uri }) => checkAt(uri)),
      vscode.workspace.onDidDeleteFiles(({ files }) => files.forEach(checkAt)),
      vscode.workspace.onDidRenameFiles(({ files }) => files.forEach(({ newUri }) => checkAt(newUri))),
      vscode.workspace.onDidChangeWorkspaceFolders(({ removed }) => removed.forEach((each) => this.replace(each))),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration("caretd.checkOnSave")) this.startAfresh();
      }),
      server.onDidChange(() => server.state === "running" && this.startAfresh()),
    );
  }

  /** For the command, which also says what was not checked. */
  async checkNow(folder: vscode.WorkspaceFolder): Promise<void> {
    const checked = await this.check(folder, true);
    const found = checked.total ? counted(checked.total, "problem") : "No problems found";
    showNotice(heading(`${found} in the changes to ${folder.name} since the last commit`, ...caveats(checked)));
    if (checked.total) await vscode.commands.executeCommand("workbench.panel.markers.view.focus");
  }

  dispose(): void {
    for (const timer of this.timers.values()) clearTimeout(timer);
    const trackers = [...this.shown.values()].map(({ tracker }) => tracker);
    vscode.Disposable.from(this.listeners, this.diagnostics, ...trackers).dispose();
  }

  private startAfresh(): void {
    for (const folder of vscode.workspace.workspaceFolders ?? []) {
      this.replace(folder);
      this.checkSoon(folder);
    }
  }

  private checkSoon(folder?: vscode.WorkspaceFolder, pause = PAUSE_MS): void {
    if (!folder) return;
    const key = folder.uri.toString();
    const run = async () => {
      try {
        // What the user asked for is kept true until it is mended.
        const isAskedFor = this.shown.get(key)?.isAskedFor ?? false;
        if (!isAskedFor && !isOn(folder.uri)) return;
        const { state } = await this.server.request("caretd/status", {});
        if (state === "indexing") this.checkSoon(folder, INDEXING_POLL_MS);
        else await this.check(folder, isAskedFor);
      } catch (error) {
        // As in a folder with no git repository, where a notice at each save would only annoy.
        this.server.log.info(`${folder.name} is not checked: ${messageOf(error)}`);
      }
    };
    clearTimeout(this.timers.get(key));
    this.timers.set(
      key,
      setTimeout(() => void run(), pause),
    );
  }

  private async check(folder: vscode.WorkspaceFolder, isAskedFor: boolean): Promise<Checked> {
    const [key, tracker] = [folder.uri.toString(), new Tracker()];
    this.awaited.set(key, tracker);
    let checked: Checked | undefined;
    try {
      checked = await tracker.follow(
        () => this.server.request("caretd/check", { folder: key, limit: MAX_PROBLEMS }),
        ({ problems }) => problems,
      );
      return checked;
    } finally {
      const problems = checked?.problems ?? [];
      if (this.awaited.get(key) !== tracker) tracker.dispose();
      else this.replace(folder, { tracker, problems, isAskedFor: isAskedFor && problems.length > 0 });
    }
  }

  private replace(folder: vscode.WorkspaceFolder, shown?: Shown): void {
    const key = folder.uri.toString();
    this.awaited.delete(key);
    this.shown.get(key)?.tracker.dispose();
    this.shown.delete(key);
    if (shown) this.shown.set(key, shown);
    shown?.tracker.onDidMove(() => this.draw());
    this.draw();
  }

  private draw(): void {
    const problems = [...this.shown.values()].flatMap(({ problems, isAskedFor }) =>
      problems.filter((each) => !each.isLost && (isAskedFor || isOn(vscode.Uri.parse(each.uri)))),
    );
    const byDocument = grouped(problems, (each) => documentOf(each)?.toString() ?? "");
    this.diagnostics.clear();
    this.diagnostics.set([...byDocument].map(([uri, inside]) => [vscode.Uri.parse(uri), inside.map(diagnosticOf)]));
  }
}

function isOn(uri: vscode.Uri): boolean {
  return vscode.workspace.getConfiguration("caretd", uri).get<boolean>("checkOnSave", true);
}

function diagnosticOf(problem: Problem): vscode.Diagnostic {
  const { message, code, cause } = problem;
  const diagnostic = new vscode.Diagnostic(editorRange(rangeOf(problem) ?? problem.range), message);
  // Other causes are gone, and their lines are those of the last commit.
  if (cause && (code === "arguments" || code === "unimplemented")) {
    const declaration = new vscode.Location(vscode.Uri.parse(cause.uri), editorRange(cause.selectionRange));
    const note = `${cause.qualifiedName} is declared here`;
    diagnostic.relatedInformation = [new vscode.DiagnosticRelatedInformation(declaration, note)];
  }
  return Object.assign(diagnostic, { source: "caretd", code });
}
