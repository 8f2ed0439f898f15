//! Discovers sites, and assigns each file to one.

mod api_sources;
mod book;
mod conf_py;
mod discovery;
mod generator;
mod gitignore;
mod input_file;
mod project_root;
mod selection;
mod site;
mod site_files;
mod site_loader;
mod sphinx;
#[cfg(test)]
mod tests;
mod walk;

pub use api_sources::list_all_api_sources;
pub use book::BookConfig;
pub use generator::GeneratorConfig;
pub use input_file::{InputFile, has_markup_extension};
pub(crate) use input_file::{MARKUP_EXTENSIONS, detect_format};
pub(crate) use project_root::{find_default_scope, find_project_root};
pub use selection::Workspace;
pub use site::Site;
pub(crate) use site_files::{
    find_missing_generated_chapter, is_git_ignored, list_all_files, list_git_ignored_pages,
    matches_gitignore, read_site_source,
};
pub use site_loader::load_build_site;
pub use sphinx::{SphinxConfig, SphinxValues};
pub(crate) use walk::DirectoryWalker;
