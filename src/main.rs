//! The `cfnrisk` command.

use std::alloc::{GlobalAlloc, Layout};
use std::ffi::c_void;
use std::io::Write;

use libmimalloc_sys::{mi_free, mi_malloc, mi_malloc_aligned, mi_realloc, mi_realloc_aligned};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// mimalloc, since an analysis makes many small allocations. Running out is an error like any
/// other, where Rust would abort.
struct Allocator;

/// Every block of mimalloc's has this alignment, and asking for one is slower.
const USUAL_ALIGNMENT: usize = size_of::<usize>();

// SAFETY: each block comes from mimalloc with its layout's size and alignment, and goes back to it.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_exit(match layout.align() {
            ..=USUAL_ALIGNMENT => unsafe { mi_malloc(layout.size()) },
            alignment => unsafe { mi_malloc_aligned(layout.size(), alignment) },
        })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        or_exit(match layout.align() {
            ..=USUAL_ALIGNMENT => unsafe { mi_realloc(block.cast(), size) },
            alignment => unsafe { mi_realloc_aligned(block.cast(), size, alignment) },
        })
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        unsafe { mi_free(block.cast()) }
    }
}

fn or_exit(block: *mut c_void) -> *mut u8 {
    if block.is_null() {
        _ = std::io::stderr().write_all(b"error: out of memory; the update was not analyzed\n");
        std::process::exit(2);
    }
    block.cast()
}

fn main() {
    let status = cfnrisk::cli::run();
    _ = std::io::stdout().flush();
    // At a usual exit mimalloc tidies its whole heap, which the system is about to take back.
    // SAFETY: all output is written, and only memory is left to free.
    unsafe { libc::_exit(status.into()) }
}
