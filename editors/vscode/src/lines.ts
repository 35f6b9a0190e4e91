// A file's lines as the editor has them, without opening it: that would put it among the open files in every context.

import * as vscode from "vscode";

const LINE_END = /\r\n|\r|\n/;

export function linesOf(document: vscode.TextDocument): string[] {
  return splitLines(document.getText());
}

export function splitLines(text: string): string[] {
  return text.split(LINE_END);
}

/** Undefined when the file cannot be read as text. */
export async function readLines(uri: vscode.Uri): Promise<string[] | undefined> {
  const opened = () => vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
  const saved = opened() ? undefined : await readSaved(uri);
  const document = opened();
  return document ? linesOf(document) : saved;
}

async function readSaved(uri: vscode.Uri): Promise<string[] | undefined> {
  try {
    return (await vscode.workspace.decode(await vscode.workspace.fs.readFile(uri), { uri })).split(LINE_END);
  } catch {
    return undefined;
  }
}
