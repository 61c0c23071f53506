//! A scene's objects as buffers and textures on the GPU.

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, Vec3A, Vec4};
use gripwright_model::{Alpha, Image, Material, Model, Primitive};
use three_d::core::{Context, Cull, Texture2D};

use crate::{
    Camera, Object, Scene,
    batch::{Buffer, Vertices},
    cache::Cache,
    shells,
    skin::{Bones, Skin},
    textures::Textures,
};

/// An axis-aligned box.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = Vec3A>) -> Option<Self> {
        let boxes = points.into_iter().filter(|p| p.is_finite()).map(|p| (p, p));
        let (min, max) = boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(Self { min: min.into(), max: max.into() })
    }

    /// Its centre in another space, and the ways from there to three of its faces.
    fn moved(self, matrix: Mat4) -> (Vec4, [Vec4; 3]) {
        let half = self.size() / 2.0;
        let axes = [matrix.x_axis * half.x, matrix.y_axis * half.y, matrix.z_axis * half.z];
        (matrix * self.center().extend(1.0), axes)
    }

    /// The least and the greatest corner of the box round it in another space.
    pub fn corners_in(self, space_from_own: Mat4) -> [Vec4; 2] {
        let (centre, [x, y, z]) = self.moved(space_from_own);
        let reach = x.abs() + y.abs() + z.abs();
        [centre - reach, centre + reach]
    }

    /// Whether all of it is beyond one of the view's four sides.
    pub fn is_beside_view(self, clip_from_own: Mat4) -> bool {
        let within = |clip: Vec4| Vec4::new(clip.x, -clip.x, clip.y, -clip.y) + clip.w;
        let (centre, axes) = self.moved(clip_from_own);
        let farthest = axes.into_iter().fold(within(centre), |sum, axis| sum + within(axis).abs());
        farthest.cmplt(Vec4::ZERO).any()
    }

    /// The box round some parts, in another space.
    pub fn around<'a>(
        parts: impl IntoIterator<Item = &'a Part<'a>>,
        space_from_world: Mat4,
    ) -> Option<Self> {
        Self::of(parts.into_iter().flat_map(|part| {
            part.bounds.corners_in(space_from_world * part.world_from_mesh).map(Vec3A::from_vec4)
        }))
    }

    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }
}

/// Vertices, at rest or as the CPU has deformed them.
pub(crate) struct Shape {
    pub vertices: Vertices,
    bounds: Bounds,
    _positions_and_normals: [Buffer; 2],
}

/// What skinning leaves as it is.
struct Unskinned {
    uvs: Buffer,
    colors: Buffer,
    triangles: Buffer,
    /// A skinned primitive without one is deformed on the CPU.
    skin: Option<Skin>,
}

impl Unskinned {
    fn shaped(
        &self,
        gl: &Context,
        [positions, normals]: [&[Vec3]; 2],
        usage: u32,
    ) -> Option<Arc<Shape>> {
        let bounds = Bounds::of(positions.iter().copied().map(Vec3A::from))?;
        let positions = Buffer::new(gl, positions, usage)?;
        let normals = Buffer::new(gl, normals, usage)?;
        let mut attributes = vec![&positions, &normals, &self.uvs, &self.colors];
        attributes.extend(self.skin.iter().flat_map(|skin| &skin.influences));
        let vertices = Vertices::new(gl, &attributes, &self.triangles)?;
        Some(Arc::new(Shape { vertices, bounds, _positions_and_normals: [positions, normals] }))
    }
}

/// A primitive as its file has it.
pub(crate) struct Mesh {
    rest: Arc<Shape>,
    unskinned: Unskinned,
    pub triangle_count: usize,
    /// So many of the first triangles have their backs hidden inside a closed shell.
    pub one_sided: usize,
    pub material: Material,
    /// Base colour, metallic and roughness, normal, occlusion and emissive.
    images: [Option<Arc<Image>>; 5],
}

/// One primitive of one object, ready to draw.
pub(crate) struct Part<'a> {
    pub mesh: &'a Mesh,
    pub shape: Arc<Shape>,
    /// Of what is drawn, in mesh space, which for a skin is the world.
    pub bounds: Bounds,
    /// Its block of [`Bones`], if the shader is to deform it.
    pub bones: Option<usize>,
    pub world_from_mesh: Mat4,
    /// What to cull to leave out the backs of its triangles, which a reflection turns round.
    pub backs: Cull,
    /// One for each of the mesh's images, once it is decoded.
    pub textures: [Option<Arc<Texture2D>>; 5],
}

impl Part<'_> {
    /// Gives it textures that are sharp enough for a picture that is `height` pixels high.
    pub fn add_textures(
        &mut self,
        gl: &Context,
        textures: &mut Textures,
        camera: &Camera,
        height: u32,
    ) {
        if self.mesh.images.iter().all(Option::is_none) {
            return;
        }
        let clip_from_mesh = camera.clip_from_world() * self.world_from_mesh;
        if self.bounds.is_beside_view(clip_from_mesh) {
            return;
        }
        let radius = self.world_from_mesh.transform_vector3(self.bounds.size()).length() / 2.0;
        let depth = (clip_from_mesh * self.bounds.center().extend(1.0)).w.abs().max(1e-3);
        let pixels = radius * camera.clip_from_camera.y_axis.y.abs() * height as f32 / depth;
        self.textures =
            self.mesh.images.each_ref().map(|image| textures.get(gl, image.as_ref()?, pixels));
    }
}

/// A model's meshes, and each one's primitives. One with no triangles is `None`.
pub(crate) type Meshes = Vec<Vec<Option<Mesh>>>;

