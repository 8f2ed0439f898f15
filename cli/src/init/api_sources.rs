//! Finds the source files from which a site's API pages are generated.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use termpin_core::text::paths;
use termpin_core::workspace::{GeneratorConfig, Site, list_all_api_sources};

use crate::workspace::OS_SYSTEM;

/// The autodoc directives whose argument is a module or one of its members.
const AUTODOC_DIRECTIVES: [&str; 3] = ["automodule", "autoclass", "autofunction"];

/// Returns the files and directories to list in `api.sources`, relative to the project root.
pub(super) fn detect_api_sources(site: &Site) -> BTreeSet<String> {
    let Some(GeneratorConfig::Sphinx(sphinx)) = &site.generator else { return BTreeSet::new() };
    let mut candidates = find_autodoc_packages(site);
    for directory in
        [&site.root, &sphinx.config_directory, &sphinx.config_directory.join("doxygen")]
    {
        candidates.extend(read_doxygen_inputs(directory));
    }
    let source_files = list_all_api_sources(OS_SYSTEM, site);
    candidates
        .iter()
        .filter(|candidate| source_files.iter().any(|file| file.path.starts_with(candidate)))
        .map(|path| paths::format_relative_path(path, &site.root))
        .filter(|path| !path.is_empty())
        .collect()
}

/// Returns the `INPUT` paths of the Doxyfile in `directory`. They are resolved against `directory`,
/// because Doxygen is usually run there.
fn read_doxygen_inputs(directory: &Path) -> Vec<PathBuf> {
    let Ok(doxyfile) = OS_SYSTEM.read_source(&directory.join("Doxyfile")) else {
        return Vec::new();
    };
    let joined_lines = doxyfile.text().replace("\\\r\n", " ").replace("\\\n", " ");
    joined_lines
        .lines()
        .filter_map(|line| line.split_once('='))
        .filter(|(key, _)| key.trim_end_matches('+').trim() == "INPUT")
        .flat_map(|(_, value)| shlex::split(value).unwrap_or_default())
        .map(|raw_path| paths::join_path(directory, &raw_path))
        .collect()
}

/// Returns the paths of the top-level packages and modules that autodoc directives refer to.
fn find_autodoc_packages(site: &Site) -> BTreeSet<PathBuf> {
    let mut package_names = BTreeSet::new();
    for source in site.input_files.iter().filter_map(|file| OS_SYSTEM.read_source(&file.path).ok())
    {
        package_names
            .extend(source.text().lines().filter_map(parse_autodoc_package).map(str::to_owned));
    }
    let search_path = [
        site.root.clone(),
        site.root.join("src"),
        site.root.join("python"),
        site.source_directory().to_owned(),
    ];
    let mut package_paths = BTreeSet::new();
    for name in &package_names {
        for directory in &search_path {
            package_paths.extend([directory.join(name), directory.join(format!("{name}.py"))]);
        }
    }
    package_paths.retain(|path| OS_SYSTEM.path_exists(path));
    package_paths
}

/// Returns the top-level package of the reST or MyST autodoc directive on `line`, if there is one.
fn parse_autodoc_package(line: &str) -> Option<&str> {
    let (_, rest) = AUTODOC_DIRECTIVES.iter().find_map(|name| line.split_once(name))?;
    let target = rest.strip_prefix("::").or(rest.strip_prefix('}'))?;
    target.trim().split('.').next().filter(|name| !name.is_empty())
}
