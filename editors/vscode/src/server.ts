// The life of the `caretd lsp` process, and requests to it.

import { homedir } from "node:os";
import * as vscode from "vscode";
import { CloseAction, ErrorAction, LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import { configuredExecutable, findExecutable, INSTALL_COMMAND } from "./executable";
import { messageOf } from "./messages";
import type { Interpreter } from "./interpreter";
import type { CursorParams, Requests } from "./protocol";

const MAX_CRASHES = 4;
const CRASH_MEMORY_MS = 180_000;

export type ServerState = "starting" | "running" | "stopped" | "missing" | "no folder";

export class Server {
  readonly log = vscode.window.createOutputChannel("caretd", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  state: ServerState = "starting";
  executable: string | undefined;
  private client: LanguageClient | undefined;
  // Starts and stops queue here, so that two restarts never leave two processes.
  private transitions = Promise.resolve();
  private crashTimes: number[] = [];

  constructor(private readonly interpreter: Interpreter) {
    interpreter.onDidChange(() => this.reportInterpreter());
  }

  restart(): Promise<void> {
    this.transitions = this.transitions.then(() => this.disconnect()).then(() => this.connect());
    return this.transitions;
  }

  stop(): Promise<void> {
    this.transitions = this.transitions.then(() => this.disconnect());
    return this.transitions;
  }

  /** Why requests cannot be answered now, in words for the user. */
  get obstacle(): string | undefined {
    switch (this.state) {
      case "running":
        return undefined;
      case "starting":
        return "caretd is starting.";
      case "stopped":
        return 'caretd has stopped. "caretd: Show Log" says why, and "caretd: Restart" starts it again.';
      case "no folder":
        return "Open a folder to use caretd.";
      case "missing":
        return (
          `The program "${configuredExecutable()}" was not found. ` +
          `Run "${INSTALL_COMMAND}" in a clone of caretd, or set caretd.path.`
        );
    }
  }

  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]["params"],
    token?: vscode.CancellationToken,
  ): Promise<Requests[Method]["result"]> {
    await this.transitions;
    if (!this.client || this.state !== "running") throw new Error(this.obstacle);
    // An undefined token would be sent as a second parameter.
    return token ? this.client.sendRequest(method, params, token) : this.client.sendRequest(method, params);
  }

  reportCursor(cursor: CursorParams): void {
    this.notify("caretd/didMoveCursor", cursor);
  }

  private reportInterpreter(): void {
    const settings = { caretd: { pythonPath: this.interpreter.path ?? null } };
    // After a start that is under way, which may have sent the one before.
    void this.transitions.then(() => this.notify("workspace/didChangeConfiguration", { settings }));
  }

  private notify(method: string, params: object): void {
    if (this.state !== "running") return;
    this.client?.sendNotification(method, params).catch((error: unknown) => {
      this.log.warn(messageOf(error));
    });
  }

  private async connect(): Promise<void> {
    this.executable = await findExecutable();
    if (!vscode.workspace.workspaceFolders?.length) {
      this.enter("no folder");
    } else if (!this.executable) {
      this.enter("missing");
    } else {
      this.enter("starting");
      this.client = this.createClient(this.executable);
      await this.client.start().catch((error: unknown) => this.log.error(messageOf(error)));
      this.enter(this.client.isRunning() ? "running" : "stopped");
    }
  }

  private createClient(command: string): LanguageClient {
    const navigates = vscode.workspace.getConfiguration("caretd").get<boolean>("navigation");
    const client = new LanguageClient(
      "caretd",
      // The root comes with `initialize`; outside the workspace, none of its files can shadow a module.
      { command, args: navigates ? ["lsp", "--navigation"] : ["lsp"], options: { cwd: homedir() } },
      {
        documentSelector: [{ scheme: "file" }, { scheme: "untitled" }],
        initializationOptions: () => ({ pythonPath: this.interpreter.path }),
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        // These would double the entries of the language's own server in "Go to Symbol in Workspace".
        middleware: navigates ? {} : { provideWorkspaceSymbols: () => [] },
        // The library's own restarts would race with ours.
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => ({ action: CloseAction.DoNotRestart, handled: true, message: "caretd lsp has ended." }),
        },
        initializationFailedHandler: () => false,
      },
    );
    client.onDidChangeState(({ oldState }) => {
      if (client === this.client && oldState === State.Running) this.recover();
    });
    return client;
  }

  private recover(): void {
    const now = Date.now();
    this.crashTimes = [...this.crashTimes.filter((time) => now - time < CRASH_MEMORY_MS), now];
    if (this.crashTimes.length > MAX_CRASHES) this.enter("stopped");
    else void this.restart();
  }

  private async disconnect(): Promise<void> {
    const client = this.client;
    if (!client) return;
    this.client = undefined;
    this.enter("starting");
    await client.dispose().catch((error: unknown) => this.log.warn(messageOf(error)));
  }

  private enter(state: ServerState): void {
    this.state = state;
    this.changed.fire();
  }
}