#[derive(Default)]
pub(crate) struct Uploads {
    models: Cache<Model, Meshes>,
}

impl Uploads {
    /// The meshes of each object, and then of the background. Those of models that are gone are freed.
    pub fn meshes(&mut self, gl: &Context, scene: &Scene) -> Vec<Arc<Meshes>> {
        self.models.evict_dead();
        let models =
            scene.objects.iter().chain(&scene.background).map(|object| &object.posed.model);
        models.map(|model| self.models.get(model, || upload_model(gl, model))).collect()
    }
}

/// Places an object's meshes, and skins those that have a skin.
pub(crate) fn place<'a>(
    gl: &Context,
    object: &Object,
    meshes: &'a Meshes,
    bones: &mut Bones,
) -> Vec<Part<'a>> {
    let posed = &object.posed;
    let mut parts = Vec::new();
    for (index, (node, &world_from_node)) in
        posed.model.nodes.iter().zip(&posed.world_from_node).enumerate()
    {
        let Some(mesh) = node.mesh else { continue };
        let palette = node.skin.map(|skin| {
            let skin = &posed.model.skins[skin];
            let bones = skin.bones.iter().zip(&skin.bone_from_mesh);
            bones.map(|(&bone, bind)| posed.world_from_node[bone] * *bind).collect::<Vec<_>>()
        });
        for (primitive, mesh) in posed.model.meshes[mesh].primitives.iter().zip(&meshes[mesh]) {
            let Some(mesh) = mesh else { continue };
            let shape = mesh.rest.clone();
            let bounds = mesh.rest.bounds;
            let world_from_mesh = world_from_node;
            let own_backs = backs([world_from_node]);
            let rigid = Part {
                mesh,
                shape,
                bounds,
                bones: None,
                world_from_mesh,
                backs: own_backs,
                textures: Default::default(),
            };
            let Some(palette) = palette.as_ref().filter(|_| !primitive.joints.is_empty()) else {
                parts.push(rigid);
                continue;
            };
            let backs = backs(palette.iter().copied());
            let part = Part { world_from_mesh: Mat4::IDENTITY, backs, ..rigid };
            parts.extend(match &mesh.unskinned.skin {
                Some(skin) => skin.posed(palette, bones).map(|(block, bounds)| Part {
                    bones: Some(block),
                    bounds,
                    ..part
                }),
                None => {
                    let skinned = posed.deform(index, primitive);
                    let vectors = [&*skinned.positions, &skinned.normals];
                    let shape = mesh.unskinned.shaped(gl, vectors, glow::STREAM_DRAW);
                    shape.map(|shape| Part { bounds: shape.bounds, shape, ..part })
                }
            });
        }
    }
    parts
}

/// What to cull to leave out the backs of triangles that these matrices have moved.
fn backs(matrices: impl IntoIterator<Item = Mat4>) -> Cull {
    let each = matrices
        .into_iter()
        .map(|it| if it.determinant() < 0.0 { Cull::Front } else { Cull::Back });
    each.reduce(|a, b| if a == b { a } else { Cull::None }).unwrap_or(Cull::None)
}

fn upload_model(gl: &Context, model: &Model) -> Meshes {
    let opaque = |it: &Primitive| {
        it.material.is_none_or(|index| model.materials[index].alpha == Alpha::Opaque)
    };
    let meshes = model.meshes.iter().map(|mesh| {
        let walls: Vec<_> = mesh.primitives.iter().filter(|primitive| opaque(primitive)).collect();
        let mut enclosed = shells::enclosed(&walls).into_iter();
        let primitives = mesh.primitives.iter().map(|primitive| {
            let enclosed = if opaque(primitive) { enclosed.next() } else { None };
            upload_primitive(gl, model, primitive, &enclosed.unwrap_or_default())
        });
        primitives.collect()
    });
    meshes.collect()
}

fn upload_primitive(
    gl: &Context,
    model: &Model,
    primitive: &Primitive,
    enclosed: &[bool],
) -> Option<Mesh> {
    primitive.triangles.first()?;
    let material =
        primitive.material.map(|index| model.materials[index].clone()).unwrap_or_default();
    let textures = [
        material.base_color_texture,
        material.metallic_roughness_texture,
        material.normal_texture,
        material.occlusion_texture,
        material.emissive_texture,
    ];
    // three-d stores an image bottom row first.
    let mut uvs: Vec<_> = primitive.uvs.iter().map(|uv| uv.with_y(1.0 - uv.y)).collect();
    uvs.resize(primitive.positions.len(), Vec2::Y);
    let mut colors = primitive.colors.clone();
    colors.resize(primitive.positions.len(), [1.0; 4]);
    let chosen = |wanted: bool| {
        let triangles =
            primitive.triangles.iter().zip(enclosed.iter().chain(std::iter::repeat(&false)));
        triangles.filter(move |(_, enclosed)| **enclosed == wanted).map(|(triangle, _)| *triangle)
    };
    let triangles: Vec<_> = chosen(true).chain(chosen(false)).collect();
    let unskinned = Unskinned {
        uvs: Buffer::new(gl, &uvs, glow::STATIC_DRAW)?,
        colors: Buffer::new(gl, &colors, glow::STATIC_DRAW)?,
        triangles: Buffer::new(gl, &triangles, glow::STATIC_DRAW)?,
        skin: Skin::new(gl, primitive),
    };
    Some(Mesh {
        rest: unskinned.shaped(
            gl,
            [&primitive.positions, &primitive.normals],
            glow::STATIC_DRAW,
        )?,
        unskinned,
        triangle_count: triangles.len(),
        one_sided: chosen(true).count(),
        images: textures.map(|index| Some(model.images[index?].clone())),
        material,
    })
}
