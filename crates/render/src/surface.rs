//! Drawing the parts of models.

use glam::{Mat3, Mat4, Vec4};
use gripwright_model::Alpha;
use three_d::core::{
    Context, CpuTexture, Cull, DepthTest, RenderStates, Texture2D, TextureData, Viewport,
};

use crate::RenderError;
use crate::batch::{Batch, MeshShader};
use crate::light::Lights;
use crate::parts::Part;
use crate::shader::{DEPTH_ONLY, GREATEST, OVER, SOLID, Shader};
use crate::skin::Bones;

/// A blended material's texels with this much alpha are drawn as solid. Exporters often mark a
/// whole model as blended, and it would otherwise show its own far side.
const AS_GOOD_AS_SOLID: f32 = 0.98;
/// Texels with less alpha than this leave no trace.
const AS_GOOD_AS_CLEAR: f32 = 0.004;
const SAMPLERS: [&str; 5] =
    ["base_map", "metal_rough_map", "normal_map", "occlusion_map", "emissive_map"];

#[derive(Clone, Copy)]
pub(crate) struct View {
    pub clip_from_world: Mat4,
    pub viewport: Viewport,
}

#[derive(Clone, Copy)]
struct Pass {
    view: View,
    states: RenderStates,
    /// The least alpha that a blended material is drawn with.
    cutoff: f32,
    opacity: f32,
}

/// A cheap shader, and one that reads textures and discards texels.
struct Pair {
    plain: MeshShader,
    textured: MeshShader,
}

impl Pair {
    fn new(gl: &Context, purpose: &str) -> Result<Self, RenderError> {
        Ok(Self {
            plain: MeshShader::new(gl, &[purpose])?,
            textured: MeshShader::new(gl, &[purpose, "TEXTURED"])?,
        })
    }
}

pub(crate) struct Surfaces {
    gl: Context,
    lit: Pair,
    unlit: Pair,
    /// Bound in place of a texture that a material lacks.
    white: Texture2D,
    pub bones: Bones,
}

impl Surfaces {
    pub fn new(gl: &Context) -> Result<Self, RenderError> {
        let white = CpuTexture {
            data: TextureData::RgbaU8(vec![[255; 4]]),
            width: 1,
            height: 1,
            ..Default::default()
        };
        let mut bones = Bones::default();
        bones.upload(gl);
        Ok(Self {
            gl: gl.clone(),
            bones,
            lit: Pair::new(gl, "LIT")?,
            unlit: Pair::new(gl, "UNLIT")?,
            white: Texture2D::new(gl, &white),
        })
    }

    /// Sets the lights and the homogeneous eye for what is drawn next.
    pub fn light(&self, lights: &Lights, eye: Vec4) {
        for shader in [&self.lit.plain.shader, &self.lit.textured.shader] {
            lights.shine_on(shader);
            shader.set_vector("eye", eye.to_array());
        }
    }

