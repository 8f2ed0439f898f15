//! Builds a site's spell checker, glossary and pin settings.

mod corpus;
mod glossary_file;
mod glossary_format;
mod glossary_loader;
mod glossary_prefilter;
mod glossary_search;
mod loader;
mod page_glossary;
mod pin_rules;
mod pin_settings;
mod release;
mod shared_glossary;
mod site_policy;
mod spell_checker;
mod stated_case;
mod term_usage;
mod wordlists;

pub(crate) use glossary_file::GlossaryFile;
pub use loader::PolicyLoader;
pub(crate) use page_glossary::{normalize_label, resolve_entry_scope};
pub use pin_settings::PinOptions;
pub(crate) use pin_settings::PinSettings;
pub use site_policy::Policy;
pub use term_usage::TermUsageCounter;
pub use wordlists::{find_writable_wordlist, resolve_wordlist_paths};
