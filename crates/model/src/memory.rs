//! Turns running out of memory into an error that names the model.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::{Cell, RefCell},
    fmt::Display,
    hint::black_box,
    io::Write,
    sync::{Mutex, PoisonError},
};

use crate::Cause;

thread_local! {
    static MODEL: RefCell<String> = const { RefCell::new(String::new()) };
    /// Whether the caller handles a failed allocation.
    static MAY_FAIL: Cell<bool> = const { Cell::new(false) };
}

/// For worker threads that were not told of a model.
static LAST_MODEL: Mutex<String> = Mutex::new(String::new());

/// Says which model this thread's further allocations are for.
pub fn working_on(model: impl Display) {
    let name = model.to_string();
    LAST_MODEL.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&name);
    MODEL.replace(name);
}

/// An empty buffer with room for `bytes`.
pub(crate) fn buffer(bytes: usize) -> Result<Vec<u8>, Cause> {
    let mut buffer = Vec::new();
    MAY_FAIL.set(true);
    let reserved = buffer.try_reserve_exact(bytes);
    MAY_FAIL.set(false);
    reserved.map(|()| buffer).map_err(|_| Cause::OutOfMemory)
}

/// Fails if work that needs at least `bytes` could not have them.
pub(crate) fn check(bytes: usize) -> Result<(), Cause> {
    buffer(bytes).map(|room| drop(black_box(room)))
}

/// The system's allocator. Where that refuses and Rust would abort, this names the model and exits with 1.
pub struct Allocator;

fn checked(pointer: *mut u8) -> *mut u8 {
    if pointer.is_null() && !MAY_FAIL.replace(true) {
        let say = |model: &str| {
            let colon = if model.is_empty() { "" } else { ": " };
            writeln!(std::io::stderr(), "error: {model}{colon}{}", Cause::OutOfMemory).ok()
        };
        let current_model = MODEL.try_with(|model| {
            model.try_borrow().ok().filter(|name| !name.is_empty()).map(|name| say(&name))
        });
        if !matches!(current_model, Ok(Some(_))) {
            say(LAST_MODEL.try_lock().as_deref().map_or("", String::as_str));
        }
        std::process::exit(1);
    }
    pointer
}

#[expect(unsafe_code, reason = "Rust has no stable hook for a failed allocation")]
// SAFETY: every call is passed to `System` as it is.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.realloc(pointer, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}
