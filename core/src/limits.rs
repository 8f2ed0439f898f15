//! Limits above which input is rejected. The manual documents each value.

pub(crate) const MAX_FILE_SIZE_MIB: u64 = 32;
/// The maximum size of an input file.
pub const MAX_FILE_SIZE_BYTES: u64 = MAX_FILE_SIZE_MIB << 20;
pub(crate) const MAX_NESTING_DEPTH: usize = 100;
pub(crate) const MAX_INCLUDE_DEPTH: usize = 32;
