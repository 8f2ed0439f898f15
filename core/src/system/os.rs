//! The operating system's files, git and environment.

#![expect(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "this module does the I/O"
)]

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::file_access::check_file_size;
use super::{DirectoryEntry, FileRewrite, FileType, System, WriteOutcome, atomic_write};
use crate::diagnostic::Result;

/// The [`System`] of the machine that the process runs on.
#[derive(Clone, Copy, Debug)]
pub struct OsSystem;

impl System for OsSystem {
    fn read_bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut file = open_nonblocking(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("expected a regular file"));
        }
        check_file_size(metadata.len())?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn get_file_type(&self, path: &Path) -> Option<FileType> {
        let is_directory = fs::metadata(path).ok()?.is_dir();
        Some(if is_directory { FileType::Directory } else { FileType::File })
    }

    fn read_directory(&self, directory: &Path) -> io::Result<Vec<DirectoryEntry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(directory)? {
            let entry = entry?;
            let entry_type = entry.file_type()?;
            let is_symlink = entry_type.is_symlink();
            let is_directory = entry_type.is_dir() || (is_symlink && entry.path().is_dir());
            let file_type = if is_directory { FileType::Directory } else { FileType::File };
            entries.push(DirectoryEntry { name: entry.file_name(), file_type, is_symlink });
        }
        Ok(entries)
    }

    fn canonicalize_path(&self, path: &Path) -> io::Result<PathBuf> {
        dunce::canonicalize(path)
    }

    fn try_replace_files(&self, rewrites: &[FileRewrite]) -> Result<WriteOutcome> {
        atomic_write::replace_files(rewrites)
    }

    fn run_git(&self, directory: &Path, arguments: &[&str]) -> Result<String, String> {
        let mut command = Command::new("git");
        // In a partial clone, git would otherwise fetch missing objects over the network.
        command.env("GIT_NO_LAZY_FETCH", "1");
        // A git hook sets these relative to the repository root, which `directory` need not be.
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        command.args(arguments).current_dir(directory).stdin(Stdio::null());
        let output = command.output().map_err(|error| format!("cannot run git: {error}"))?;
        if !output.status.success() {
            let stderr = String::from_utf8_lossy(&output.stderr);
            return Err(stderr.lines().next().unwrap_or_default().to_owned());
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn find_global_gitignore(&self) -> Option<PathBuf> {
        ignore::gitignore::gitconfig_excludes_path()
    }

    fn get_env_var(&self, name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|value| !value.trim().is_empty())
    }
}

/// Opens `path` for reading. A blocking `open` of a named pipe would never return.
fn open_nonblocking(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    options.read(true).open(path)
}
