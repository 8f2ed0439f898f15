//! Path globs with gitignore semantics: a glob that matches a directory matches its contents.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::loader::LayeredConfig;
use crate::diagnostic::Result;

/// A file name that only a wildcard can match.
const PROBE_FILE_NAME: &str = "\u{1}";

/// A compiled list of globs that share a base directory.
#[derive(Clone, Debug)]
pub(crate) struct PathGlobs(Gitignore);

impl Default for PathGlobs {
    fn default() -> Self {
        Self(Gitignore::empty())
    }
}

impl PathGlobs {
    /// Compiles `globs`, the value of `key`, relative to the config file that sets `key`.
    pub(crate) fn new(config: &LayeredConfig, key: &str, globs: &[String]) -> Result<Self> {
        if globs.is_empty() {
            return Ok(Self::default());
        }
        let mut builder = GitignoreBuilder::new(config.get_base_directory(key));
        builder.allow_unclosed_class(false);
        for (index, glob) in globs.iter().enumerate() {
            let negation = if glob.starts_with('!') { "!" } else { "" };
            let glob = glob[negation.len()..].replace('\\', "/");
            // `README.md` and `./*.md` match only in the base directory; `*.md` matches at any depth.
            let anchor = if glob.starts_with('*') { "" } else { "/" };
            let glob = glob.trim_start_matches("./").trim_start_matches('/');
            builder
                .add_line(None, &format!("{negation}{anchor}{glob}"))
                .map_err(|error| config.build_error(&format!("{key}[{index}]"), error))?;
        }
        builder.build().map(Self).map_err(|error| config.build_error(key, error))
    }

    /// Compiles one `glob`, which is anchored at `directory` only if it contains a `/`.
    pub(crate) fn from_pattern(directory: &Path, glob: &str) -> Self {
        let mut builder = GitignoreBuilder::new(directory);
        // A malformed glob matches nothing, and the caller reports the empty result.
        _ = builder.add_line(None, glob);
        builder.build().map(Self).unwrap_or_default()
    }

    /// Compiles a generator's `globs`, all anchored at `directory`. Malformed globs are skipped,
    /// because the generator reports them.
    pub(crate) fn from_anchored_patterns(directory: &Path, globs: &[String]) -> Self {
        let mut builder = GitignoreBuilder::new(directory);
        for glob in globs {
            // In Sphinx, `**` matches across directories even if it is not a whole component.
            let glob = match glob.strip_prefix("**") {
                Some(rest) if !rest.starts_with('/') => format!("**/*{rest}"),
                _ => glob.clone(),
            };
            _ = builder.add_line(None, &format!("/{glob}"));
        }
        builder.build().map(Self).unwrap_or_default()
    }

    /// Returns whether `file` or one of its parent directories matches.
    pub(crate) fn is_match(&self, file: &Path) -> bool {
        !self.0.is_empty()
            && file.starts_with(self.0.path())
            && self.0.matched_path_or_any_parents(file, false).is_ignore()
    }

    /// Returns whether `file` matches an `include` list, where an empty list matches every file.
    pub(crate) fn is_empty_or_match(&self, file: &Path) -> bool {
        self.0.is_empty() || self.is_match(file)
    }

    /// Returns whether every file in `directory` matches, regardless of its name.
    pub(crate) fn matches_entire_directory(&self, directory: &Path) -> bool {
        self.0.num_whitelists() == 0 && self.is_match(&directory.join(PROBE_FILE_NAME))
    }
}
