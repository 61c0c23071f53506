//! Worlds, packs, models and packets.

use alloc::boxed::Box;
use core::ffi::c_char;

use super::*;
use crate::world::fill;

/// Writes as much as fits, and a zero. Gives the whole length in bytes.
fn write_text(text: &str, buffer: &mut [u8]) -> usize {
    if let Some(room) = buffer.len().checked_sub(1) {
        let length = text.floor_char_boundary(room);
        buffer[..length].copy_from_slice(&text.as_bytes()[..length]);
        buffer[length] = 0;
    }
    text.len()
}

/// The `GW_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn gw_version() -> u32 {
    GW_VERSION
}

/// Null if the axes are none of `GW_AXES_`, or the number is not positive.
#[unsafe(no_mangle)]
pub extern "C" fn gw_world_new(axes: u32, units_per_metre: f32) -> Option<Box<GwWorld>> {
    GwWorld::new(axes, units_per_metre).map(Box::new)
}

/// Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn gw_world_free(world: Option<Box<GwWorld>>) {
    drop(world);
}

/// Why the last call that failed did. Writes as much as fits and a zero, and gives the whole length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_error(
    world: Option<&mut GwWorld>,
    text: *mut c_char,
    capacity: u32,
) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let text = unsafe { buffer(text.cast(), capacity) }?;
        Ok(write_text(&world.last_error, text))
    })
}

/// Loads a .gripack, or a newer export of the same library while hands keep their props. The bytes are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_load_pack(
    world: Option<&mut GwWorld>,
    bytes: *const u8,
    count: u32,
) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let bytes = unsafe { list(bytes, count) }?;
        world.load_pack(bytes)
    })
}

/// Adds those of a pack's props that the world's pack lacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_add_pack(
    world: Option<&mut GwWorld>,
    bytes: *const u8,
    count: u32,
) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let bytes = unsafe { list(bytes, count) }?;
        world.add_pack(bytes)
    })
}

/// One name of a list such as `GW_PROPS`, written as by `gw_error`. Past its end this is `GW_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_name(
    world: Option<&mut GwWorld>,
    list: u32,
    owner: u32,
    index: u32,
    text: *mut c_char,
    capacity: u32,
) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let text = unsafe { buffer(text.cast(), capacity) }?;
        Ok(write_text(
            world.name(list, owner, index)?.ok_or_else(|| Error::not_found("such entry"))?,
            text,
        ))
    })
}

/// Moves every hand on, once a frame. Gives the number of events.
#[unsafe(no_mangle)]
pub extern "C" fn gw_update(world: Option<&mut GwWorld>, seconds: f32) -> i32 {
    call(world, |world| {
        world.update(seconds);
        Ok(world.events().len())
    })
}

/// The last update's events. A player's releases come before their grabs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_events(
    world: Option<&mut GwWorld>,
    events: *mut GwEvent,
    capacity: u32,
) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let events = unsafe { buffer(events, capacity) }?;
        fill(events, world.events().iter().copied())
    })
}

/// An empty model. Free it once its hands are bound.
#[unsafe(no_mangle)]
pub extern "C" fn gw_model_new() -> Box<GwModel> {
    Box::default()
}

/// Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn gw_model_free(model: Option<Box<GwModel>>) {
    drop(model);
}

/// Gives the node's index. `parent` is another node's, or -1.
#[unsafe(no_mangle)]
pub extern "C" fn gw_model_add_node(
    model: Option<&mut GwModel>,
    name: GwText,
    parent: i32,
    parent_from_node: Option<&GwMatrix>,
) -> i32 {
    caught(|| Ok(given(model)?.add_node(name.read()?, parent, *given(parent_from_node)?)))
        .map_or_else(|error| error.code, Status::code)
}

/// `joints` are nodes' indices, each with its inverse bind matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_add_skin(
    model: Option<&mut GwModel>,
    joints: *const u32,
    matrices: *const GwMatrix,
    count: u32,
) -> i32 {
    let added = caught(|| {
        // SAFETY: the caller gives that many.
        let joints = unsafe { list(joints, count) }?;
        // SAFETY: the caller gives that many.
        let matrices = unsafe { list(matrices, count) }?;
        given(model)?.add_skin(joints, matrices)
    });
    added.map_or_else(|error| error.code, Status::code)
}

/// What a player's hands show, for any unreliable channel. Gives its length. `head` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_write_packet(
    world: Option<&mut GwWorld>,
    player: u32,
    head: Option<&GwPose>,
    bytes: *mut u8,
    capacity: u32,
) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let bytes = unsafe { buffer(bytes, capacity) }?;
        fill(bytes, world.write_packet(player, head.copied())?.iter().copied())
    })
}

/// From its first packet on, a player is shown through a jitter buffer, and its input is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_read_packet(
    world: Option<&mut GwWorld>,
    player: u32,
    bytes: *const u8,
    count: u32,
) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let bytes = unsafe { list(bytes, count) }?;
        world.read_packet(player, bytes)
    })
}

/// Another player's head. Gives 1 if it has one.
#[unsafe(no_mangle)]
pub extern "C" fn gw_head(
    world: Option<&mut GwWorld>,
    player: u32,
    head: Option<&mut GwPose>,
) -> i32 {
    call(world, |world| put_any(head, world.head(player)?))
}

/// Two numbers. Players with the same first one understand each other's packets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_fingerprint(world: Option<&mut GwWorld>, numbers: *mut u32) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let numbers = unsafe { buffer(numbers, 2) }?;
        fill(numbers, world.fingerprint()?.into_iter())
    })
}
