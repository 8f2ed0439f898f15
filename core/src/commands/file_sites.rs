//! Applies the `[rules]` of several sites to the diagnostics of a command that spans them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, mem};

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::workspace::Site;

/// The sites that use each file.
#[derive(Default)]
pub(super) struct FileSites(FxHashMap<PathBuf, Vec<Arc<Site>>>);

impl FileSites {
    pub(super) fn record_file(&mut self, path: &Path, site: &Arc<Site>) {
        let sites = self.0.entry(path.to_owned()).or_default();
        if !sites.last().is_some_and(|last| Arc::ptr_eq(last, site)) {
            sites.push(site.clone());
        }
    }

    /// Gives each of `diagnostics` the highest severity that a site of its file configures, and
    /// removes it if all of them turn its rule off. A file without a site keeps the defaults.
    pub(super) fn apply_rule_levels(&self, diagnostics: &mut Vec<Diagnostic>) {
        for diagnostic in mem::take(diagnostics) {
            let Some(sites) = self.0.get(diagnostic.location.path()) else {
                diagnostics.push(diagnostic);
                continue;
            };
            let configured =
                sites.iter().filter_map(|site| site.config().apply_rule_level(diagnostic.clone()));
            diagnostics.extend(configured.max_by_key(Diagnostic::is_error));
        }
    }
}

impl fmt::Debug for FileSites {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::commands::{BaselineMode, check_workspace};
    use crate::testing::fragments::{MARKDOWN, WORDS, generate_page};
    use crate::testing::{TestProject, build_proptest_config};

    fn format_diagnostics(page: &str, config: &str) -> Vec<String> {
        let project = TestProject::new_book(&[("src/a.md", page), ("termpin.toml", config)]);
        let workspace = project.open_workspace_at("", &[]).unwrap();
        let result = check_workspace(&workspace, BaselineMode::Apply);
        result.diagnostics.iter().map(ToString::to_string).collect()
    }

    proptest! {
        #![proptest_config(build_proptest_config())]

        #[test]
        fn disabling_rule_removes_only_its_diagnostics(
            page in generate_page(&[WORDS, WORDS, MARKDOWN]),
            rule in "(unknown-word|wrong-case|repeated-word)",
        ) {
            let page = format!("zorpqux on on Github.\n\nText.\n\n{page}");
            let mut expected = format_diagnostics(&page, "");
            expected.retain(|diagnostic| !diagnostic.ends_with(&format!("[{rule}]")));
            prop_assert_eq!(format_diagnostics(&page, &format!("rules.{rule} = 'off'")), expected);
        }
    }
}
