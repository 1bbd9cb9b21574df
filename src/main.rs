//! The `cfnrisk` command.

use std::alloc::{GlobalAlloc, Layout};
use std::io::Write;

use mimalloc::MiMalloc;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// mimalloc, since an analysis makes many small allocations. Running out is an error like any
/// other, where Rust would abort.
struct Allocator;

// SAFETY: each call goes to mimalloc unchanged, and gives its result back unless that is null.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { MiMalloc.alloc(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        or_exit(unsafe { MiMalloc.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        _ = std::io::stderr().write_all(b"error: out of memory; the update was not analyzed\n");
        std::process::exit(2);
    }
    block
}

fn main() -> std::process::ExitCode {
    cfnrisk::cli::run()
}
