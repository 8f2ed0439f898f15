//! Replaces files on disk without losing a concurrent edit or a file's metadata.

#![expect(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "this module does the I/O"
)]

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::{FileRewrite, WriteOutcome};
use crate::diagnostic::{Error, Result};
use crate::text::paths;

/// Stages every file before it replaces any, so that a full disk or a read-only file changes nothing.
pub(super) fn replace_files(rewrites: &[FileRewrite]) -> Result<WriteOutcome> {
    let mut staged_files = Vec::new();
    for rewrite in rewrites {
        let staged = StagedFile::new(rewrite).map_err(|error| {
            let message = format!("cannot write this file: {error}; no file was changed");
            Error::with_path(rewrite.original.path(), message)
        })?;
        staged_files.push(staged);
    }
    if let Some(changed) = staged_files.iter().find(|file| !file.is_target_unchanged()) {
        return Ok(WriteOutcome::Conflict(changed.target.clone()));
    }
    commit_files(staged_files)
}

/// Replaces the target of each file in order. An error names the files that were already replaced.
fn commit_files(staged_files: Vec<StagedFile<'_>>) -> Result<WriteOutcome> {
    let mut written_paths = Vec::new();
    for file in staged_files {
        let target = file.target.clone();
        let reason = match file.replace_target() {
            Ok(WriteOutcome::Written) => {
                written_paths.push(paths::display_path(&target));
                continue;
            }
            Ok(conflict) if written_paths.is_empty() => return Ok(conflict),
            Ok(WriteOutcome::Conflict(_)) => "it changed after it was read".to_owned(),
            Err(error) => error.to_string(),
        };
        let progress = if written_paths.is_empty() {
            "no other file was changed".to_owned()
        } else {
            format!("these files were already changed: {}", written_paths.join(", "))
        };
        return Err(Error::with_path(
            &target,
            format!("cannot replace this file: {reason}; {progress}"),
        ));
    }
    Ok(WriteOutcome::Written)
}

/// The new content of a file, in a temporary file in the same directory.
struct StagedFile<'a> {
    rewrite: &'a FileRewrite,
    /// The canonical path, so that a symlink survives the replacement of its target.
    target: PathBuf,
    temporary_path: TempPath,
    /// Whether a rename preserves the metadata and hard links of `target`.
    can_rename: bool,
}

impl<'a> StagedFile<'a> {
    fn new(rewrite: &'a FileRewrite) -> io::Result<Self> {
        let path = rewrite.original.path();
        let target = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut original = None;
        if target.exists() {
            // A rename would also replace a file that the user has no permission to write.
            original = Some(File::options().write(true).open(&target)?);
        }
        let directory = paths::get_parent_directory(&target);
        fs::create_dir_all(directory)?;
        let mut temporary = tempfile::Builder::new()
            .prefix(".termpin-")
            .make_in(directory, |name| File::create_new(name))?;
        let mut can_rename = true;
        if let Some(original) = &original {
            can_rename = copy_metadata(original, temporary.as_file()).is_ok();
            temporary.as_file().set_permissions(original.metadata()?.permissions())?;
        }
        temporary.write_all(&rewrite.original.encode_text(&rewrite.new_text))?;
        temporary.as_file().sync_data()?;
        Ok(Self { rewrite, target, temporary_path: temporary.into_temp_path(), can_rename })
    }

    fn is_target_unchanged(&self) -> bool {
        self.rewrite.matches_original(&fs::read(&self.target).unwrap_or_default())
    }

    /// Compares and replaces `target` while its directory is locked.
    fn replace_target(mut self) -> io::Result<WriteOutcome> {
        let _lock = lock_directory(paths::get_parent_directory(&self.target))?;
        if !self.is_target_unchanged() {
            return Ok(WriteOutcome::Conflict(self.target));
        }
        if self.can_rename {
            self.temporary_path.persist(&self.target).map_err(|failure| failure.error)?;
            return Ok(WriteOutcome::Written);
        }
        // If the overwrite fails half way, the temporary file remains and holds the complete text.
        self.temporary_path.disable_cleanup(true);
        let bytes = fs::read(&self.temporary_path)?;
        let mut file = File::options().write(true).open(&self.target)?;
        file.write_all(&bytes)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_data()?;
        fs::remove_file(&self.temporary_path)?;
        Ok(WriteOutcome::Written)
    }
}

