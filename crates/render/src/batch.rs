//! Drawing many meshes with few OpenGL calls.
//!
//! three-d binds and unbinds its program round every uniform and attribute, which for a stage costs
//! more than a headset's frame can spare. Every `unsafe` block here is sound as in `framebuffer`.

use glam::{Mat4, Vec2, Vec3};
use glow::{HasContext, UniformLocation};
use gripwright_model::Material;
use three_d::core::{Context, Cull, RenderStates, Viewport};

use crate::framebuffer::{Canvas, Holds};
use crate::{RenderError, shader::Shader};

/// Numbers with no padding between them.
pub(crate) trait Plain: Copy {}
impl Plain for Vec2 {}
impl Plain for Vec3 {}
impl Plain for [f32; 4] {}
impl Plain for [u32; 3] {}

pub(crate) struct Buffer {
    gl: Context,
    name: glow::Buffer,
}

impl Buffer {
    /// `usage` is one of OpenGL's hints.
    pub fn new<T: Plain>(gl: &Context, items: &[T], usage: u32) -> Option<Self> {
        // SAFETY: see the module. Every byte of a `Plain` value is initialised.
        unsafe {
            let name = gl.create_buffer().ok()?;
            let bytes = std::slice::from_raw_parts(items.as_ptr().cast(), size_of_val(items));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(name));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, usage);
            Some(Self { gl: gl.clone(), name })
        }
    }

    /// Has the shaders' one uniform block read these bytes, which must be within the buffer.
    pub fn bind_as_block(&self, offset: usize, length: usize) {
        // SAFETY: see the module.
        unsafe {
            self.gl.bind_buffer_range(
                glow::UNIFORM_BUFFER,
                0,
                Some(self.name),
                offset as i32,
                length as i32,
            )
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: see the module.
        unsafe { self.gl.delete_buffer(self.name) }
    }
}

/// A vertex array.
pub(crate) struct Vertices {
    gl: Context,
    name: glow::VertexArray,
}

impl Vertices {
    /// The attributes are positions, normals, UVs, colours, and perhaps joints and weights, as
    /// `surface.glsl` numbers them.
    pub fn new(gl: &Context, attributes: &[&Buffer], triangles: &Buffer) -> Option<Self> {
        // SAFETY: see the module.
        unsafe {
            let name = gl.create_vertex_array().ok()?;
            gl.bind_vertex_array(Some(name));
            for ((buffer, width), location) in attributes.iter().zip([3, 3, 2, 4, 4, 4]).zip(0..) {
                gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.name));
                gl.enable_vertex_attrib_array(location);
                gl.vertex_attrib_pointer_f32(location, width, glow::FLOAT, false, 0, 0);
            }
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(triangles.name));
            gl.bind_vertex_array(None);
            gl.bind_buffer(glow::ARRAY_BUFFER, None);
            Some(Self { gl: gl.clone(), name })
        }
    }
}

impl Drop for Vertices {
    fn drop(&mut self) {
        // SAFETY: see the module.
        unsafe { self.gl.delete_vertex_array(self.name) }
    }
}

/// One variant of `surface.glsl`, with the places of the uniforms that each mesh sets.
pub(crate) struct MeshShader {
    pub shader: Shader,
    program: Option<glow::Program>,
    matrices: [Option<UniformLocation>; 3],
    material: [Option<UniformLocation>; 4],
    skinned: Option<UniformLocation>,
}

impl MeshShader {
    pub fn new(gl: &Context, defines: &[&str]) -> Result<Self, RenderError> {
        let shader = Shader::new(gl, include_str!("shaders/surface.glsl"), defines)?;
        let mut program = None;
        // A draw is the one way to learn the name of three-d's program, and it must have a target.
        let _bound = Canvas::new(gl, Holds::Color)?;
        shader.0.draw_with(RenderStates::default(), Viewport::new_at_origo(1, 1), || {
            // SAFETY: see the module.
            program = unsafe { gl.get_parameter_program(glow::CURRENT_PROGRAM) };
        });
        // SAFETY: see the module.
        let place = |name| unsafe { gl.get_uniform_location(program?, name) };
        Ok(Self {
            shader,
            program,
            matrices: ["clip_from_mesh", "world_from_mesh", "world_from_normal"].map(place),
            material: ["base_color", "metal_rough", "emissive", "opacity"].map(place),
            skinned: place("skinned"),
        })
    }
}

/// A run of draws with the same states. Dropping it leaves nothing bound, as three-d does.
pub(crate) struct Batch<'a> {
    gl: &'a Context,
    bound: Option<&'a MeshShader>,
    cull: Cull,
}

impl<'a> Batch<'a> {
    pub fn begin(gl: &'a Context, states: RenderStates, viewport: Viewport) -> Self {
        gl.set_viewport(viewport);
        gl.set_render_states(states);
        Self { gl, bound: None, cull: states.cull }
    }

    /// For after a call to three-d, which unbinds the program.
    pub fn forget_shader(&mut self) {
        self.bound = None;
    }

    /// Readies the next draws. `matrices` are `clip_from_mesh`, `world_from_mesh` and
    /// `world_from_normal`. `is_skinned` has the shader deform the vertices, by the bones that are bound.
    pub fn choose(
        &mut self,
        (shader, vertices): (&'a MeshShader, &Vertices),
        (matrices, is_skinned): ([Mat4; 3], bool),
        (material, opacity): (&Material, f32),
    ) {
        let gl = self.gl;
        let [color, metal_rough, emissive, fade] = shader.material.each_ref().map(Option::as_ref);
        // SAFETY: see the module. glow passes over a uniform that the program lacks.
        unsafe {
            if !self.bound.replace(shader).is_some_and(|bound| std::ptr::eq(bound, shader)) {
                gl.use_program(shader.program);
            }
            gl.bind_vertex_array(Some(vertices.name));
            for (place, matrix) in shader.matrices.iter().zip(&matrices) {
                gl.uniform_matrix_4_f32_slice(place.as_ref(), false, matrix.as_ref());
            }
            gl.uniform_4_f32_slice(color, &material.base_color);
            gl.uniform_2_f32(metal_rough, material.metallic, material.roughness);
            gl.uniform_3_f32_slice(emissive, &material.emissive);
            gl.uniform_1_f32(fade, opacity);
            gl.uniform_1_i32(shader.skinned.as_ref(), i32::from(is_skinned));
        }
    }

    /// `triangles` must lie within those of the chosen vertices.
    pub fn draw(&mut self, triangles: std::ops::Range<usize>, cull: Cull) {
        if triangles.is_empty() {
            return;
        }
        if std::mem::replace(&mut self.cull, cull) != cull {
            self.gl.set_cull(cull);
        }
        let count = 3 * triangles.len();
        let offset = size_of::<[u32; 3]>() * triangles.start;
        // SAFETY: see the module.
        unsafe {
            self.gl.draw_elements(glow::TRIANGLES, count as i32, glow::UNSIGNED_INT, offset as i32)
        }
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        // SAFETY: see the module.
        unsafe {
            self.gl.bind_vertex_array(None);
            self.gl.use_program(None);
        }
    }
}
