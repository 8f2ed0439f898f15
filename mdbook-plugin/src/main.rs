//! The native binary of the mdBook preprocessor.

/// The preprocessor allocates many small strings on several threads, which is much faster with
/// mimalloc than with the system allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    mdbook_termpin::run(std::env::args_os().nth(1)).into()
}
