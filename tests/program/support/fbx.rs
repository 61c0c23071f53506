//! Writes a model as ASCII FBX in centimetres, as Maya would. Each animation is its last frame.

use glam::{EulerRot, Mat4, Quat, Vec3};
use gripwright_model::{Model, Primitive, Skin};

const CENTIMETRES: f32 = 100.0;

#[derive(Default)]
struct File {
    objects: String,
    connections: String,
    count: usize,
}

impl File {
    /// Adds an object below `parent`, and gives its id.
    fn add(&mut self, [kind, name, class]: [&str; 3], body: &str, parent: usize) -> usize {
        self.count += 1;
        self.objects +=
            &format!("{kind}: {}, \"{kind}::{name}\", \"{class}\" {{\n{body}}}\n", self.count);
        self.connect(self.count, parent);
        self.count
    }

    fn connect(&mut self, child: usize, parent: usize) {
        self.connections += &format!("C: \"OO\",{child},{parent}\n");
    }

    fn mesh(&mut self, primitive: &Primitive, skin: &Skin, node: usize) {
        let vertices = primitive.positions.iter().flat_map(|&it| (it * CENTIMETRES).to_array());
        // The last corner of a face is marked by inverting its bits.
        let corners =
            primitive.triangles.iter().flat_map(|&[a, b, c]| [a as i32, b as i32, !(c as i32)]);
        let body = list("Vertices", vertices) + &list("PolygonVertexIndex", corners);
        let geometry = self.add(["Geometry", "", "Mesh"], &body, node);
        let deformer = self.add(["Deformer", "", "Skin"], "", geometry);
        let scale = Mat4::from_scale(Vec3::splat(CENTIMETRES));
        for (joint, (&bone, &bone_from_mesh)) in
            skin.bones.iter().zip(&skin.bone_from_mesh).enumerate()
        {
            let all = primitive.joints.iter().flatten().zip(primitive.weights.iter().flatten());
            let place = all.enumerate().filter(|(_, (place, _))| usize::from(**place) == joint);
            let matrix = scale * bone_from_mesh * scale.inverse();
            let body = list("Indexes", place.clone().map(|(at, _)| at / 4))
                + &list("Weights", place.map(|(_, (_, weight))| weight))
                + &list("Transform", matrix.to_cols_array())
                + &list("TransformLink", matrix.inverse().to_cols_array());
            let cluster = self.add(["Deformer", "", "Cluster"], &body, deformer);
            self.connect(bone + 1, cluster);
        }
    }
}

fn list(name: &str, items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!("{name}: *{} {{\na: {}\n}}\n", items.len(), items.join(","))
}

fn properties(all: &[(&str, &[f32])]) -> String {
    let line = |(name, numbers): &(&str, &[f32])| {
        let numbers: Vec<String> = numbers.iter().map(f32::to_string).collect();
        format!("P: \"{name}\", \"\", \"\", \"A\",{}\n", numbers.join(","))
    };
    format!("Properties70: {{\n{}}}\n", all.iter().map(line).collect::<String>())
}

fn degrees(rotation: Quat) -> [f32; 3] {
    let (z, y, x) = rotation.as_dquat().normalize().to_euler(EulerRot::ZYX);
    [x, y, z].map(|angle| angle.to_degrees() as f32)
}

/// The model must have one skin.
pub fn ascii(model: &Model) -> String {
    let mut file = File::default();
    for node in &model.nodes {
        let place = node.parent_from_node;
        let body = properties(&[
            ("Lcl Translation", &(place.translation * CENTIMETRES).to_array()),
            ("PreRotation", &degrees(place.rotation)),
        ]);
        file.add(["Model", &node.name, "LimbNode"], &body, node.parent.map_or(0, |it| it + 1));
    }
    for (index, (_, primitive)) in model.primitives().enumerate() {
        let node = file.add(["Model", &format!("skin {index}"), "Mesh"], "", 0);
        file.mesh(primitive, &model.skins[0], node);
    }
    for (index, animation) in model.animations.iter().enumerate() {
        let take = file.add(
            ["AnimationStack", &format!("{}|{}", model.nodes[0].name, animation.name), ""],
            "",
            0,
        );
        let layer = file.add(["AnimationLayer", "BaseLayer", ""], "", take);
        for (node, place) in model.animated_transforms(index, f32::MAX).iter().enumerate() {
            let [x, y, z] =
                degrees(model.nodes[node].parent_from_node.rotation.inverse() * place.rotation);
            let body = properties(&[("d|X", &[x]), ("d|Y", &[y]), ("d|Z", &[z])]);
            let curves = file.add(["AnimationCurveNode", "R", ""], &body, layer);
            file.connections += &format!("C: \"OP\",{curves},{}, \"Lcl Rotation\"\n", node + 1);
        }
    }
    let File { objects, connections, .. } = file;
    format!(
        "; FBX 7.4.0 project file\nObjects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n"
    )
}
