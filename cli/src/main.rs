//! The native `termpin` binary.

use std::env;
use std::process::ExitCode;

/// mimalloc is much faster than the system allocator at many small allocations on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    termpin::run(env::args_os()).into()
}