    pub fn draw_solid<'a>(&self, parts: impl Iterator<Item = &'a Part<'a>>, view: View) {
        self.draw(
            &self.lit,
            parts,
            Pass { view, states: SOLID, cutoff: AS_GOOD_AS_SOLID, opacity: 1.0 },
        );
    }

    /// The depth that `draw_solid` leaves.
    pub fn draw_depth<'a>(&self, parts: impl Iterator<Item = &'a Part<'a>>, view: View) {
        self.draw(
            &self.unlit,
            parts,
            Pass { view, states: DEPTH_ONLY, cutoff: AS_GOOD_AS_SOLID, opacity: 1.0 },
        );
    }

    /// From one at the near plane to nought at the far plane, for the nearest surface.
    pub fn draw_nearness<'a>(&self, parts: impl Iterator<Item = &'a Part<'a>>, view: View) {
        self.draw(
            &self.unlit,
            parts,
            Pass { view, states: GREATEST, cutoff: AS_GOOD_AS_CLEAR, opacity: 1.0 },
        );
    }

    /// What `draw_solid` left out of a blended material: the far side, then the near side.
    pub fn draw_glass(&self, part: &Part, view: View) {
        let reflected = part.backs == Cull::Front;
        for cull in if reflected { [Cull::Back, Cull::Front] } else { [Cull::Front, Cull::Back] } {
            let states = RenderStates { cull, ..OVER };
            self.draw(
                &self.lit,
                [part],
                Pass { view, states, cutoff: AS_GOOD_AS_CLEAR, opacity: 1.0 },
            );
        }
    }

    /// Blends only the surface that is nearest to the eye, and leaves its depth behind.
    pub fn draw_ghost(&self, parts: &[Part], opacity: f32, view: View) {
        let pass = Pass { view, states: DEPTH_ONLY, cutoff: AS_GOOD_AS_CLEAR, opacity };
        self.draw(&self.unlit, parts, pass);
        self.draw(
            &self.lit,
            parts,
            Pass { states: RenderStates { depth_test: DepthTest::LessOrEqual, ..OVER }, ..pass },
        );
    }

    fn draw<'a>(&self, pair: &Pair, parts: impl IntoIterator<Item = &'a Part<'a>>, pass: Pass) {
        let lit = std::ptr::eq(pair, &self.lit);
        let mut batch = Batch::begin(&self.gl, pass.states, pass.view.viewport);
        for Part { mesh, shape, bounds, bones, world_from_mesh, backs, textures } in parts {
            let clip_from_mesh = pass.view.clip_from_world * *world_from_mesh;
            if bounds.is_beside_view(clip_from_mesh) {
                continue;
            }
            let material = &mesh.material;
            let textured =
                material.alpha != Alpha::Opaque || lit && textures.iter().any(Option::is_some);
            if textured {
                let (cutoff, blended) = match material.alpha {
                    Alpha::Opaque => (0.0, false),
                    Alpha::Mask(cutoff) => (cutoff, false),
                    Alpha::Blend => (pass.cutoff, !pass.states.write_mask.depth),
                };
                let shader = &pair.textured.shader;
                shader.set("cutoff", cutoff);
                shader.set("blended", i32::from(blended));
                self.set_textures(shader, textures);
                batch.forget_shader();
            }
            let normals = if lit { world_from_normal(*world_from_mesh) } else { Mat4::IDENTITY };
            if let Some(&block) = bones.as_ref() {
                self.bones.bind(block);
            }
            batch.choose(
                (if textured { &pair.textured } else { &pair.plain }, &shape.vertices),
                ([clip_from_mesh, *world_from_mesh, normals], bones.is_some()),
                (material, pass.opacity),
            );
            batch.draw(0..mesh.one_sided, *backs);
            batch.draw(mesh.one_sided..mesh.triangle_count, pass.states.cull);
        }
    }

    fn set_textures(&self, shader: &Shader, textures: &[Option<std::sync::Arc<Texture2D>>; 5]) {
        let mut present = 0_i32;
        for (bit, (name, texture)) in SAMPLERS.into_iter().zip(textures).enumerate() {
            present |= i32::from(texture.is_some()) << bit;
            if shader.0.requires_uniform(name) {
                shader.0.use_texture(name, texture.as_deref().unwrap_or(&self.white));
            }
        }
        shader.set("maps", present);
    }
}

/// The cofactors, which turn normals under any scale. The shader settles their sign.
fn world_from_normal(world_from_mesh: Mat4) -> Mat4 {
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = Mat3::from_mat4(world_from_mesh);
    let axes = [y.cross(z), z.cross(x), x.cross(y)];
    let longest = axes.iter().map(|axis| axis.length()).fold(f32::MIN_POSITIVE, f32::max);
    let [x, y, z] = axes.map(|axis| axis / longest);
    Mat4::from_mat3(Mat3::from_cols(x, y, z))
}
