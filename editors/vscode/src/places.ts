// The places in an answer: opening one, naming it, and showing its line.

import * as path from "node:path";
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import { readLines } from "./lines";
import type { Location } from "./protocol";
import { editorRange } from "./ranges";

/** With what a `Tracker` adds. */
export interface ShownPlace extends Location {
  /** The text of its line. */
  lineText?: string;
  /** The code that stood there has been changed or deleted. */
  isLost?: boolean;
}

export async function open(place: Location): Promise<void> {
  const { uri, cell } = place;
  if (!uri) return;
  let target = vscode.Uri.parse(cell?.uri ?? uri);
  if (target.scheme === "file" && !(await exists(target))) {
    throw new Error(`${vscode.workspace.asRelativePath(target)} has been deleted.`);
  }
  if (cell && !cell.uri) target = (await vscode.workspace.openNotebookDocument(target)).cellAt(cell.index).document.uri;
  const start = rangeOf(place)?.start;
  await vscode.commands.executeCommand("vscode.open", target, {
    selection: start && editorRange({ start, end: start }),
  });
}

/** An answer's paths start at the first folder, unless they are absolute. */
export function fileAt(name: string): { path: string; uri: string } {
  const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? "";
  return { path: name, uri: vscode.Uri.file(path.resolve(root, name)).toString() };
}

/** What follows a file's name: `:12`, or in a notebook ` cell 3:12`. */
export function lineLabel(place: Location): string {
  const range = rangeOf(place);
  return `${place.cell ? ` cell ${place.cell.index + 1}` : ""}${range ? `:${range.start.line + 1}` : ""}`;
}

/** The text of each place's line. */
export function lineTexts(places: Location[]): Promise<string[]> {
  const read = lineReader();
  return Promise.all(places.map(async (place) => (await read(place))?.[rangeOf(place)?.start.line ?? 0]?.trim() ?? ""));
}

/** Gives the lines of a place's file or cell, and reads each once. */
export function lineReader(
  known?: (uri: vscode.Uri) => string[] | undefined,
): (place: Location) => Promise<string[] | undefined> {
  const texts = new Map<string, Promise<string[] | undefined>>();
  const read = async (place: Location) => {
    const uri = documentOf(place);
    const lines = uri && (known?.(uri) ?? (await readLines(uri)));
    return place.cell && !place.cell.uri ? savedCell(lines, place.cell.index) : lines;
  };
  return (place) => {
    const key = `${place.cell?.index ?? ""} ${place.uri ?? ""}`;
    const text = texts.get(key) ?? read(place);
    texts.set(key, text);
    return text;
  };
}

/** The file, or the cell of a notebook that is open. */
export function documentOf(place: Location): vscode.Uri | undefined {
  const uri = place.cell?.uri ?? place.uri;
  return uri ? vscode.Uri.parse(uri) : undefined;
}

/** In its file, or in its cell. */
export function rangeOf(place: Location): Range | undefined {
  const { selectionRange, range } = place.cell ?? place;
  return selectionRange ?? range;
}

function exists(uri: vscode.Uri): Thenable<boolean> {
  return vscode.workspace.fs.stat(uri).then(
    () => true,
    () => false,
  );
}

function savedCell(notebook: string[] | undefined, index: number): string[] | undefined {
  try {
    const { cells } = JSON.parse(notebook?.join("\n") ?? "") as { cells: { source: string | string[] }[] };
    return [cells[index]?.source ?? ""].flat().join("").split("\n");
  } catch {
    return undefined;
  }
}
