//! The logic that the mdBook and Sphinx builds share.

mod failure_hint;
pub mod rendered_entries;
mod site_build;
mod site_terms;

pub use rendered_entries::{RenderedEntry, RenderedPage};
pub use site_build::{BuildReport, SiteBuild};
pub use site_terms::{EntryLocation, SiteTerms};
