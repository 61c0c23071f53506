//! What a WebAssembly module needs for itself, and room in its memory for the host's arguments.

use alloc::alloc::{Layout, alloc, dealloc};

#[global_allocator]
static HEAP: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

fn layout(bytes: usize) -> Option<Layout> {
    Layout::from_size_align(bytes.max(1), 8).ok()
}

/// Null if there is no room.
#[unsafe(no_mangle)]
extern "C" fn gw_alloc(bytes: usize) -> *mut u8 {
    // SAFETY: the size is not zero.
    layout(bytes).map_or(core::ptr::null_mut(), |layout| unsafe { alloc(layout) })
}

/// With the size that `gw_alloc` was given.
#[unsafe(no_mangle)]
unsafe extern "C" fn gw_free(pointer: *mut u8, bytes: usize) {
    if let Some(layout) = layout(bytes).filter(|_| !pointer.is_null()) {
        // SAFETY: the host got it from `gw_alloc`.
        unsafe { dealloc(pointer, layout) }
    }
}
