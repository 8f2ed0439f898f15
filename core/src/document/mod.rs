//! Parses files, and resolves their includes.

mod expansion;
mod include_prefilter;
mod include_range;
mod include_resolver;
mod include_tree;
mod parsed_document;
mod runner;
mod translation;

pub use expansion::{ExpandedText, NodeOffset};
pub(crate) use include_prefilter::{iter_include_candidates, may_have_includes};
pub use include_resolver::IncludeResolver;
pub(crate) use include_resolver::resolve_page_include;
pub use include_tree::{IncludeNode, IncludeTree};
pub use parsed_document::Document;
pub use runner::record_includers;
pub(crate) use runner::{SiteResults, visit_pages};
pub(crate) use translation::is_translation;
