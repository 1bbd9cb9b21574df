//! The `cfnrisk` command.

// An analysis makes many small allocations, and the system allocators are slow at those.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cfnrisk::cli::run()
}
