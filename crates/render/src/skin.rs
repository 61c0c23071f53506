//! Skins that the graphics card deforms, so that a frame costs the same for any number of vertices.

use glam::{Mat4, Vec3A};
use gripwright_model::Primitive;
use three_d::core::Context;

use crate::{batch::Buffer, parts::Bounds};

/// As in `surface.glsl`. A block of them is a multiple of 256 bytes, as a driver may require.
const MAX_BONES: usize = 64;
const BLOCK_ROWS: usize = 3 * MAX_BONES;

/// The bones of all of a scene's skins, a block for each primitive.
#[derive(Default)]
pub(crate) struct Bones {
    rows: Vec<[f32; 4]>,
    uploaded: Option<Buffer>,
}

impl Bones {
    /// Gives the new block's number.
    fn add(&mut self, rows: impl Iterator<Item = [f32; 4]>) -> usize {
        let start = self.rows.len();
        self.rows.extend(rows);
        self.rows.resize(start + BLOCK_ROWS, [0.0; 4]);
        start / BLOCK_ROWS
    }

    /// Readies the blocks that were added since the last call, in place of those before.
    pub fn upload(&mut self, gl: &Context) {
        // A draw needs some block bound, even if it reads none.
        self.rows.resize(self.rows.len().max(BLOCK_ROWS), [0.0; 4]);
        self.uploaded = Buffer::new(gl, &self.rows, glow::STREAM_DRAW);
        self.rows.clear();
        self.bind(0);
    }

    pub fn bind(&self, block: usize) {
        const BYTES: usize = BLOCK_ROWS * size_of::<[f32; 4]>();
        if let Some(buffer) = &self.uploaded {
            buffer.bind_as_block(block * BYTES, BYTES);
        }
    }
}

pub(crate) struct Skin {
    /// For each vertex, four indices into `bones`, and their weights.
    pub influences: [Buffer; 2],
    /// Each joint that the primitive uses, with a box round the vertices that it moves.
    bones: Vec<(usize, Bounds)>,
}

impl Skin {
    /// `None` for a primitive that has no skin, too many bones, or over four weights on a vertex.
    pub fn new(gl: &Context, primitive: &Primitive) -> Option<Self> {
        let Primitive { joints, weights, positions, .. } = primitive;
        joints.first().filter(|_| primitive.further_influences.is_empty())?;
        let mut bones: Vec<(usize, Bounds)> = Vec::new();
        let mut indices = vec![[0.0; 4]; positions.len()];
        for (vertex, &position) in positions.iter().enumerate() {
            for slot in (0..4).filter(|&slot| weights[vertex][slot] > 0.0) {
                let joint = usize::from(joints[vertex][slot]);
                let index = bones.iter().position(|bone| bone.0 == joint).unwrap_or(bones.len());
                if index == MAX_BONES {
                    return None;
                } else if index == bones.len() {
                    bones.push((joint, Bounds { min: position, max: position }));
                }
                let Bounds { min, max } = &mut bones[index].1;
                *min = min.min(position);
                *max = max.max(position);
                indices[vertex][slot] = index as f32;
            }
        }
        let upload = |numbers: &[[f32; 4]]| Buffer::new(gl, numbers, glow::STATIC_DRAW);
        Some(Self { influences: [upload(&indices)?, upload(weights)?], bones })
    }

    /// Its block among `all`, and a box in the world that holds the deformed primitive.
    pub fn posed(&self, palette: &[Mat4], all: &mut Bones) -> Option<(usize, Bounds)> {
        let rows = self.bones.iter().flat_map(|&(joint, _)| {
            let Mat4 { x_axis, y_axis, z_axis, .. } = palette[joint].transpose();
            [x_axis, y_axis, z_axis].map(|row| row.to_array())
        });
        let corners = self.bones.iter().flat_map(|&(joint, hull)| hull.corners_in(palette[joint]));
        Some((all.add(rows), Bounds::of(corners.map(Vec3A::from_vec4))?))
    }
}
