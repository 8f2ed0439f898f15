//! Runs the binary in a temporary project and parses its output or compares it with a snapshot.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fmt, fs, thread};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const TERMPIN: &str = env!("CARGO_BIN_EXE_termpin");
pub(crate) const PIN_RULE: &str =
    "[[pin.rules]]\nurl = 'https://docs.example.org/{ref}/'\nto = 'v{version}'\n";
pub(crate) const BOOK_TOML: &str = "[book]\ntitle = \"Guide\"\n";

/// A temporary directory, and the only environment variables that the binary receives.
pub(crate) struct Project {
    directory: TempDir,
    variables: Vec<(String, String)>,
}

impl Project {
    pub(crate) fn new() -> Self {
        let directory = TempDir::new().expect("the temporary directory should be writable");
        fs::create_dir(directory.path().join("project")).expect("the root should be creatable");
        Self { directory, variables: Vec::new() }
    }

    /// Creates a project with `files`, an empty `.git` directory that marks its root, and the
    /// environment variables that git needs.
    pub(crate) fn from_files(files: &[(&str, &str)]) -> Self {
        let mut project = Self::new()
            .with_variable("GIT_ALLOW_PROTOCOL", "file")
            .with_variable("GIT_CONFIG_GLOBAL", "/dev/null")
            .with_variable("GIT_CONFIG_NOSYSTEM", "1");
        // On Windows, a process without `SystemRoot` cannot open a socket.
        for name in ["PATH", "SystemRoot"] {
            if let Ok(value) = env::var(name) {
                project = project.with_variable(name, &value);
            }
        }
        fs::create_dir(project.resolve_path(".git")).expect("`.git` should be creatable");
        for (path, content) in files {
            project.write_file(path, content);
        }
        project
    }

    pub(crate) fn with_file(self, relative_path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write_file(relative_path, content);
        self
    }

    pub(crate) fn write_file(&self, relative_path: &str, content: impl AsRef<[u8]>) {
        let path = self.resolve_path(relative_path);
        fs::create_dir_all(path.parent().expect("the path should have a parent"))
            .expect("the parent directory should be creatable");
        fs::write(path, content).expect("the fixture file should be writable");
    }

    pub(crate) fn with_config(self, content: &str) -> Self {
        self.with_file("termpin.toml", content)
    }

    pub(crate) fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    pub(crate) fn read_file(&self, relative_path: &str) -> String {
        fs::read_to_string(self.get_root().join(relative_path))
            .expect("the file should exist and be UTF-8")
    }

    /// Splits `arguments` as a POSIX shell does, and runs the binary in the project's root.
    pub(crate) fn run_termpin(&self, arguments: &str) -> Output {
        self.run_termpin_in("", arguments)
    }

    pub(crate) fn run_termpin_in(&self, relative_directory: &str, arguments: &str) -> Output {
        let mut command = self.build_command(TERMPIN);
        self.run_command(command.current_dir(self.resolve_path(relative_directory)), arguments)
    }

    /// Runs git in the project's root, and asserts that it succeeds.
    pub(crate) fn run_git(&self, arguments: &str) {
        let mut command = self.build_command("git");
        command.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]);
        self.run_command(&mut command, arguments).assert_exit_code(0);
    }

    /// Returns the `text` of each diagnostic of `termpin check`.
    pub(crate) fn find_misspellings(&self) -> Vec<String> {
        self.run_termpin("check --format json").select_field("text")
    }

    /// Returns a command that runs `program` in the project's root, with the project's variables.
    pub(crate) fn build_command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.get_root()).env_clear().envs(self.variables.iter().cloned());
        command
    }

    /// Appends `arguments`, split as a POSIX shell does, to `command` and runs it.
    pub(crate) fn run_command(&self, command: &mut Command, arguments: &str) -> Output {
        let output = command
            .args(shlex::split(arguments).expect("quotes in `arguments` should be balanced"))
            .output()
            .expect("the program should start");
        Output {
            arguments: arguments.to_owned(),
            exit_code: output.status.code().expect("no signal should terminate the process"),
            stdout: self.redact_output(output.stdout),
            stderr: self.redact_output(output.stderr),
        }
    }

    pub(crate) fn resolve_path(&self, relative_path: &str) -> PathBuf {
        self.get_root().join(relative_path)
    }

    fn get_root(&self) -> PathBuf {
        self.directory.path().join("project")
    }

    /// Replaces the temporary path, and the package version in `--version` and SARIF output.
    fn redact_output(&self, bytes: Vec<u8>) -> String {
        let path = self.directory.path();
        let canonical_path = path.canonicalize().expect("the temporary directory should exist");
        let version = env!("CARGO_PKG_VERSION");
        String::from_utf8(bytes)
            .expect("the output should be UTF-8")
            .replace(&*canonical_path.to_string_lossy(), "[TEMP]")
            .replace(&*path.to_string_lossy(), "[TEMP]")
            .replace(&format!("termpin {version}\n"), "termpin [VERSION]\n")
            .replace(
                &format!(r#""termpin","version":"{version}""#),
                r#""termpin","version":"[VERSION]""#,
            )
    }
}

