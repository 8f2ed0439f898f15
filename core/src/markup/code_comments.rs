//! Finds the comments in code examples. Where the syntax is ambiguous, the text counts as code.

use super::Span;
use crate::text::build_byte_set;

#[derive(Clone, Copy)]
pub(super) struct CommentSyntax {
    line_markers: &'static [&'static str],
    block_delimiters: Option<(&'static str, &'static str)>,
    /// Whether `'` delimits strings, rather than only characters, lifetimes or symbols.
    has_single_quoted_strings: bool,
    /// Whether the block shows a session, in which a line without a prompt is program output.
    is_session: bool,
    /// A comment with fewer words is ignored, since it may be a command or program output.
    min_word_count: usize,
}

const HASH: CommentSyntax = CommentSyntax {
    line_markers: &["#"],
    block_delimiters: None,
    has_single_quoted_strings: true,
    is_session: false,
    min_word_count: 0,
};
const SLASH: CommentSyntax =
    CommentSyntax { line_markers: &["//"], block_delimiters: Some(("/*", "*/")), ..HASH };
const UNDECLARED: CommentSyntax =
    CommentSyntax { line_markers: &["#", "//", ";;"], min_word_count: 3, ..HASH };

const PROMPTS: [&str; 3] = ["$ ", ">>> ", "... "];

/// The bytes that can start a comment, a string or an escape.
const SPECIAL_BYTES: [bool; 256] = build_byte_set(b"#/;-<!\"'`\\");

impl CommentSyntax {
    /// Returns the syntax of the language at the start of `info`, which is a fence's info string or
    /// a directive's argument. Returns `None` for plain text, output and unknown languages.
    pub(super) fn from_info(info: &str) -> Option<Self> {
        let language =
            info.trim_start_matches(['{', '.']).split([' ', ',', '{', '}', ':']).next()?;
        Some(match language.to_ascii_lowercase().as_str() {
            "" | "default" => UNDECLARED,
            "bash" | "cfg" | "cmake" | "conf" | "cython" | "docker" | "dockerfile" | "elixir"
            | "fish" | "ini" | "ipython" | "ipython3" | "julia" | "make" | "makefile" | "nginx"
            | "nix" | "perl" | "powershell" | "ps1" | "pwsh" | "py" | "python" | "python3"
            | "r" | "rb" | "ruby" | "sh" | "shell" | "toml" | "yaml" | "yml" | "zsh" => HASH,
            "bash-session" | "console" | "doctest" | "pycon" | "sh-session" | "shell-session" => {
                Self { is_session: true, ..HASH }
            }
            "c" | "c#" | "c++" | "cc" | "cpp" | "cs" | "csharp" | "css" | "cuda" | "cxx"
            | "dart" | "glsl" | "go" | "groovy" | "h" | "hip" | "hlsl" | "hpp" | "java"
            | "javascript" | "js" | "json" | "json5" | "jsonc" | "jsx" | "kotlin" | "objc"
            | "opencl" | "php" | "proto" | "protobuf" | "scala" | "scss" | "swift" | "ts"
            | "tsx" | "typescript" | "wit" | "zig" => SLASH,
            // The attributes of rustdoc imply Rust.
            "compile_fail" | "ignore" | "no_run" | "rs" | "rust" | "should_panic" => {
                Self { has_single_quoted_strings: false, ..SLASH }
            }
            "haskell" | "lua" | "sql" => Self { line_markers: &["--"], ..HASH },
            "clojure" | "elisp" | "lisp" | "llvm" | "scheme" | "wasm" | "wast" | "wat" => {
                Self { line_markers: &[";"], has_single_quoted_strings: false, ..HASH }
            }
            "f90" | "fortran" => Self { line_markers: &["!"], ..HASH },
            "html" | "svg" | "xml" => Self {
                line_markers: &[],
                block_delimiters: Some(("<!--", "-->")),
                has_single_quoted_strings: false,
                ..HASH
            },
            _ => return None,
        })
    }

    /// Returns the syntax of the body of the code directive `name` that has `argument`.
    pub(super) fn from_directive(name: &str, argument: &str) -> Option<Self> {
        match name {
            "code" | "code-block" | "code-cell" | "code-tab" | "sourcecode" => {
                Self::from_info(argument)
            }
            "doctest" | "ipython" | "testcode" => Some(HASH),
            _ => None,
        }
    }

