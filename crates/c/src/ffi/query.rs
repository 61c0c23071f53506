//! A shape that the game answers for. A WebAssembly module has no such function, since it imports nothing.

use core::ffi::c_void;

use gripwright_runtime::{Shape, SurfacePoint};

use super::*;

/// Writes the point of the surface that is nearest to `point`, and gives 1 if `point` is inside. Each is three
/// numbers in prop space. It must not call the library.
pub type GwQuery =
    Option<extern "C" fn(user: *mut c_void, point: *const f32, nearest: *mut f32) -> u32>;

struct Query {
    function: extern "C" fn(*mut c_void, *const f32, *mut f32) -> u32,
    user: usize,
    bounds: [[f32; 3]; 2],
}

impl Shape for Query {
    fn closest_point(&self, point: [f32; 3]) -> SurfacePoint {
        let mut position = point;
        let is_inside =
            (self.function)(self.user as *mut c_void, point.as_ptr(), position.as_mut_ptr()) != 0;
        SurfacePoint { position, is_inside }
    }

    fn bounds(&self) -> [[f32; 3]; 2] {
        self.bounds
    }
}

/// Gives a prop a shape by a query. `bounds` is six numbers: the least and the greatest corner of a box round it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_set_query(
    world: Option<&mut GwWorld>,
    key: u32,
    query: GwQuery,
    user: *mut c_void,
    bounds: *const f32,
) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let bounds = unsafe { list(bounds.cast(), 2) }?;
        world.set_shape(
            key,
            Query { function: given(query)?, user: user as usize, bounds: [bounds[0], bounds[1]] },
        )
    })
}
