// Finds the termpin command and starts its language server.
const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

function findCommand() {
  const configuredPath = vscode.workspace.getConfiguration("termpin").get("path");
  const program = process.platform === "win32" ? "Scripts/termpin.exe" : "bin/termpin";
  const workspaceFolders = vscode.workspace.workspaceFolders ?? [];
  const candidates = workspaceFolders.flatMap(({ uri }) =>
    [".venv", "venv"].map((name) => path.join(uri.fsPath, name, program)),
  );
  return configuredPath || candidates.find(fs.existsSync) || "termpin";
}

exports.activate = async () => {
  const server = { command: findCommand(), args: ["lsp"] };
  // Selects every file: the server filters pages itself, and reads unsaved configs and word lists.
  client = new LanguageClient("termpin", "Termpin", server, { documentSelector: [{ scheme: "file" }] });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Cannot run ${server.command}. Install Termpin, or set termpin.path.`);
  }
};

exports.deactivate = () => client?.stop();
