//! The exported functions. Each pointer must be null, or valid for what the header says of it.

mod hands;
mod props;
#[cfg(not(target_family = "wasm"))]
mod query;
#[cfg(target_family = "wasm")]
mod wasm;
mod world;

use core::ffi::{CStr, c_char};

use crate::*;

/// What a call gives back when it works.
trait Status {
    fn code(self) -> i32;
}

impl Status for () {
    fn code(self) -> i32 {
        0
    }
}

impl Status for bool {
    fn code(self) -> i32 {
        self.into()
    }
}

impl Status for usize {
    fn code(self) -> i32 {
        self.try_into().unwrap_or(i32::MAX)
    }
}

#[cfg(not(target_family = "wasm"))]
fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::new(GW_INTERNAL, "a fault in Gripwright")))
}

/// A panic is a trap there, which the host catches.
#[cfg(target_family = "wasm")]
fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    work()
}

fn call<T: Status>(
    world: Option<&mut GwWorld>,
    work: impl FnOnce(&mut GwWorld) -> Result<T>,
) -> i32 {
    let Some(world) = world else { return GW_BAD_ARGUMENT };
    match caught(|| work(world)) {
        Ok(status) => status.code(),
        Err(Error { code, message }) => {
            world.last_error = message;
            code
        }
    }
}

fn given<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| Error::bad("a pointer"))
}

fn put<T>(out: Option<&mut T>, value: T) -> Result<()> {
    given(out).map(|out| *out = value)
}

/// Says whether there was a value.
fn put_any<T>(out: Option<&mut T>, value: Option<T>) -> Result<bool> {
    let out = given(out)?;
    Ok(value.map(|value| *out = value).is_some())
}

/// UTF-8 that ends in a zero. Null stands for an empty text.
#[repr(transparent)]
pub struct GwText(*const c_char);

impl GwText {
    fn read(&self) -> Result<&str> {
        if self.0.is_null() {
            return Ok("");
        }
        // SAFETY: only a caller from C can make one, and the header binds it to give such a text.
        unsafe { CStr::from_ptr(self.0) }
            .to_str()
            .map_err(|_| Error::bad("a text that is not UTF-8"))
    }
}

/// # Safety
/// `items` must be null or point at `count` of them.
unsafe fn list<'a, T>(items: *const T, count: u32) -> Result<&'a [T]> {
    match (count, items.is_null() || !items.is_aligned()) {
        (0, _) => Ok(&[]),
        (_, true) => Err(Error::bad("a list")),
        // SAFETY: as above.
        _ => Ok(unsafe { core::slice::from_raw_parts(items, count as usize) }),
    }
}

/// # Safety
/// `items` must be null or point at room for `capacity` of them.
unsafe fn buffer<'a, T>(items: *mut T, capacity: u32) -> Result<&'a mut [T]> {
    match (capacity, items.is_null() || !items.is_aligned()) {
        (0, _) => Ok(&mut []),
        (_, true) => Err(Error::bad("a buffer")),
        // SAFETY: as above. It is only written.
        _ => Ok(unsafe { core::slice::from_raw_parts_mut(items, capacity as usize) }),
    }
}
