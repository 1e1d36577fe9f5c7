//! Returning freed memory to the system, and weighing what is still in use.
//!
//! Most of what is resident may be a Vulkan driver's, and comes and goes by tens of megabytes. So
//! `RUST_LOG=heap=debug` shows the program's own heap as each scene is loaded.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

const HEAP_LOG: &str = "heap";

/// On from the first block, until the log is known not to want it: threads contend for the counts.
static COUNTING: AtomicBool = AtomicBool::new(true);
static BYTES: AtomicIsize = AtomicIsize::new(0);
static BLOCKS: AtomicIsize = AtomicIsize::new(0);

/// The system's allocator, with a count of what it has handed out.
pub struct Allocator;

// SAFETY: each method passes its arguments, and the caller's promises, on to the system's.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize, 1);
        // SAFETY: as above.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize, 1);
        // SAFETY: as above.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize, 0);
        // SAFETY: as above.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize), -1);
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn count(bytes: isize, blocks: isize) {
    if COUNTING.load(Relaxed) {
        BYTES.fetch_add(bytes, Relaxed);
        BLOCKS.fetch_add(blocks, Relaxed);
    }
}

/// Call once the log is set up.
pub fn count_only_if_logged() {
    let wanted = log::log_enabled!(target: HEAP_LOG, log::Level::Debug);
    COUNTING.store(wanted, Relaxed);
}

/// Logs what is in use.
pub fn weigh() {
    let (bytes, blocks) = (BYTES.load(Relaxed), BLOCKS.load(Relaxed));
    log::debug!(target: HEAP_LOG, "heap: {bytes} bytes in {blocks} blocks");
}

/// glibc keeps what is freed between blocks that are in use. A scene's checkpoints, or a film, would
/// then stay resident for as long as the window is open.
pub fn give_back() {
    // SAFETY: it releases only pages that are free, under the allocator's own locks.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}
