// Keeps the places of some answers on their code, through edits, changes on disk and renamed files.

import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import { splitLines } from "../lines";
import { documentOf, lineReader, open, rangeOf, type ShownPlace } from "../places";
import { relocator } from "./relocation";

const TYPING_PAUSE_MS = 300;

/** Places as an answer gave them, with the text that they were in. */
interface Origin {
  lines: string[];
  places: [ShownPlace, Range | undefined][];
}

export class Tracker implements vscode.Disposable {
  private readonly moved = new vscode.EventEmitter<void>();
  /** Fires when a file that holds a place has changed. */
  readonly onDidMove = this.moved.event;
  /** By the URI of a file or an open cell. */
  private readonly origins = new Map<string, Origin[]>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly disk = vscode.workspace.createFileSystemWatcher("**/*");
  private readonly listeners = vscode.Disposable.from(
    this.disk,
    this.disk.onDidCreate((uri) => this.noteChange(uri)),
    this.disk.onDidChange((uri) => this.noteChange(uri)),
    this.disk.onDidDelete((uri) => this.noteChange(uri)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.noteChange(document.uri)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.noteChange(uri)),
    vscode.workspace.onDidRenameFiles(({ files }) => {
      for (const { oldUri, newUri } of files) this.followRename(oldUri.toString(), newUri.toString());
    }),
  );

  /** Asks, and from then on updates the answer's own places. */
  async follow<Answer>(ask: () => Promise<Answer>, placesOf: (answer: Answer) => ShownPlace[]): Promise<Answer> {
    // The user may type on while the server works.
    const asked = new Map(vscode.workspace.textDocuments.map((each) => [each.uri.toString(), each.getText()]));
    const answer = await ask();
    const read = lineReader((uri) => {
      const text = asked.get(uri.toString());
      return text === undefined ? undefined : splitLines(text);
    });
    const places = placesOf(answer);
    const texts = await Promise.all(places.map(read));
    const origins = new Map<string[], Origin>();
    for (const [at, place] of places.entries()) {
      const [lines, uri, range] = [texts[at], documentOf(place), rangeOf(place)];
      if (!lines || !uri) continue;
      const origin = origins.get(lines) ?? this.addOrigin(uri, lines);
      origins.set(lines, origin);
      origin.places.push([place, range]);
      place.lineText = range && lines[range.start.line];
    }
    const isEdited = (each: vscode.TextDocument) => asked.get(each.uri.toString()) !== each.getText();
    for (const { uri } of vscode.workspace.textDocuments.filter(isEdited)) this.noteChange(uri);
    return answer;
  }

  /** Does not wait for a pause in typing, nor for the news of a change on disk. */
  async catchUp(place: ShownPlace): Promise<void> {
    await this.update(documentOf(place)?.toString() ?? "");
  }

  async open(place: ShownPlace): Promise<void> {
    await this.catchUp(place);
    await open(place);
  }

  dispose(): void {
    for (const timer of this.timers.values()) clearTimeout(timer);
    vscode.Disposable.from(this.listeners, this.moved).dispose();
  }

  private addOrigin(uri: vscode.Uri, lines: string[]): Origin {
    const origin = { lines, places: [] };
    this.origins.set(uri.toString(), [...(this.origins.get(uri.toString()) ?? []), origin]);
    return origin;
  }

  private noteChange(uri: vscode.Uri): void {
    const key = uri.toString();
    if (!this.origins.has(key)) return;
    clearTimeout(this.timers.get(key));
    this.timers.set(
      key,
      setTimeout(() => void this.update(key).then(() => this.moved.fire()), TYPING_PAUSE_MS),
    );
  }

  /** Always from the first text, so that an undo brings a lost place back. */
  private async update(key: string): Promise<void> {
    const read = lineReader();
    for (const { lines, places } of this.origins.get(key) ?? []) {
      const now = places[0] && (await read(places[0][0]));
      const relocate = now && relocator(lines, now);
      for (const [place, range] of places) {
        const found = range && relocate?.(range);
        place.isLost = !now || found?.isLost;
        if (found) (place.cell ?? place).selectionRange = found.range;
        if (found && !found.isLost) place.lineText = now?.[found.range.start.line];
      }
    }
  }

  private followRename(from: string, to: string): void {
    for (const [key, origins] of [...this.origins]) {
      if (key !== from && !key.startsWith(`${from}/`)) continue;
      const uri = vscode.Uri.parse(to + key.slice(from.length));
      this.origins.delete(key);
      this.origins.set(uri.toString(), origins);
      const now = { uri: uri.toString(), path: vscode.workspace.asRelativePath(uri) };
      for (const [place] of origins.flatMap((origin) => origin.places)) Object.assign(place, now);
      this.noteChange(uri);
    }
  }
}
