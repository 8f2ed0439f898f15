//! Rewrites links to mutable refs, such as `develop`, so that they target a release.

mod action;
pub mod exemptions;
pub(crate) mod history;
mod link_text;
mod links;
mod pattern;
mod refs;
mod release;
pub(crate) mod repository;
pub(crate) mod rocm;
pub(crate) mod rules;
#[cfg(test)]
mod tests;
mod urls;

pub use action::{PinAction, PinStats, SkipReason, VersionChange};
pub use links::{Pinner, VersionedLink};
pub use refs::suggest_rule;
pub use release::Release;
