// The command for the tests that a change reaches. It is typed into a terminal, and the user presses Enter.

import * as vscode from "vscode";
import { showNotice } from "../messages";
import type { Impact } from "../protocol";
import { folderOf } from "../requester";
import { counted } from "../views/labels";

const TERMINAL = "caretd tests";
// The commands are quoted for these. Another shell may run a part of a file's name.
const POSIX_SHELL = /(^|[\\/])(ba|da|k|z)?sh(\.exe)?$/;

export async function offerTests({ commands, tests }: Impact): Promise<void> {
  if (!commands.length) {
    const files = counted(new Set(tests.map((test) => test.path)).size, "test file");
    const unknown = `caretd knows no command for the ${files} that "caretd: Show Impact of Changes" lists.`;
    showNotice(tests.length ? unknown : "No test is seen to reach a change since the last commit.");
    return;
  }
  if (!vscode.workspace.isTrusted) throw new Error("Tests run the workspace's code, so trust the workspace first.");
  const [command, isPosix] = [commands.join("; "), POSIX_SHELL.test(vscode.env.shell)];
  if (!isPosix && process.platform === "win32") {
    await vscode.env.clipboard.writeText(command);
    showNotice("Copied the command. It is written for a POSIX shell, such as Git Bash.");
    return;
  }
  // A new one, since an old one may have left the folder, or hold half a command.
  const cwd = vscode.workspace.workspaceFolders?.[0]?.uri;
  const terminal = vscode.window.createTerminal({ name: TERMINAL, cwd, shellPath: isPosix ? undefined : "/bin/sh" });
  terminal.show();
  terminal.sendText(command, false);
  if (vscode.workspace.textDocuments.some(({ isDirty, uri }) => isDirty && folderOf(uri))) {
    showNotice("Save your changes first: the tests read the saved files.");
  }
}