    /// Appends the range of the text of each comment in `source[block]` to `comments`.
    pub(super) fn find_comments(self, source: &str, block: Span, comments: &mut Vec<Span>) {
        let code = &source[block.clone()];
        let is_fence = |line: &str| line.starts_with("```") || line.starts_with("~~~");
        let first_line = code
            .lines()
            .map(str::trim_start)
            .find(|line| !line.is_empty() && !line.starts_with('#') && !is_fence(line));
        if !self.is_session && first_line.and_then(strip_prompt).is_none() {
            let fence_length =
                if is_fence(code) { code.find('\n').unwrap_or(code.len()) } else { 0 };
            return self.scan_code(&source[..block.end], block.start + fence_length, comments);
        }
        let mut end = block.start;
        for line in code.split_inclusive('\n') {
            end += line.len();
            if let Some(command) = strip_prompt(line.trim_start()) {
                self.scan_code(&source[..end], end - command.len(), comments);
            }
        }
    }

    /// Appends the comments of `code[start..]` to `comments`.
    fn scan_code(self, code: &str, start: usize, comments: &mut Vec<Span>) {
        let bytes = code.as_bytes();
        let mut offset = start;
        while let Some(distance) =
            bytes[offset..].iter().position(|&byte| SPECIAL_BYTES[usize::from(byte)])
        {
            offset += distance;
            let rest = &code[offset..];
            let follows_space = offset == start || bytes[offset - 1].is_ascii_whitespace();
            if follows_space
                && let Some((open, close)) = self.block_delimiters
                && let Some(body) = rest.strip_prefix(open)
            {
                // An unclosed delimiter is more likely part of a glob.
                let Some(length) = body.find(close) else { return };
                offset += open.len();
                comments.push(offset..offset + length);
                offset += length + close.len();
            } else if follows_space
                && let Some(marker) =
                    self.line_markers.iter().find(|marker| rest.starts_with(**marker))
            {
                let line = &rest[..rest.find('\n').unwrap_or(rest.len())];
                let text = line.trim_start_matches(|next| marker.contains(next) || next == '!');
                offset += line.len();
                // Without a space, the line is a directive, a shebang or disabled code.
                if text.starts_with([' ', '\t'])
                    && text.split_whitespace().take(self.min_word_count).count()
                        == self.min_word_count
                {
                    comments.push(offset - text.len()..offset);
                }
            } else {
                offset += self.measure_token(&bytes[start..offset], rest);
            }
        }
    }

    /// Returns the length of the string or escape at the start of `rest`, or else 1. An unclosed
    /// string extends to the end of `rest`.
    fn measure_token(self, before: &[u8], rest: &str) -> usize {
        let find_end = |start: usize, delimiter: &str| {
            rest[start..]
                .find(delimiter)
                .map_or(rest.len(), |index| start + index + delimiter.len())
        };
        let follows_word = before.last().is_some_and(u8::is_ascii_alphanumeric);
        match rest.as_bytes() {
            [b'\\', ..] => rest.ceil_char_boundary(2),
            [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => find_end(3, &rest[..3]),
            [b'#', b'"', ..] if before.ends_with(b"r") || before.ends_with(b"r#") => {
                find_end(2, "\"#")
            }
            [b'\'', b'"', b'\'', ..] if !self.has_single_quoted_strings => 3,
            [b'\'', ..] if !self.has_single_quoted_strings => 1,
            // An apostrophe in unquoted text, or a string with a prefix: either ends with its line.
            [b'\'', ..] if follows_word => measure_string(rest, b"'\n"),
            [b'"' | b'\'' | b'`', ..] => measure_string(rest, &rest.as_bytes()[..1]),
            _ => 1,
        }
    }
}

/// Returns the length of `text` up to the first unescaped terminator after the opening quote.
fn measure_string(text: &str, terminators: &[u8]) -> usize {
    let mut offset = 1;
    while let Some(byte) = text.as_bytes().get(offset) {
        if terminators.contains(byte) {
            return offset + 1;
        }
        offset += if *byte == b'\\' { 2 } else { 1 };
    }
    text.len()
}

fn strip_prompt(line: &str) -> Option<&str> {
    PROMPTS.iter().find_map(|prompt| line.strip_prefix(prompt))
}
