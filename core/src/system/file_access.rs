//! Reading and writing text files through any [`System`].

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::{FileRewrite, FileType, System, WriteOutcome};
use crate::diagnostic::{Error, Result};
use crate::limits::{MAX_FILE_SIZE_BYTES, MAX_FILE_SIZE_MIB};
use crate::text::SourceFile;

/// The maximum number of attempts to update a file that other processes keep changing.
const MAX_UPDATE_ATTEMPTS: usize = 1000;

impl dyn System + '_ {
    /// Returns whether a file or directory exists at `path`.
    pub fn path_exists(&self, path: &Path) -> bool {
        self.get_file_type(path).is_some()
    }

    /// Returns whether `path` is a file, or a symlink to one.
    pub fn is_file(&self, path: &Path) -> bool {
        self.get_file_type(path) == Some(FileType::File)
    }

    /// Reads `path` as UTF-8, unless a byte order mark selects another encoding.
    pub fn read_source(&self, path: &Path) -> Result<Arc<SourceFile>> {
        self.read_source_with_encoding(path, UTF_8)
    }

    /// Reads `path` in `encoding`, unless it has a byte order mark or comes from an editor.
    pub(crate) fn read_source_with_encoding(
        &self,
        path: &Path,
        encoding: &'static Encoding,
    ) -> Result<Arc<SourceFile>> {
        let encoding = if self.is_decoded(path) { UTF_8 } else { encoding };
        if encoding == UTF_8
            && let Some(source) = self.get_cached_source(path)
        {
            return Ok(source);
        }
        SourceFile::from_bytes(path, &self.read_source_bytes(path)?, encoding)
            .map(Arc::new)
            .map_err(|error| Error::with_line(path, error.line, error.message))
    }

    /// Reads the bytes of `path`. An error names the file.
    pub(crate) fn read_source_bytes(&self, path: &Path) -> Result<Vec<u8>> {
        self.read_bytes(path).map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => Error::with_path(path, error),
            _ => Error::with_path(path, format!("cannot read this file: {error}")),
        })
    }

    /// Reads `path`, or returns an empty source if it does not exist.
    pub fn read_source_or_empty(&self, path: &Path) -> Result<Arc<SourceFile>> {
        if self.path_exists(path) { self.read_source(path) } else { Ok(SourceFile::new(path, "")) }
    }

    /// Canonicalizes the directories in `path`. A symlinked file keeps its own name.
    pub fn resolve_path(&self, path: &Path) -> Result<PathBuf> {
        let resolved = match (path.parent(), path.file_name()) {
            (Some(directory), Some(name)) if self.is_file(path) => {
                self.canonicalize_path(&directory.join(".")).map(|directory| directory.join(name))
            }
            _ => self.canonicalize_path(path),
        };
        resolved.map_err(|error| Error::new(format!("{}: {error}", path.display())))
    }

    /// Returns the root of the git repository that contains `path`.
    pub fn find_repository_root<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.ancestors().find(|directory| self.path_exists(&directory.join(".git")))
    }

    /// Applies `rewrites`. Returns an error if one of their files has changed since it was read.
    pub fn write_files(&self, rewrites: &[FileRewrite]) -> Result<()> {
        match self.try_replace_files(rewrites)? {
            WriteOutcome::Written => Ok(()),
            WriteOutcome::Conflict(path) => Err(build_conflict_error(&path)),
        }
    }

    /// Replaces the text of `path` with the result of `transform`, which runs again after each write
    /// conflict. An unchanged file is not written, since a preview that watches it would rebuild.
    pub fn update_file(
        &self,
        path: &Path,
        mut transform: impl FnMut(&Arc<SourceFile>) -> Result<String>,
    ) -> Result<()> {
        for _ in 0..MAX_UPDATE_ATTEMPTS {
            let original = self.read_source_or_empty(path)?;
            let new_text = transform(&original)?;
            if new_text == original.text() {
                return Ok(());
            }
            let rewrite = FileRewrite { original, new_text };
            if self.try_replace_files(&[rewrite])? == WriteOutcome::Written {
                return Ok(());
            }
        }
        Err(build_conflict_error(path))
    }
}

/// Returns an error if a file of `byte_count` bytes exceeds the size limit.
pub(super) fn check_file_size(byte_count: u64) -> io::Result<()> {
    if byte_count <= MAX_FILE_SIZE_BYTES {
        return Ok(());
    }
    let message = format!("this file is over {MAX_FILE_SIZE_MIB} MiB; split it, or exclude it");
    Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
}

fn build_conflict_error(path: &Path) -> Error {
    let message =
        "this file changed after it was read, so no file was written; run the command again";
    Error::with_path(path, message)
}
