// The entry point: it puts the parts together.

import * as vscode from "vscode";
import { type Api, createApi } from "./api";
import { registerWithCopilot } from "./assistants/copilot";
import { registerMcpServer } from "./assistants/mcp";
import { registerTool } from "./assistants/tool";
import { Problems } from "./changes/problems";
import { Renamer } from "./changes/rename";
import { registerCommands } from "./commands";
import { findExecutable } from "./executable";
import { Follower } from "./follower";
import { offerInstallation } from "./installation";
import { Interpreter } from "./interpreter";
import { Pins } from "./pins/pins";
import { Requester } from "./requester";
import { Server } from "./server";
import { showContextTree } from "./views/contextTree";
import { providePreview } from "./views/preview";
import { ResultsTree } from "./views/resultsTree";
import { showStatusBar } from "./views/statusBar";

let activeServer: Server | undefined;

export function activate({ subscriptions, workspaceState }: vscode.ExtensionContext): Api {
  const interpreter = new Interpreter();
  const server = (activeServer = new Server(interpreter));
  const pins = new Pins(workspaceState);
  const requester = new Requester(server, pins, workspaceState);
  const follower = new Follower(server, requester, pins);
  const results = new ResultsTree();
  const problems = new Problems(server);
  const renamer = new Renamer(server, results);
  const followExecutable = async () => {
    if ((await findExecutable()) !== server.executable) await server.restart();
  };
  subscriptions.push(
    interpreter,
    pins,
    requester,
    follower,
    results,
    problems,
    renamer,
    offerInstallation(server),
    showStatusBar(server, follower),
    showContextTree(follower),
    providePreview(follower),
    registerCommands({ server, requester, follower, pins, results, problems, renamer }),
    registerTool(requester),
    registerMcpServer(server),
    registerWithCopilot(server, requester),
    vscode.workspace.onDidGrantWorkspaceTrust(followExecutable),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("caretd.navigation")) await server.restart();
      else if (event.affectsConfiguration("caretd.path")) await followExecutable();
    }),
  );
  void server.restart();
  return createApi(server, requester, follower);
}

export function deactivate(): Promise<void> | undefined {
  return activeServer?.stop();
}
