//! All access to files, git and the environment.
//!
//! Other modules depend only on the [`System`] trait. A lint forbids I/O outside [`OsSystem`].

mod atomic_write;
mod file_access;
pub(crate) mod git;
mod os;
mod overlay;
mod source_cache;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use os::OsSystem;
pub use overlay::OverlaySystem;
pub use source_cache::SourceCache;

use crate::diagnostic::Result;
use crate::text::SourceFile;

/// The type of the file at a path, after following symlinks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    /// Anything that is not a directory.
    File,
    /// A directory.
    Directory,
}

/// One entry of a directory listing.
#[derive(Clone, Debug)]
pub struct DirectoryEntry {
    /// The file name, without its directory.
    pub name: OsString,
    /// The type of the entry, or of its target if it is a symlink.
    pub file_type: FileType,
    /// Whether the entry is a symlink.
    pub is_symlink: bool,
}

/// A pending replacement of the content of one file.
#[derive(Clone, Debug)]
pub struct FileRewrite {
    /// The file as it was read. Its text is empty if the file did not exist.
    pub original: Arc<SourceFile>,
    /// The text to write, in the encoding of `original`.
    pub new_text: String,
}

impl FileRewrite {
    /// Returns whether `bytes` equals the content of the file when it was read.
    fn matches_original(&self, bytes: &[u8]) -> bool {
        bytes == self.original.encode_text(self.original.text())
    }
}

/// The result of a compare-and-swap write.
#[derive(Debug, PartialEq)]
pub enum WriteOutcome {
    /// Every file has its new text.
    Written,
    /// No file was written, because this one changed after it was read.
    Conflict(PathBuf),
}

/// A file system, with git and environment variables.
pub trait System: Send + Sync {
    /// Reads the content of the file at `path`.
    fn read_bytes(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Returns `path` decoded as UTF-8, if this system caches files and the file decodes.
    fn get_cached_source(&self, _path: &Path) -> Option<Arc<SourceFile>> {
        None
    }

    /// Returns whether the content of `path` is an editor's text, which is UTF-8 whatever encoding
    /// the project declares for the file on disk.
    fn is_decoded(&self, _path: &Path) -> bool {
        false
    }

    /// Returns the type of the file at `path`, or `None` if it does not exist.
    fn get_file_type(&self, path: &Path) -> Option<FileType>;

    /// Lists the entries of `directory` in unspecified order.
    fn read_directory(&self, directory: &Path) -> io::Result<Vec<DirectoryEntry>>;

    /// Returns the absolute form of `path`, with all symlinks resolved.
    fn canonicalize_path(&self, path: &Path) -> io::Result<PathBuf>;

    /// Applies `rewrites`, unless one of their files has changed since it was read.
    fn try_replace_files(&self, rewrites: &[FileRewrite]) -> Result<WriteOutcome>;

    /// Runs git in `directory`. Returns its standard output, or the first line of its error output.
    fn run_git(&self, directory: &Path, arguments: &[&str]) -> Result<String, String>;

    /// Returns the path of the user's global gitignore file.
    fn find_global_gitignore(&self) -> Option<PathBuf>;

    /// Returns the environment variable `name`, or `None` if it is unset or blank.
    fn get_env_var(&self, name: &str) -> Option<String>;
}
