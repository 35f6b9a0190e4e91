// Keeps the context for the cursor, and the daemon's status, up to date for everything that shows them.

import * as vscode from "vscode";
import { messageOf } from "./messages";
import type { Pins, StoredPin } from "./pins/pins";
import type { Context, Status } from "./protocol";
import { isInWorkspace, NO_CURSOR, type Place, type Requester } from "./requester";
import type { Server } from "./server";

const TYPING_PAUSE_MS = 150;
// Long enough for the daemon's own watcher to have seen the same change.
const DISK_PAUSE_MS = 500;
const INDEXING_POLL_MS = 1000;
const MAX_DROPPED = 10_000;

export interface Snapshot {
  status?: Status;
  context?: Context;
  /** The cursor and the pins that the context was asked for with. */
  place?: Place;
  pins: StoredPin[];
  /** Why there is no context. */
  problem?: string;
  /** Whether that is because a request failed. */
  failed?: boolean;
}

export class Follower implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Snapshot>();
  readonly onDidChange = this.changed.event;
  snapshot: Snapshot = { pins: [] };
  /** The cursor for which the user has asked to see all that was dropped. */
  private unabridged: Place | undefined;
  private timer: NodeJS.Timeout | undefined;
  private running: vscode.CancellationTokenSource | undefined;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly requester: Requester,
    private readonly pins: Pins,
  ) {
    const disk = vscode.workspace.createFileSystemWatcher("**/*");
    this.listeners = vscode.Disposable.from(
      disk,
      disk.onDidCreate((uri) => this.noteDiskChange(uri)),
      disk.onDidChange((uri) => this.noteDiskChange(uri)),
      disk.onDidDelete((uri) => this.noteDiskChange(uri)),
      server.onDidChange(() => this.refreshIn(0)),
      requester.onDidChange(() => this.refreshIn(TYPING_PAUSE_MS)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (isInWorkspace(document.uri)) this.refreshIn(TYPING_PAUSE_MS);
      }),
      // The command line and MCP follow the editor that was active last.
      vscode.window.onDidChangeWindowState(({ focused, active }) => {
        if (focused && active) this.refreshIn(TYPING_PAUSE_MS);
      }),
    );
  }

  listAllDropped(): void {
    this.unabridged = this.requester.cursor;
    this.refreshIn(0);
  }

  dispose(): void {
    this.listeners.dispose();
    this.cancel();
  }

  private noteDiskChange(uri: vscode.Uri): void {
    const items = [...(this.snapshot.context?.items ?? []), ...this.snapshot.pins];
    const isShown = items.some((item) => item.uri && vscode.Uri.parse(item.uri).path === uri.path);
    if (isShown || uri.path.endsWith("/caretd.toml")) this.refreshIn(DISK_PAUSE_MS);
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.running?.cancel();
    this.running = undefined;
  }

  private refreshIn(milliseconds: number): void {
    this.cancel();
    this.timer = setTimeout(() => void this.refresh(), milliseconds);
  }

  private async refresh(): Promise<void> {
    const { token } = (this.running = new vscode.CancellationTokenSource());
    const snapshot = await this.fetch(token);
    if (token.isCancellationRequested) return;
    this.running = undefined;
    this.snapshot = snapshot;
    this.changed.fire(snapshot);
    // What a warning says is missing does not come by waiting.
    const isLoading = snapshot.context?.complete === false && !snapshot.context.warnings.length;
    if (snapshot.status?.state === "indexing" || isLoading) this.refreshIn(INDEXING_POLL_MS);
  }

  private async fetch(token: vscode.CancellationToken): Promise<Snapshot> {
    if (this.server.obstacle) return { pins: this.pins.all, problem: this.server.obstacle };
    this.requester.reportCursor();
    let status: Status | undefined;
    try {
      status = await this.server.request("caretd/status", {}, token);
      const [place, pins] = [this.requester.cursor, this.pins.all];
      if (!place) return { status, pins, problem: NO_CURSOR };
      // Traces of every cursor move would crowd out the assistants' requests.
      const options = { trace: false, droppedLimit: place === this.unabridged ? MAX_DROPPED : undefined };
      return { status, place, pins, context: await this.requester.context(options, place, token) };
    } catch (error) {
      return { status, pins: this.pins.all, problem: messageOf(error), failed: true };
    }
  }
}
