//! Typed git queries. Each runs git in `directory`, and an `Err` holds git's error message.

use std::path::{Path, PathBuf};

use super::System;

/// The refs that point at the commit of `HEAD`.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct HeadRefs {
    /// The checked-out branch, or `None` if `HEAD` is detached.
    pub branch: Option<String>,
    pub tags: Vec<String>,
    /// The remote-tracking branches, without the name of their remote.
    pub remote_branches: Vec<String>,
}

impl HeadRefs {
    /// Parses the output of `git log --decorate=full --format=%D`.
    fn parse(decorations: &str) -> Self {
        let mut refs = Self::default();
        for decoration in decorations.trim().split(", ") {
            if let Some(branch) = decoration.strip_prefix("HEAD -> refs/heads/") {
                refs.branch = Some(branch.to_owned());
            } else if let Some(tag) = decoration.strip_prefix("tag: refs/tags/") {
                refs.tags.push(tag.to_owned());
            } else if let Some(remote_ref) = decoration.strip_prefix("refs/remotes/")
                && let Some((_remote, branch)) = remote_ref.split_once('/')
                && branch != "HEAD"
            {
                refs.remote_branches.push(branch.to_owned());
            }
        }
        refs
    }
}

/// Returns the refs at `HEAD`, which are empty if there is no repository or no commit yet.
pub(crate) fn read_head_refs(system: &dyn System, directory: &Path) -> Result<HeadRefs, String> {
    if system.find_repository_root(directory).is_none() {
        return Ok(HeadRefs::default());
    }
    let arguments =
        ["log", "-1", "--no-show-signature", "--no-color", "--decorate=full", "--format=%D"];
    let message = match system.run_git(directory, &arguments) {
        Ok(decorations) => return Ok(HeadRefs::parse(&decorations)),
        Err(message) => message,
    };
    let is_unborn_branch = system.run_git(directory, &["symbolic-ref", "HEAD"]).is_ok();
    // Git does not treat an empty `.git` directory as a repository.
    let is_outside_repository = message.contains("any of the parent directories");
    if is_unborn_branch || is_outside_repository { Ok(HeadRefs::default()) } else { Err(message) }
}

/// Returns the names of all tags.
pub(crate) fn list_tags(system: &dyn System, directory: &Path) -> Result<Vec<String>, String> {
    let output = system.run_git(directory, &["tag", "--list"])?;
    Ok(output.lines().map(str::to_owned).collect())
}

/// Returns the URLs of the remotes `origin` and `upstream`. Git fails if neither exists.
pub(crate) fn list_remote_urls(
    system: &dyn System,
    directory: &Path,
) -> Result<Vec<String>, String> {
    let arguments = ["config", "--get-regexp", r"^remote\.(origin|upstream)\.url$"];
    let output = system.run_git(directory, &arguments)?;
    let settings = output.lines().filter_map(|line| line.split_once(' '));
    Ok(settings.map(|(_key, url)| url.to_owned()).collect())
}

/// Returns the default branch of the remote `origin`, or `None` if git does not know it.
pub(crate) fn find_default_branch(system: &dyn System, directory: &Path) -> Option<String> {
    let arguments = ["symbolic-ref", "--short", "refs/remotes/origin/HEAD"];
    let output = system.run_git(directory, &arguments).ok()?;
    output.trim().strip_prefix("origin/").map(str::to_owned)
}

/// Returns the path of every file and directory at `revision`, relative to the repository root.
pub(crate) fn list_tree_paths(
    system: &dyn System,
    directory: &Path,
    revision: &str,
) -> Result<Vec<String>, String> {
    let arguments = ["ls-tree", "-r", "-t", "-z", "--name-only", "--full-tree", revision];
    let output = system.run_git(directory, &arguments)?;
    Ok(output.split_terminator('\0').map(str::to_owned).collect())
}

/// Lists the tracked files under `directory`, relative to it.
pub(crate) fn list_tracked_files(
    system: &dyn System,
    directory: &Path,
) -> Result<Vec<PathBuf>, String> {
    let output = system.run_git(directory, &["ls-files", "-z"])?;
    Ok(output.split_terminator('\0').map(PathBuf::from).collect())
}

/// Returns whether git tracks `relative_path`. It returns false if git fails.
pub(crate) fn is_tracked(system: &dyn System, directory: &Path, relative_path: &str) -> bool {
    system.run_git(directory, &["ls-files", "--error-unmatch", "--", relative_path]).is_ok()
}

#[cfg(test)]
mod tests {
    use super::HeadRefs;

    #[test]
    fn parses_branch_tags_and_remote_branches() {
        let refs = HeadRefs::parse(
            "HEAD -> refs/heads/docs/7.0, tag: refs/tags/v7.0.0, refs/remotes/origin/docs/7.0, \
             refs/remotes/origin/HEAD, refs/heads/other\n",
        );
        let expected = HeadRefs {
            branch: Some("docs/7.0".into()),
            tags: vec!["v7.0.0".into()],
            remote_branches: vec!["docs/7.0".into()],
        };
        assert_eq!(refs, expected);
    }

    #[test]
    fn parses_detached_head_without_branch() {
        assert_eq!(HeadRefs::parse("HEAD, refs/heads/main\n"), HeadRefs::default());
    }
}
