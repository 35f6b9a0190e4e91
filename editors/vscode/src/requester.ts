// Turns the editor's state (cursor, problems, pins, mode and budget) into requests for context.

import * as vscode from "vscode";
import type { Pins } from "./pins/pins";
import type { Context, ContextOptions, CursorParams, Diagnostic } from "./protocol";
import { wirePosition, wireRange } from "./ranges";
import type { Server } from "./server";

export const NO_CURSOR = "Open a file of this workspace first.";

const NOTEBOOK_CELL = "vscode-notebook-cell";
const MODE_KEY = "mode";
const MAX_DIAGNOSTICS = 50;

export interface Place {
  uri: vscode.Uri;
  position: vscode.Position;
  selection?: vscode.Range;
}

export class Requester implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the cursor, or anything else that goes into a request, has changed. */
  readonly onDidChange = this.changed.event;
  /** The last cursor in a file of the workspace. While that is open, it stays as a chat or a preview has the focus. */
  cursor: Place | undefined;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly pins: Pins,
    private readonly storage: vscode.Memento,
  ) {
    this.listeners = vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor(() => this.noteCursor()),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor === vscode.window.activeTextEditor) this.noteCursor();
      }),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => closed.length && this.noteCursor()),
      vscode.languages.onDidChangeDiagnostics(({ uris }) => {
        if (uris.some((uri) => this.isCursorIn(uri))) this.changed.fire();
      }),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration("caretd.mode")) this.chooseMode(undefined);
        else if (event.affectsConfiguration("caretd.budget")) this.changed.fire();
      }),
      pins.onDidChange(() => this.changed.fire()),
    );
    this.noteCursor();
  }

  /** The mode from "Switch Mode", which outranks the setting. */
  get chosenMode(): string | undefined {
    return this.storage.get<string>(MODE_KEY);
  }

  chooseMode(mode: string | undefined): void {
    void this.storage.update(MODE_KEY, mode);
    this.changed.fire();
  }

  context(options: ContextOptions = {}, place = this.cursor, token?: vscode.CancellationToken): Promise<Context> {
    const settings = vscode.workspace.getConfiguration("caretd", place?.uri);
    const params = {
      ...(place ? this.describe(place) : { pins: this.pins.placed }),
      ...options,
      mode: options.mode ?? this.chosenMode ?? (settings.get<string>("mode") || undefined),
      budget: options.budget ?? configuredBudget(place),
    };
    return this.server.request("caretd/context", params, token);
  }

  /** For what needs a place. */
  requireCursor(): Place {
    if (!this.cursor) throw new Error(NO_CURSOR);
    return this.cursor;
  }

  reportCursor(): void {
    if (this.cursor) this.server.reportCursor(this.describe(this.cursor));
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private describe({ uri, position, selection }: Place): CursorParams {
    return {
      textDocument: { uri: uri.toString() },
      position: wirePosition(position),
      selection: selection && !selection.isEmpty ? wireRange(selection) : undefined,
      diagnostics: diagnosticsNear(uri, position),
      pins: this.pins.placed,
    };
  }

  private isCursorIn(uri: vscode.Uri): boolean {
    return uri.toString() === this.cursor?.uri.toString();
  }

  private noteCursor(): void {
    const editor = vscode.window.activeTextEditor;
    if (editor && isInWorkspace(editor.document.uri)) {
      this.cursor = { uri: editor.document.uri, position: editor.selection.active, selection: editor.selection };
    } else if (this.cursor && (editor?.document.uri.scheme === "file" || !hasTab(this.cursor.uri))) {
      this.cursor = undefined;
    } else {
      return;
    }
    this.changed.fire();
  }
}

export function configuredBudget(place?: Place): number | undefined {
  return vscode.workspace.getConfiguration("caretd", place?.uri).get<number | null>("budget") ?? undefined;
}

export function isInWorkspace(uri: vscode.Uri): boolean {
  return uri.scheme === "untitled" || folderOf(uri) !== undefined;
}

export function folderOf(uri: vscode.Uri): vscode.WorkspaceFolder | undefined {
  const file = uri.scheme === NOTEBOOK_CELL ? vscode.Uri.file(uri.fsPath) : uri;
  return file.scheme === "file" ? vscode.workspace.getWorkspaceFolder(file) : undefined;
}

function hasTab(uri: vscode.Uri): boolean {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs.map(({ input }) => input as { uri?: vscode.Uri; modified?: vscode.Uri } | undefined))
    .some((input) => (input?.uri ?? input?.modified)?.path === uri.path);
}

function diagnosticsNear(uri: vscode.Uri, position: vscode.Position): Diagnostic[] {
  const distance = ({ range }: vscode.Diagnostic) => Math.abs(range.start.line - position.line);
  return vscode.languages
    .getDiagnostics(uri)
    .toSorted((a, b) => a.severity - b.severity || distance(a) - distance(b))
    .slice(0, MAX_DIAGNOSTICS)
    .map(({ range, message, severity }) => ({ range: wireRange(range), message, severity: severity + 1 }));
}
