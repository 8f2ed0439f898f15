//! In-memory files: an editor's unsaved buffers, standard input, or the project of a test.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::file_access::check_file_size;
use super::{DirectoryEntry, FileRewrite, FileType, System, WriteOutcome};
use crate::diagnostic::Result;
use crate::text::paths;

/// In-memory files by absolute path, which shadow the files of a base system. The default has no base.
#[derive(Default)]
pub struct OverlaySystem {
    files: Mutex<BTreeMap<PathBuf, OverlayFile>>,
    base: Option<Arc<dyn System>>,
}

struct OverlayFile {
    bytes: Vec<u8>,
    /// Whether `bytes` is text that an editor has already decoded to UTF-8.
    is_decoded: bool,
}

impl OverlaySystem {
    /// Creates an empty overlay on `base`.
    pub fn with_base(base: Arc<dyn System>) -> Self {
        Self { files: Mutex::default(), base: Some(base) }
    }

    /// Sets the content of `path` to `bytes`, which are decoded like a file on disk.
    pub fn set_file(&self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.lock_files()
            .insert(path.into(), OverlayFile { bytes: bytes.into(), is_decoded: false });
    }

    /// Sets the content of `path` to `text`, which an editor has already decoded.
    pub fn set_text(&self, path: impl Into<PathBuf>, text: &str) {
        self.lock_files().insert(path.into(), OverlayFile { bytes: text.into(), is_decoded: true });
    }

    /// Removes `path` from the overlay, so that reads of it reach the base system again.
    pub fn remove_file(&self, path: &Path) {
        self.lock_files().remove(path);
    }

    fn lock_files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, OverlayFile>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get_base(&self) -> io::Result<&dyn System> {
        self.base.as_deref().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    /// Returns the type of `path` in the overlay alone. Each ancestor of a file is a directory.
    fn get_overlay_file_type(&self, path: &Path) -> Option<FileType> {
        let files = self.lock_files();
        let (next_path, _) = files.range(path.to_owned()..).next()?;
        if next_path == path {
            return Some(FileType::File);
        }
        next_path.starts_with(path).then_some(FileType::Directory)
    }
}

impl System for OverlaySystem {
    fn read_bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(file) = self.lock_files().get(path) {
            check_file_size(file.bytes.len() as u64)?;
            return Ok(file.bytes.clone());
        }
        self.get_base()?.read_bytes(path)
    }

    fn is_decoded(&self, path: &Path) -> bool {
        self.lock_files().get(path).is_some_and(|file| file.is_decoded)
    }

    fn get_file_type(&self, path: &Path) -> Option<FileType> {
        self.get_overlay_file_type(path).or_else(|| self.base.as_ref()?.get_file_type(path))
    }

    fn read_directory(&self, directory: &Path) -> io::Result<Vec<DirectoryEntry>> {
        let mut entries = match self.get_base().and_then(|base| base.read_directory(directory)) {
            Err(_) if self.get_overlay_file_type(directory).is_some() => Vec::new(),
            result => result?,
        };
        for path in self.lock_files().keys() {
            let Ok(relative_path) = path.strip_prefix(directory) else { continue };
            let mut components = relative_path.iter();
            let Some(name) = components.next() else { continue };
            if entries.iter().all(|entry| entry.name != name) {
                let is_directory = components.next().is_some();
                let file_type = if is_directory { FileType::Directory } else { FileType::File };
                entries.push(DirectoryEntry {
                    name: name.to_owned(),
                    file_type,
                    is_symlink: false,
                });
            }
        }
        Ok(entries)
    }

    fn canonicalize_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.get_base().and_then(|base| base.canonicalize_path(path)).or_else(|error| {
            let normalized = paths::join_path(path, "");
            self.get_overlay_file_type(&normalized).map(|_| normalized).ok_or(error)
        })
    }

    /// Writes to the overlay only. The base system is never changed.
    fn try_replace_files(&self, rewrites: &[FileRewrite]) -> Result<WriteOutcome> {
        for rewrite in rewrites {
            let path = rewrite.original.path();
            if !rewrite.matches_original(&self.read_bytes(path).unwrap_or_default()) {
                return Ok(WriteOutcome::Conflict(path.to_owned()));
            }
        }
        for FileRewrite { original, new_text } in rewrites {
            self.set_file(original.path(), original.encode_text(new_text));
        }
        Ok(WriteOutcome::Written)
    }

    fn run_git(&self, directory: &Path, arguments: &[&str]) -> Result<String, String> {
        let base = self.base.as_ref().ok_or("cannot run git on in-memory files")?;
        base.run_git(directory, arguments)
    }

    fn find_global_gitignore(&self) -> Option<PathBuf> {
        self.base.as_ref()?.find_global_gitignore()
    }

    fn get_env_var(&self, name: &str) -> Option<String> {
        self.base.as_ref()?.get_env_var(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::MAX_FILE_SIZE_BYTES;

    #[test]
    fn rejects_content_over_the_size_limit() {
        let overlay = OverlaySystem::default();
        overlay.set_file("/a.md", vec![b'a'; MAX_FILE_SIZE_BYTES as usize + 1]);
        let error = overlay.read_bytes(Path::new("/a.md")).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::FileTooLarge);
    }
}
