// Messages may quote a workspace's text, which VS Code must not read as links or icons.

import * as vscode from "vscode";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

export function showError(message: string, ...actions: string[]): Thenable<string | undefined> {
  return vscode.window.showErrorMessage(withoutLinks(message), ...actions);
}

export function showNotice(message: string): void {
  void vscode.window.showInformationMessage(withoutLinks(message));
}
