//! Reads each file once in a run.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use encoding_rs::UTF_8;
use rustc_hash::FxHashMap;

use super::{DirectoryEntry, FileRewrite, FileType, System, WriteOutcome};
use crate::diagnostic::Result;
use crate::text::SourceFile;

/// A [`System`] that keeps every file that it reads from a base system, until it writes that file.
/// All parts of a run therefore see the same version of a file.
pub struct SourceCache {
    base: Arc<dyn System>,
    /// Each path has its own cell, so that threads wait only for the file that they need.
    files: Mutex<FxHashMap<OsString, Arc<OnceLock<CachedFile>>>>,
}

#[derive(Clone)]
enum CachedFile {
    /// A file that is valid UTF-8, or that has a byte order mark.
    Text(Arc<SourceFile>),
    /// A file that is in another encoding, or is not text.
    Bytes(Arc<[u8]>),
    Unreadable(Arc<io::Error>),
}

impl SourceCache {
    /// Creates an empty cache of `base`.
    pub fn new(base: impl System + 'static) -> Self {
        Self { base: Arc::new(base), files: Mutex::default() }
    }

    fn lock_files(&self) -> MutexGuard<'_, FxHashMap<OsString, Arc<OnceLock<CachedFile>>>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get_or_read(&self, path: &Path) -> CachedFile {
        let cell = self.lock_files().entry(path.into()).or_default().clone();
        cell.get_or_init(|| self.read_from_base(path)).clone()
    }

    fn read_from_base(&self, path: &Path) -> CachedFile {
        match self.base.read_bytes(path) {
            Ok(bytes) => match SourceFile::from_bytes(path, &bytes, UTF_8) {
                Ok(source) => CachedFile::Text(Arc::new(source)),
                Err(_) => CachedFile::Bytes(bytes.into()),
            },
            Err(error) => CachedFile::Unreadable(Arc::new(error)),
        }
    }
}

impl System for SourceCache {
    fn read_bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.get_or_read(path) {
            CachedFile::Text(source) => Ok(source.encode_text(source.text())),
            CachedFile::Bytes(bytes) => Ok(bytes.to_vec()),
            CachedFile::Unreadable(error) => Err(io::Error::new(error.kind(), error.to_string())),
        }
    }

    fn get_cached_source(&self, path: &Path) -> Option<Arc<SourceFile>> {
        let CachedFile::Text(source) = self.get_or_read(path) else { return None };
        Some(source)
    }

    fn is_decoded(&self, path: &Path) -> bool {
        self.base.is_decoded(path)
    }

    fn get_file_type(&self, path: &Path) -> Option<FileType> {
        self.base.get_file_type(path)
    }

    fn read_directory(&self, directory: &Path) -> io::Result<Vec<DirectoryEntry>> {
        self.base.read_directory(directory)
    }

    fn canonicalize_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.base.canonicalize_path(path)
    }

    /// Also empties the cache, since a written file may be cached under the path of a link to it.
    fn try_replace_files(&self, rewrites: &[FileRewrite]) -> Result<WriteOutcome> {
        let outcome = self.base.try_replace_files(rewrites);
        self.lock_files().clear();
        outcome
    }

    fn run_git(&self, directory: &Path, arguments: &[&str]) -> Result<String, String> {
        self.base.run_git(directory, arguments)
    }

    fn find_global_gitignore(&self) -> Option<PathBuf> {
        self.base.find_global_gitignore()
    }

    fn get_env_var(&self, name: &str) -> Option<String> {
        self.base.get_env_var(name)
    }
}

#[cfg(test)]
#[expect(clippy::disallowed_methods, reason = "the tests change files behind the cache")]
mod tests {
    use std::fs;

    use test_case::test_case;

    use super::*;
    use crate::system::OsSystem;

    #[test_case(b"caf\xc3\xa9\r\n" ; "utf-8")]
    #[test_case(b"\xef\xbb\xbfa\rb\r" ; "byte order mark and bare returns")]
    #[test_case(b"\xff\xfea\0" ; "utf-16")]
    #[test_case(b"caf\xe9" ; "latin-1")]
    fn returns_original_bytes_without_reading_again(bytes: &[u8]) {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        let cache: &dyn System = &SourceCache::new(OsSystem);
        _ = cache.read_source(file.path());
        fs::write(&file, "changed").unwrap();
        assert_eq!(cache.read_bytes(file.path()).unwrap(), bytes);
    }

    #[test]
    fn keeps_an_edit_made_after_the_file_was_cached() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let cache: &dyn System = &SourceCache::new(OsSystem);
        cache.read_source(file.path()).unwrap();
        fs::write(&file, "edit").unwrap();
        cache.update_file(file.path(), |source| Ok(format!("{} update", source.text()))).unwrap();
        assert_eq!(cache.read_source(file.path()).unwrap().text(), "edit update");
    }
}
