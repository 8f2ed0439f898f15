//! Defines the command-line arguments. clap prints the doc comments as the `--help` text.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum};
use termpin_core::config::Preset;
use termpin_core::pin::Release;

/// Checks the spelling, glossary terms and versioned links of an mdBook or Sphinx site.
#[derive(Parser)]
#[command(
    name = "termpin",
    bin_name = "termpin",
    version,
    after_help = "Example:\n  termpin init && termpin check\n\nExit status: 0 on success, 1 if the check failed, 2 if the command could not complete."
)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Detect the project's sites, create termpin.toml and print the next steps
    #[command(after_help = "Example:\n  termpin init")]
    Init,
    /// Check spelling and report unknown words
    #[command(
        after_help = "Examples:\n  termpin check\n  termpin check --format github docs/install.rst"
    )]
    Check(CheckArgs),
    /// Pin links to branches such as `develop` to a release. Prints a diff by default
    #[command(
        after_help = "Examples:\n  termpin pin --release 7.0.0\n  termpin pin --release 7.0.0 --from 6.4.3 --verify --write"
    )]
    Pin(PinArgs),
    /// Manage the word list
    #[command(subcommand, after_help = "Example:\n  termpin words add rocBLAS gfx942")]
    Words(WordsCommand),
    /// Inspect the glossary
    #[command(subcommand, after_help = "Example:\n  termpin terms list")]
    Terms(TermsCommand),
    /// Download the files that the config references by URL into .termpin/, which you commit
    #[command(after_help = "Example:\n  termpin sync --check")]
    Sync {
        /// Write no files, and exit with status 1 if a downloaded copy is out of date
        #[arg(long)]
        check: bool,
    },
    /// Run the language server over standard input and output
    #[command(after_help = "Example:\n  termpin lsp")]
    Lsp {
        /// Ignored. Accepted because some editors always pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print the JSON schema of termpin.toml
    #[command(after_help = "Example:\n  termpin schema > termpin.schema.json")]
    Schema,
    /// Print a shell completion script
    #[command(
        after_help = "Example:\n  termpin completions bash > ~/.local/share/bash-completion/completions/termpin"
    )]
    Completions {
        /// The shell to generate the script for
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(crate) enum OutputFormat {
    /// Likely typos with source snippets, followed by a list of likely terms
    #[default]
    Human,
    /// One line per diagnostic
    Short,
    /// One JSON object per line
    Json,
    /// GitHub Actions annotations
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("fix_mode").args(["fix", "diff"]).multiple(true))]
pub(crate) struct CheckArgs {
    /// Files or directories. Defaults to all Markdown and reST files in the project that git does not ignore
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The output format
    #[arg(long, value_enum, default_value_t)]
    pub format: OutputFormat,
    /// Check standard input as the content of the file at PATH
    #[arg(long, value_name = "PATH", conflicts_with_all = ["paths", "fix", "write_baseline"])]
    pub stdin_filename: Option<PathBuf>,
    /// Apply the safe fixes, and report the remaining diagnostics
    #[arg(long)]
    pub fix: bool,
    /// Print the fixes as a patch, write nothing, and exit with status 1 if there are any
    #[arg(long, conflicts_with_all = ["format", "stdin_filename", "write_baseline"])]
    pub diff: bool,
    /// With --fix or --diff, also fix letter case and likely typos that have one clear correction
    #[arg(long, requires = "fix_mode")]
    pub unsafe_fixes: bool,
    /// Ask about each distinct word: replace it, add it to the word list, accept it on a page, or skip it
    #[arg(short, long, conflicts_with_all = ["fix_mode", "format", "stdin_filename", "write_baseline"])]
    pub interactive: bool,
    /// Record the current misspellings in .termpin-baseline, so that only new ones fail the check
    #[arg(long, conflicts_with = "fix")]
    pub write_baseline: bool,
}

