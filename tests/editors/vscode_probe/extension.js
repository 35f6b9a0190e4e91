// Uses caretd as other extensions do. It runs each call that a test leaves in call.json.

const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");

const providers = [];
const problems = vscode.languages.createDiagnosticCollection("probe");

const calls = {
  async open(name, line, character) {
    const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);
    const selection = new vscode.Range(line, character, line, character);
    await vscode.commands.executeCommand("vscode.open", uri, { selection });
  },

  async api(method, ...args) {
    const api = await vscode.extensions.getExtension("caretd.caretd").activate();
    return api[method](...args);
  },

  // This model counts a token for each character, far more than caretd's encoding does.
  async tool(input, tokenBudget) {
    const tokenizationOptions = tokenBudget ? { tokenBudget, countTokens: async (text) => text.length } : undefined;
    const result = await vscode.lm.invokeTool("caretd_context", { input, tokenizationOptions });
    return result.content.map((part) => part.value).join("");
  },

  async copilot() {
    const { document, selection } = vscode.window.activeTextEditor;
    const { line, character } = selection.active;
    const documentContext = { uri: document.uri.toString(), position: { line, character } };
    const [{ id, resolver }] = providers;
    // As a user who types on: a busy machine may miss one deadline.
    for (let attempt = 0; attempt < 200; attempt++) {
      const request = { documentContext, timeoutEnd: Date.now() + 150 };
      const items = await resolver.resolve(request, new vscode.CancellationTokenSource().token);
      if (items.length) return { id, items, onTimeout: resolver.resolveOnTimeout(request) };
    }
    throw new Error("no items");
  },

  report(message) {
    const { document, selection } = vscode.window.activeTextEditor;
    problems.set(document.uri, message ? [new vscode.Diagnostic(selection, message)] : []);
  },

  // As an agent does: VS Code starts the server that caretd offers, and lists its tools among its own.
  async mcp(name, input) {
    await vscode.commands.executeCommand("workbench.mcp.startServer", "*", { waitForLiveTools: true });
    const offered = () => vscode.lm.tools.map((tool) => tool.name).filter((each) => each.startsWith("mcp_caretd_"));
    for (let attempt = 0; attempt < 500 && !offered().length; attempt++) await new Promise((go) => setTimeout(go, 100));
    const result = await vscode.lm.invokeTool(`mcp_caretd_${name}`, { input });
    return { tools: offered(), text: result.content.map((part) => part.value).join("") };
  },

  async definitions() {
    const { document, selection } = vscode.window.activeTextEditor;
    const found = await vscode.commands.executeCommand("vscode.executeDefinitionProvider", document.uri, selection.active);
    return found.map((place) => path.basename((place.uri ?? place.targetUri).path));
  },

  // Unlike the keyboard, this needs no focus and adds no indentation.
  insert(text) {
    const editor = vscode.window.activeTextEditor;
    return editor.edit((change) => change.insert(editor.selection.active, text));
  },

  async reset() {
    const commands = ["action.files.saveAll", "action.closeAllEditors", "action.terminal.killAll", "action.closePanel"];
    for (const each of commands) await vscode.commands.executeCommand(`workbench.${each}`);
    for (const each of ["notifications.clearAll", "caretd.closeResults"]) await vscode.commands.executeCommand(each);
  },

  problems: () =>
    vscode.languages
      .getDiagnostics()
      .flatMap(([uri, found]) => found.filter(({ source }) => source === "caretd").map((each) => [uri, each]))
      .map(([uri, { range, code, message }]) => {
        return `${vscode.workspace.asRelativePath(uri)}:${range.start.line + 1} ${code}: ${message}`;
      }),

  configure: (key, value, section = "caretd") =>
    vscode.workspace.getConfiguration(section).update(key, value ?? undefined, true),
  closeEditor: () => vscode.commands.executeCommand("workbench.action.closeActiveEditor"),
  clipboard: () => vscode.env.clipboard.readText(),
};

async function answerCall() {
  const call = path.join(process.env.PROBE_FOLDER, "call.json");
  if (!fs.existsSync(call)) return;
  const { name, args, answer } = JSON.parse(fs.readFileSync(call, "utf8"));
  fs.unlinkSync(call);
  // A round trip to the window, after which all that was typed or clicked before has arrived here.
  await vscode.commands.executeCommand("setContext", "probe", true);
  let reply;
  try {
    reply = { result: (await calls[name](...args)) ?? null };
  } catch (error) {
    reply = { error: error.message };
  }
  fs.writeFileSync(`${answer}.new`, JSON.stringify(reply));
  fs.renameSync(`${answer}.new`, answer);
}

exports.activate = () => {
  setInterval(answerCall, 30);
  const registerContextProvider = (provider) => {
    providers.push(provider);
    return new vscode.Disposable(() => providers.pop());
  };
  return { getAPI: () => ({ getContextProviderAPI: () => ({ registerContextProvider }) }) };
};
