//! Relates the glossary files of a site to the pages that contain them.

use std::path::Path;

use super::{GlossaryFile, Policy};
use crate::document::IncludeTree;
use crate::glossary::GlossaryScope;

impl Policy {
    /// Returns whether the page of `tree` is a glossary file or includes one.
    pub fn has_glossary_file(&self, tree: &IncludeTree) -> bool {
        !self.find_glossary_files(tree).is_empty()
    }

    /// Returns the glossary files among the nodes of `tree`, each with its index in the site's files.
    pub(crate) fn find_glossary_files(&self, tree: &IncludeTree) -> Vec<(usize, &GlossaryFile)> {
        let files = self.loaded_glossary.files.iter().enumerate();
        files
            .filter(|(_, file)| tree.nodes.iter().any(|node| node.document.path() == file.path))
            .collect()
    }
}

/// Returns the scope in which to parse the entries of the document at `path`. `files` is the result
/// of [`Policy::find_glossary_files`] for its page.
pub(crate) fn resolve_entry_scope(files: &[(usize, &GlossaryFile)], path: &Path) -> GlossaryScope {
    let mut scope = GlossaryScope::ExplicitOnly;
    for (_, file) in files.iter().filter(|(_, file)| file.scope != GlossaryScope::ExplicitOnly) {
        if file.path == path {
            return file.scope;
        }
        // An ordinary page that includes a glossary may render its entries in any form.
        scope = GlossaryScope::WholeFile;
    }
    scope
}

/// Removes the characters of an entry's `label` that a generator may change, such as quotes, dashes
/// and spaces.
pub(crate) fn normalize_label(label: &str) -> String {
    label
        .chars()
        .filter(|&character| character.is_alphanumeric() || "+#".contains(character))
        .collect()
}