#[derive(clap::Args)]
pub(crate) struct PinArgs {
    /// Files or directories. Defaults to all Markdown and reST files in the project that git does not ignore
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The release to pin to. Defaults to TERMPIN_RELEASE, pin.release, or the version from Read the Docs or git
    #[arg(long, value_name = "VERSION")]
    pub release: Option<String>,
    /// Add the rules of a preset: repository, rocm or rocm-github
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub preset: Vec<Preset>,
    /// Write the changes to the files
    #[arg(long, conflicts_with = "check")]
    pub write: bool,
    /// Report unpinned links, and exit with status 1 if there are any
    #[arg(long)]
    pub check: bool,
    /// Do nothing and succeed if no release is detected, for example in a hook on a topic branch
    #[arg(long)]
    pub if_release: bool,
    /// List each link to a branch or version as pinned, kept or matched by no rule. Does not require a release
    #[arg(long, conflicts_with = "check")]
    pub report: bool,
    /// Also update the links that point to this older release
    #[arg(long, value_name = "OLD")]
    pub from: Option<Release>,
    /// Also pin links to `latest`
    #[arg(long)]
    pub latest: bool,
    /// Also pin URLs in code
    #[arg(long)]
    pub code: bool,
    /// Request each pinned URL, and leave the link unchanged if the page or its anchor does not exist
    #[arg(long)]
    pub verify: bool,
    /// The output format. --report supports human, short and json
    #[arg(long, value_enum, default_value_t)]
    pub format: OutputFormat,
}

#[derive(Subcommand)]
pub(crate) enum WordsCommand {
    /// Add words to the word list, preserving its sort order
    #[command(after_help = "Example:\n  termpin words add rocBLAS gfx942")]
    Add {
        /// The words to add, in their correct letter case
        #[arg(required = true, value_name = "WORD")]
        words: Vec<String>,
        /// The word list to add to. Defaults to the project's word list
        #[arg(long, value_name = "FILE")]
        list: Option<PathBuf>,
        /// Add a word even if it is a common typo
        #[arg(long)]
        force: bool,
    },
    /// Add all likely terms to the word list, and skip likely typos
    #[command(after_help = "Example:\n  termpin words learn --dry-run")]
    Learn {
        /// Print the words without adding them
        #[arg(long)]
        dry_run: bool,
    },
    /// Report entries that are duplicates, covered by other entries, unused or known typos
    #[command(after_help = "Example:\n  termpin words audit --prune")]
    Audit {
        /// The word lists to audit. Defaults to the project's word list
        #[arg(value_name = "LIST")]
        lists: Vec<PathBuf>,
        /// Remove the entries that do not affect the result of the check
        #[arg(long)]
        prune: bool,
        /// The output format
        #[arg(long, value_enum, default_value_t)]
        format: OutputFormat,
    },
}

#[derive(Subcommand)]
pub(crate) enum TermsCommand {
    /// List the entries that were parsed from the glossaries
    #[command(after_help = "Example:\n  termpin terms list --format json")]
    List(ListArgs),
    /// Report conflicting and unused entries
    #[command(after_help = "Example:\n  termpin terms audit")]
    Audit {
        /// The output format
        #[arg(long, value_enum, default_value_t)]
        format: OutputFormat,
    },
    /// Print undefined acronyms as Markdown table rows, the most frequent first
    #[command(after_help = "Example:\n  termpin terms suggest | head -20")]
    Suggest(ListArgs),
    /// Print a book's termpin.json, which other sites can use as a shared glossary
    #[command(after_help = "Example:\n  termpin terms export > book/termpin.json")]
    Export,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(crate) enum ListFormat {
    /// Plain text
    #[default]
    Human,
    /// One JSON object per line
    Json,
}

#[derive(clap::Args)]
pub(crate) struct ListArgs {
    /// The output format
    #[arg(long, value_enum, default_value_t)]
    pub format: ListFormat,
}
