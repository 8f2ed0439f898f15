//! The names of the files that configure a project.

/// The name of the config file.
pub const CONFIG_FILE_NAME: &str = "termpin.toml";
/// The name of the word list that is read without being configured.
pub const WORDLIST_FILE_NAME: &str = ".wordlist.txt";
/// The name of the file that lists the misspellings to suppress.
pub(crate) const BASELINE_FILE_NAME: &str = ".termpin-baseline";
