// The commands of the palette and the menus.

import * as vscode from "vscode";
import { showImpact } from "./changes/impact";
import type { Problems } from "./changes/problems";
import type { Renamer } from "./changes/rename";
import { offerTests } from "./changes/tests";
import type { Follower } from "./follower";
import { install } from "./installation";
import { messageOf, showError, withoutIcons } from "./messages";
import { chooseDirection, hierarchyAt } from "./navigation/hierarchy";
import { referencesAt } from "./navigation/references";
import { pickRoute } from "./navigation/routes";
import type { Pins } from "./pins/pins";
import { folderOf, type Requester } from "./requester";
import type { Server } from "./server";
import { usage } from "./views/labels";
import { showPreview } from "./views/preview";
import type { ResultsTree } from "./views/resultsTree";
import type { Row } from "./views/rows";
import { showSearch } from "./views/search";

const NOTICE_MS = 5000;

interface Parts {
  server: Server;
  requester: Requester;
  follower: Follower;
  pins: Pins;
  results: ResultsTree;
  problems: Problems;
  renamer: Renamer;
}

export function registerCommands(parts: Parts): vscode.Disposable {
  const { server, requester, follower, pins, results, problems, renamer } = parts;
  const inFolder = (run: (folder: vscode.WorkspaceFolder) => unknown) => async () => {
    const folder = await chooseFolder(requester);
    return folder && run(folder);
  };
  const commands: Record<string, (row?: Row) => unknown> = {
    showContext: showPreview,
    copyContext: () => copyContext(requester),
    listAllDropped: () => follower.listAllDropped(),
    search: () => showSearch(server),
    findReferences: () => results.show((tracker) => referencesAt(server, tracker, requester.requireCursor())),
    showHierarchy: async () => {
      const [place, direction] = [requester.requireCursor(), await chooseDirection()];
      if (direction) await results.show((tracker) => hierarchyAt(server, tracker, place, direction));
    },
    goToRoute: () => pickRoute(server),
    check: inFolder((folder) => problems.checkNow(folder)),
    rename: () => renamer.start(requester.requireCursor()),
    showImpact: inFolder((folder) => showImpact(server, results, folder)),
    runTests: inFolder(async ({ uri }) =>
      offerTests(await server.request("caretd/impact", { folder: uri.toString() })),
    ),
    closeResults: () => results.close(),
    openRow: (row) => row?.open?.(),
    toggleCheck: () => toggle("checkOnSave", "check on save"),
    toggleNavigation: () => toggle("navigation", "standard navigation"),
    install: () => install(server),
    switchMode: () => switchMode(server, requester),
    pin: () => pinCursor(requester, pins),
    unpin: (row) => row?.pin && pins.remove(row.pin),
    clearPins: () => pins.clear(),
    restart: () => server.restart(),
    showLog: () => server.log.show(),
  };
  const registrations = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`caretd.${name}`, async (row?: Row) => {
      try {
        await run(row);
      } catch (error) {
        void showError(messageOf(error));
      }
    }),
  );
  return vscode.Disposable.from(...registrations);
}

async function copyContext(requester: Requester): Promise<void> {
  const context = await requester.context({}, requester.requireCursor());
  await vscode.env.clipboard.writeText(context.text);
  vscode.window.setStatusBarMessage(`Copied the context: ${usage(context)}`, NOTICE_MS);
}

/** That of the cursor's file. With no cursor and several folders, the user chooses. */
async function chooseFolder({ cursor }: Requester): Promise<vscode.WorkspaceFolder | undefined> {
  const [first, second] = vscode.workspace.workspaceFolders ?? [];
  if (!first) throw new Error("Open a folder to use caretd.");
  return (cursor && folderOf(cursor.uri)) ?? (second ? vscode.window.showWorkspaceFolderPick() : first);
}

async function toggle(key: string, title: string): Promise<void> {
  const settings = vscode.workspace.getConfiguration("caretd", null);
  const isOn = !settings.get<boolean>(key);
  // Where the setting stands already. Otherwise among the user's, so that nothing is written inside the workspace.
  await settings.update(key, isOn, settings.inspect(key)?.workspaceValue === undefined);
  vscode.window.setStatusBarMessage(`caretd's ${title} is ${isOn ? "on" : "off"}`, NOTICE_MS);
}

async function switchMode(server: Server, requester: Requester): Promise<void> {
  const { modes } = await server.request("caretd/status", {});
  const choices = [...new Set(["auto", ...modes]), undefined].map((mode) => ({
    mode,
    label: mode === undefined ? "As in the settings" : withoutIcons(mode),
    description: mode === requester.chosenMode ? "current" : undefined,
  }));
  const choice = await vscode.window.showQuickPick(choices, { placeHolder: "The mode for this workspace" });
  if (choice) requester.chooseMode(choice.mode);
}

function pinCursor({ cursor }: Requester, pins: Pins): void {
  const document = vscode.window.activeTextEditor?.document;
  if (!cursor || document?.uri.toString() !== cursor.uri.toString()) {
    throw new Error("Only a file of this workspace can be pinned.");
  }
  pins.add(document, cursor.selection);
}
