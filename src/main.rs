use std::process::ExitCode;

/// The sweep and the index make millions of small allocations on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    askbase::cli::main()
}