/// Copies the owner and extended attributes, which include the ACL, from `original` to `copy`.
/// Fails if `copy` cannot replace `original` without loss.
#[cfg(unix)]
fn copy_metadata(original: &File, copy: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    let metadata = original.metadata()?;
    if metadata.nlink() != 1 {
        return Err(io::ErrorKind::TooManyLinks.into());
    }
    fchown(copy, Some(metadata.uid()), Some(metadata.gid()))?;
    // A file system without extended attributes fails to list them.
    for name in copy.list_xattr().into_iter().flatten() {
        // A new file inherits the default ACL of its directory, which `original` may lack.
        if original.get_xattr(&name)?.is_none() {
            copy.remove_xattr(&name)?;
        }
    }
    for name in original.list_xattr().into_iter().flatten() {
        copy.set_xattr(&name, &original.get_xattr(&name)?.unwrap_or_default())?;
    }
    Ok(())
}

#[cfg(not(unix))]
fn copy_metadata(_original: &File, _copy: &File) -> io::Result<()> {
    Ok(())
}

/// Keeps other Termpin processes from replacing files in `directory` until the result is dropped.
/// Locking the directory itself creates no file. Windows cannot, so all processes share a lock file.
fn lock_directory(directory: &Path) -> io::Result<File> {
    let file = if cfg!(windows) {
        let path = std::env::temp_dir().join("termpin.lock");
        File::options().append(true).create(true).read(true).open(path)?
    } else {
        File::open(directory)?
    };
    // Some network file systems have no locks. The content comparison still applies there.
    _ = file.lock();
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::system::{OsSystem, System};

    const SYSTEM: &dyn System = &OsSystem;

    #[test]
    fn writes_no_file_if_one_changed_after_it_was_read() {
        let directory = tempfile::tempdir().unwrap();
        let paths = ["a.md", "b.md"].map(|name| directory.path().join(name));
        let rewrites = paths.each_ref().map(|path| {
            fs::write(path, "old").unwrap();
            FileRewrite { original: SYSTEM.read_source(path).unwrap(), new_text: "new".into() }
        });
        fs::write(&paths[1], "concurrent edit").unwrap();
        assert!(SYSTEM.write_files(&rewrites).unwrap_err().to_string().contains("changed after"));
        assert_eq!(paths.map(|path| fs::read_to_string(path).unwrap()), ["old", "concurrent edit"]);
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 2);
    }

    #[test]
    fn applies_every_concurrent_update() {
        const THREAD_COUNT: usize = 12;
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("list.txt");
        std::thread::scope(|scope| {
            for _ in 0..THREAD_COUNT {
                scope.spawn(|| {
                    SYSTEM
                        .update_file(&path, |original| Ok(format!("{}x", original.text())))
                        .unwrap();
                });
            }
        });
        assert_eq!(fs::read_to_string(&path).unwrap().len(), THREAD_COUNT);
    }

    #[test]
    fn names_written_files_when_a_later_one_fails() {
        let directory = tempfile::tempdir().unwrap();
        let rewrites = ["first.md", "second.md"].map(|name| FileRewrite {
            original: SYSTEM.read_source_or_empty(&directory.path().join(name)).unwrap(),
            new_text: "new".into(),
        });
        let staged_files =
            rewrites.iter().map(|rewrite| StagedFile::new(rewrite).unwrap()).collect();
        fs::create_dir(directory.path().join("second.md")).unwrap();
        let error = commit_files(staged_files).unwrap_err();
        assert!(error.path().unwrap().ends_with("second.md"));
        assert!(error.message().ends_with("first.md"), "{error}");
    }

    #[cfg(unix)]
    #[test]
    fn preserves_extended_attributes() {
        let file = tempfile::NamedTempFile::new().unwrap();
        xattr::set(&file, "user.origin", b"test").unwrap();
        SYSTEM.update_file(file.path(), |_| Ok("new".into())).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(xattr::get(&file, "user.origin").unwrap().unwrap(), b"test");
    }

    #[cfg(unix)]
    #[test]
    fn preserves_hard_links() {
        let directory = tempfile::tempdir().unwrap();
        let [path, link] = ["a.md", "link"].map(|name| directory.path().join(name));
        fs::write(&path, "a longer text").unwrap();
        fs::hard_link(&path, &link).unwrap();
        SYSTEM.update_file(&path, |_| Ok("short".into())).unwrap();
        assert_eq!(fs::read_to_string(link).unwrap(), "short");
    }
}
