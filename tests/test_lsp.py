"""The language server, tested through the pygls client."""

import asyncio
import random

from conftest import BINARY_DIRECTORY, ENVIRONMENT, GLOSSARY, PIN_RULE
from lsprotocol import types
from pygls.lsp.client import LanguageClient

INSERTIONS = [
    "kernell ",
    "the ",
    "``",
    "\n\n",
    "😀",
    "é",
    "QZXT ",
    "*",
    "\n.. ",
    "\r\n",
    "zorp_",
    " ",
]


class Editor:
    def __init__(self, project):
        self.project, self.client = project, LanguageClient("test", "1")
        self.diagnostics, self.version = {}, 0

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def record_diagnostics(params):
            self.diagnostics[params.uri.rpartition("/")[2]] = list(params.diagnostics)

    def identify_document(self, path):
        return types.TextDocumentIdentifier((self.project.root / path).as_uri())

    async def wait_for_diagnostics(self):
        """Sends two requests: the server publishes when idle, so before the second response."""
        for _ in range(2):
            await self.request_hover("none", 0, 0)

    async def open_document(self, path, text):
        item = types.TextDocumentItem(self.identify_document(path).uri, "", 0, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await self.wait_for_diagnostics()

    async def replace_range(self, path, start, end, text):
        self.version += 1
        name = types.VersionedTextDocumentIdentifier(
            version=self.version, uri=self.identify_document(path).uri
        )
        span = types.Range(types.Position(*start), types.Position(*end))
        change = types.TextDocumentContentChangePartial(range=span, text=text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))
        await self.wait_for_diagnostics()

    def request_hover(self, path, *position):
        params = types.HoverParams(self.identify_document(path), types.Position(*position))
        return self.client.text_document_hover_async(params)


def run_editor_session(project, run_steps):
    async def run_session():
        editor = Editor(project)
        await editor.client.start_io(str(BINARY_DIRECTORY / "termpin"), "lsp", env=ENVIRONMENT)
        general = types.GeneralClientCapabilities(position_encodings=["utf-32"])
        capabilities = types.ClientCapabilities(general=general)
        await editor.client.initialize_async(types.InitializeParams(capabilities=capabilities))
        editor.client.initialized(types.InitializedParams())
        try:
            await asyncio.wait_for(run_steps(editor), 100)
        finally:
            await editor.client.shutdown_async(None)
            editor.client.exit(None)
            await editor.client.stop()

    asyncio.run(run_session())


def test_diagnostics_match_cli_after_random_edits(project):
    async def run_steps(editor):
        rng, text = random.Random(1), ""
        await editor.open_document("docs/a.rst", text)
        for _ in range(60):
            lines = text.split("\n")
            line = rng.randrange(len(lines))
            start = rng.randint(0, len(lines[line].rstrip("\r")))
            end, inserted_text = (
                min(start + rng.choice([0, 0, 2]), len(lines[line].rstrip("\r"))),
                rng.choice(INSERTIONS),
            )
            lines[line] = lines[line][:start] + inserted_text + lines[line][end:]
            text = "\n".join(lines)
            await editor.replace_range("docs/a.rst", (line, start), (line, end), inserted_text)
            expected = project.run_termpin_json(
                "check", "--stdin-filename", "docs/a.rst", input=text.encode()
            )
            actual = [
                (
                    diagnostic.code,
                    diagnostic.range.start.line + 1,
                    diagnostic.range.start.character + 1,
                )
                for diagnostic in editor.diagnostics["a.rst"]
            ]
            assert actual == [
                (diagnostic["rule"], diagnostic["line"], diagnostic["column"])
                for diagnostic in expected
            ], text

    run_editor_session(project.write_sphinx_site({"a.rst": ""}), run_steps)


def test_applies_code_actions_and_unsaved_config_changes(project):
    async def run_steps(editor):
        await editor.open_document("docs/a.rst", "\ufeffA kernell and a QZXT.")
        typo, term = editor.diagnostics["a.rst"]
        assert typo.severity < term.severity
        params = types.CodeActionParams(
            editor.identify_document("docs/a.rst"), typo.range, types.CodeActionContext([])
        )
        replace, *_, add, accept = await editor.client.text_document_code_action_async(params)
        texts = [
            change.new_text
            for action in (replace, accept)
            for [change] in action.edit.changes.values()
        ]
        assert texts == ["kernel", "\n\n.. termpin: accept kernell\n"]
        assert [change.range for [change] in replace.edit.changes.values()] == [typo.range]
        command = types.ExecuteCommandParams(add.command, add.arguments)
        await editor.client.workspace_execute_command_async(command)
        await editor.open_document(".wordlist.txt", project.read_file(".wordlist.txt") + "QZXT\n")
        assert editor.diagnostics == {"a.rst": [], ".wordlist.txt": []}

        await editor.open_document("termpin.toml", "[broken")
        assert [name for name, diagnostics in editor.diagnostics.items() for _ in diagnostics] == [
            "termpin.toml"
        ]
        await editor.replace_range("termpin.toml", (0, 0), (1, 0), "spelling.prefer.and = 'or'")
        assert [
            diagnostic.code
            for diagnostics in editor.diagnostics.values()
            for diagnostic in diagnostics
        ] == ["preferred-term"]

    run_editor_session(project.write_sphinx_site({"a.rst": ""}), run_steps)


def test_applies_rule_severities(project):
    async def run_steps(editor):
        await editor.open_document("docs/a.rst", "A kernell is is here.")
        assert len(editor.diagnostics["a.rst"]) == 2
        rules = "[rules]\nunknown-word = 'warning'\nrepeated-word = 'off'\n"
        await editor.open_document("termpin.toml", rules)
        actual = [(item.code, item.severity) for item in editor.diagnostics["a.rst"]]
        assert actual == [("unknown-word", types.DiagnosticSeverity.Warning)]

    run_editor_session(project.write_sphinx_site({"a.rst": ""}), run_steps)


def test_provides_hover_definition_and_references(project):
    async def run_steps(editor):
        await editor.open_document("docs/a.md", "Two CUs.\n\n<https://docs.example.org/develop/a>")
        assert "A processor with" in (await editor.request_hover("docs/a.md", 0, 5)).contents.value
        assert "org/v1.2.3/a" in (await editor.request_hover("docs/a.md", 2, 9)).contents.value
        location_fields = {
            "text_document": editor.identify_document("docs/a.md"),
            "position": types.Position(0, 5),
        }
        entry = await editor.client.text_document_definition_async(
            types.DefinitionParams(**location_fields)
        )
        assert (entry.uri.rpartition("/")[2], entry.range.start.line) == ("glossary.md", 5)
        params = types.ReferenceParams(context=types.ReferenceContext(False), **location_fields)
        uses = await editor.client.text_document_references_async(params)
        assert {location.uri.rpartition("/")[2] for location in uses} == {
            "a.md",
            "b.md",
            "glossary.md",
        }

    project.write_sphinx_site({"a.md": "", "b.md": "A CU.", "glossary.md": GLOSSARY})
    run_editor_session(project.write_files({"termpin.toml": PIN_RULE}), run_steps)
