//! A scene that XR Tools drives as it does its own hands, and where the model lies in it.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat4, Quat, Vec3};
use gripwright_model::Trs;
use gripwright_runtime::{Finger, Side};

use super::{
    hand::GodotHand,
    text::{Text, numbers, quoted, transform},
};
use crate::{BakedHand, Clip};

/// XR Tools' own right hand, in the space of its model: the mean of its knuckles.
const STOCK_PALM: Vec3 = Vec3::new(0.006, -0.011, -0.075);
/// Where XR Tools has that model under a hand scene's root, and against a grab point.
const ROOT_FROM_STOCK: Vec3 = Vec3::new(0.01, 0.0, 0.05);
const POINT_FROM_STOCK: Vec3 = Vec3::new(0.03, -0.05, 0.15);

impl GodotHand<'_> {
    /// The controller's grip pose in hand space. It is rigid.
    pub fn hand_from_grip(&self, clip: &Clip) -> Mat4 {
        let palm = Trs::from_matrix(self.hand.hand_from_model() * clip.model_from_palm);
        Mat4::from_rotation_translation(palm.rotation, palm.translation)
            * self.grip_from_palm.inverse()
    }

    pub fn hand_from_grab_point(&self) -> Mat4 {
        (shift(POINT_FROM_STOCK, self.hand.side) * self.stock_from_hand).inverse()
    }

    pub(super) fn scene(&self, clips: (&Clip, &Clip), uid: u64) -> Text {
        let side = self.hand.side;
        let mut text = Text::scene(uid);
        let tree = self.blend_tree(&mut text, clips);
        let script = text.external("Script", "../scripts/hand.gd");
        let model = text.external("PackedScene", &format!("{side}.glb"));
        let library = text.external("AnimationLibrary", &format!("{side}_animations.tres"));
        let default_pose = text.external("Resource", &format!("{side}_default_pose.tres"));

        let name = if side == Side::Left { "LeftHand" } else { "RightHand" };
        text.section(format_args!("node name=\"{name}\" type=\"Node3D\""));
        text.set("script", script);
        text.set(
            "grip_from_offset",
            transform((self.stock_from_hand * self.hand_from_grip(clips.0)).inverse()),
        );
        text.set("hand_blend_tree", &tree);
        text.set("default_pose", default_pose);

        // XR Tools sets the first child's transform itself.
        text.section("node name=\"Offset\" type=\"Node3D\" parent=\".\"");
        text.set("transform", transform(shift(ROOT_FROM_STOCK, side)));
        text.section(format_args!("node name=\"Model\" parent=\"Offset\" instance={model}"));
        text.set("transform", transform(self.stock_from_hand * self.hand.hand_from_model()));

        text.section("node name=\"AnimationPlayer\" type=\"AnimationPlayer\" parent=\".\"");
        text.set("root_node", "NodePath(\"../Offset/Model\")");
        text.set("libraries", format_args!("{{\n&\"\": {library}\n}}"));

        text.section("node name=\"AnimationTree\" type=\"AnimationTree\" parent=\".\"");
        text.set("root_node", "NodePath(\"../Offset/Model\")");
        text.set("tree_root", &tree);
        text.set("anim_player", "NodePath(\"../AnimationPlayer\")");
        text
    }

    /// The trigger closes the index finger and the grip the others. XR Tools' hand finds the tree's
    /// nodes by these names.
    fn blend_tree(&self, text: &mut Text, (open, closed): (&Clip, &Clip)) -> String {
        let mut nodes = Vec::new();
        for (name, clip) in [("OpenHand", open), ("ClosedHand1", closed), ("ClosedHand2", closed)] {
            nodes.push((name, text.sub_resource("AnimationNodeAnimation", name)));
            text.set("animation", format_args!("&{}", quoted(&clip.stem)));
        }
        let on_index = self.index_finger();
        for (name, is_index) in [("Trigger", true), ("Grip", false)] {
            nodes.push((name, text.sub_resource("AnimationNodeBlend2", name)));
            let tracks = self.tracks().filter(|track| on_index[track.node] == is_index);
            let paths: Vec<_> = tracks.map(|t| quoted(&self.imported.track_path(t.node))).collect();
            text.set("filter_enabled", true);
            text.set("filters", format_args!("[{}]", paths.join(", ")));
        }
        let tree = text.sub_resource("AnimationNodeBlendTree", "Tree");
        let places =
            [[-700.0, 0.0], [-700.0, 180.0], [-400.0, 260.0], [-400.0, 40.0], [-100.0, 80.0]];
        for ((name, node), place) in nodes.into_iter().zip(places) {
            text.set(format_args!("nodes/{name}/node"), node);
            text.set(format_args!("nodes/{name}/position"), numbers("Vector2", place));
        }
        let links = [
            ("Trigger", 0, "OpenHand"),
            ("Trigger", 1, "ClosedHand1"),
            ("Grip", 0, "Trigger"),
            ("Grip", 1, "ClosedHand2"),
            ("output", 0, "Grip"),
        ];
        let links = links.map(|(to, port, from)| format!("&\"{to}\", {port}, &\"{from}\""));
        text.set("node_connections", format_args!("[{}]", links.join(", ")));
        tree
    }

    /// Marks the index finger's bones, the helpers that follow them, and what hangs from either.
    fn index_finger(&self) -> Vec<bool> {
        let skin = &self.hand.model.skin;
        let joints = Finger::Index.joints();
        let helpers = self.hand.model.rig.listed(&skin.skeleton).tuning.helpers;
        let mut marked: Vec<bool> = Vec::new();
        for (index, node) in skin.whole.nodes.iter().enumerate() {
            let is_joint = joints.iter().any(|&joint| skin.map.bone(joint) == Some(index));
            let follows = helpers
                .iter()
                .any(|helper| helper.bone == node.name && joints.contains(&helper.joint));
            marked.push(is_joint || follows || node.parent.is_some_and(|parent| marked[parent]));
        }
        marked
    }
}

/// A shift that is given for the right hand.
fn shift(right: Vec3, side: Side) -> Mat4 {
    Mat4::from_translation(right * gripwright_runtime::internal::reflection(side))
}

/// A model that lies about as XR Tools' hands do is one of them, or stands in for one in their scenes,
/// and is left where it is. Any other has its palm laid on theirs.
pub fn stock_from_hand(hand: &BakedHand, open: &Clip) -> Mat4 {
    let roll = if hand.side == Side::Left { FRAC_PI_2 } else { -FRAC_PI_2 };
    let stock_from_palm = shift(STOCK_PALM, hand.side) * Mat4::from_rotation_z(roll);
    let hand_from_palm = Trs::from_matrix(hand.hand_from_model() * open.model_from_palm);
    let Trs { translation, rotation, .. } = hand_from_palm;
    let is_alike = translation.distance(stock_from_palm.w_axis.truncate()) < 0.025
        && rotation.angle_between(Quat::from_rotation_z(roll)).to_degrees() < 25.0;
    if is_alike {
        return Mat4::IDENTITY;
    }
    stock_from_palm * Mat4::from_rotation_translation(rotation, translation).inverse()
}