pub(crate) struct Output {
    arguments: String,
    pub(crate) exit_code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Output {
    #[track_caller]
    pub(crate) fn assert_exit_code(self, expected: i32) -> Self {
        assert_eq!(self.exit_code, expected, "{self}");
        self
    }

    /// Asserts that the exit code is 2 and that stderr contains `fragment`.
    #[track_caller]
    pub(crate) fn assert_error(&self, fragment: &str) {
        assert_eq!(self.exit_code, 2, "{self}");
        assert!(self.stderr.contains(fragment), "expected {fragment:?} in {self}");
    }

    /// Parses each line of stdout as JSON. Panics unless the exit code is 0 or 1.
    #[track_caller]
    pub(crate) fn parse_json_lines(&self) -> Vec<Value> {
        assert!(matches!(self.exit_code, 0 | 1), "{self}");
        let parse_line = |line| serde_json::from_str(line).expect("each line should be JSON");
        self.stdout.lines().map(parse_line).collect()
    }

    /// Returns the values at `pointers` in each JSON line, with non-strings serialized. A pointer
    /// is a JSON Pointer without its leading slash, such as `suggestions/0`.
    #[track_caller]
    pub(crate) fn select_fields<const N: usize>(&self, pointers: [&str; N]) -> Vec<[String; N]> {
        let records = self.parse_json_lines();
        records.iter().map(|record| pointers.map(|pointer| format_field(record, pointer))).collect()
    }

    #[track_caller]
    pub(crate) fn select_field(&self, pointer: &str) -> Vec<String> {
        self.select_fields([pointer]).into_flattened()
    }
}

fn format_field(record: &Value, pointer: &str) -> String {
    match record.pointer(&format!("/{pointer}")) {
        Some(Value::String(text)) => text.clone(),
        Some(value) => value.to_string(),
        None => panic!("expected `{pointer}` in {record}"),
    }
}

impl fmt::Display for Output {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "$ termpin {}\nexit code: {}", self.arguments, self.exit_code)?;
        for (name, text) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            if !text.is_empty() {
                write!(formatter, "--- {name}\n{text}")?;
            }
        }
        Ok(())
    }
}

/// Compares `actual` with the snapshot that is named after the current test.
///
/// insta's default name is that of the enclosing function, which all cases of a `test_case`
/// share. The test harness names each thread with the full path of its test.
pub(crate) fn assert_snapshot(actual: impl fmt::Display) {
    let thread = thread::current();
    let test_path = thread.name().expect("the test thread should be named");
    let name = test_path.split("::").map(strip_case_index).collect::<Vec<_>>().join("__");
    insta::with_settings!(
        { prepend_module_to_snapshot => false, omit_expression => true, snapshot_path => "expected" },
        { insta::assert_snapshot!(name, actual.to_string()) }
    );
}

/// Removes the `test_case_N_` prefix, so that inserting a case renames no snapshot.
fn strip_case_index(segment: &str) -> &str {
    segment
        .strip_prefix("test_case_")
        .and_then(|suffix| suffix.split_once('_'))
        .map_or(segment, |(_, name)| name)
}
