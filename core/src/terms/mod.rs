//! Selects the term matches to annotate on a page, and renders their tooltips.

pub mod annotation_limits;
mod annotator;
pub(crate) mod audit;
mod context_keywords;
mod disambiguation;
mod escape;
mod inline_definition;
pub mod list;
mod matcher;
pub mod math;
mod name_forms;
pub mod tooltip;

pub use annotator::{Annotation, Annotator, PageContext};
pub use matcher::TermMatch;
