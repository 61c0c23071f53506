//! One file's animations on another's skeleton.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat4, Quat, Vec3};
use gripwright_model::{Animation, Channel, Keys, Model, Node, Retarget, Skin, Trs};

/// Each bone's name, parent and place in a body that faces +Z. Node 0 is the armature.
const BONES: [(&str, usize, [f32; 3]); 9] = [
    ("Hips", 0, [0.0, 1.0, 0.0]),
    ("Spine", 1, [0.0, 1.3, 0.0]),
    ("Head", 2, [0.0, 1.6, 0.02]),
    ("LeftArm", 2, [0.2, 1.45, 0.0]),
    ("LeftHand", 4, [0.7, 1.45, 0.0]),
    ("RightArm", 2, [-0.2, 1.45, 0.0]),
    ("RightHand", 6, [-0.7, 1.45, 0.0]),
    ("LeftLeg", 1, [0.1, 0.9, 0.0]),
    ("LeftFoot", 8, [0.1, 0.05, 0.0]),
];

/// How an exporter wrote the body.
#[derive(Clone, Copy, Default)]
struct Export {
    prefix: &'static str,
    file_from_body: Mat4,
    armature: Mat4,
    /// Every bone's own axes.
    axes: Quat,
    /// The moment of the clip that its nodes rest at.
    rests_at: f32,
}

impl Export {
    /// In the clip the body goes forwards and turns, and its left arm swings down.
    fn nodes_at(&self, time: f32) -> Vec<Trs> {
        let body = Mat4::from_translation(Vec3::Z * 2.0 * time) * Mat4::from_rotation_y(time);
        let shoulder = Mat4::from_translation(BONES[3].2.into());
        let arm = shoulder * Mat4::from_rotation_z(-1.2 * time) * shoulder.inverse();
        let size =
            Trs::from_matrix(self.armature).scale / Trs::from_matrix(self.file_from_body).scale;
        let mut world = vec![self.armature];
        let mut local = vec![Trs::from_matrix(self.armature)];
        for (index, (_, parent, at)) in BONES.into_iter().enumerate() {
            let moved = if (3..5).contains(&index) { body * arm } else { body };
            let rest = Mat4::from_scale_rotation_translation(size, self.axes, at.into());
            world.push(self.file_from_body * moved * rest);
            local.push(Trs::from_matrix(world[parent].inverse() * world[index + 1]));
        }
        local
    }

    fn model(&self) -> Model {
        let bones = BONES.iter().map(|bone| (format!("{}{}", self.prefix, bone.0), Some(bone.1)));
        let all = [("Armature".into(), None)].into_iter().chain(bones);
        let nodes =
            all.zip(self.nodes_at(self.rests_at)).map(|((name, parent), parent_from_node)| Node {
                name,
                parent,
                parent_from_node,
                ..Node::default()
            });
        let times = [0.0, 0.5, 1.0];
        let frames = times.map(|time| self.nodes_at(time));
        let channels = (1..=BONES.len()).flat_map(|node| {
            let own = frames.each_ref().map(|frame| frame[node]);
            [
                Keys::Translation(own.map(|transform| transform.translation).into()),
                Keys::Rotation(own.map(|transform| transform.rotation).into()),
            ]
            .map(|keys| Channel { node, times: times.into(), keys, stepped: false })
        });
        Model {
            nodes: nodes.collect(),
            skins: vec![Skin { bones: (1..=BONES.len()).collect(), ..Skin::default() }],
            animations: vec![Animation { name: "go".into(), channels: channels.collect() }],
            ..Model::default()
        }
    }
}

#[test]
fn a_clip_plays_the_same_whatever_units_axes_and_names_its_file_has() {
    let plain = Export::default();
    let z_up = Mat4::from_rotation_x(FRAC_PI_2);
    let exports = [
        plain,
        Export {
            prefix: "mixamorig:",
            file_from_body: Mat4::from_scale(Vec3::splat(100.0)),
            ..plain
        },
        Export {
            prefix: "mixamorig1",
            armature: z_up * Mat4::from_scale(Vec3::splat(0.01)),
            ..plain
        },
        Export { file_from_body: z_up, ..plain },
        Export { axes: Quat::from_scaled_axis(Vec3::new(0.9, 1.1, -0.8)), ..plain },
    ];
    let pairs = exports.iter().flat_map(|from| exports.iter().map(move |to| (*from, *to)));
    let posed = (Export { rests_at: 0.5, ..exports[1] }, exports[2]);
    for (index, (from, to)) in pairs.chain([posed]).enumerate() {
        let source = from.model();
        let mut target = to.model();
        let retargeted = Retarget::new(&source, &target).unwrap().animation(0);
        target.animations.push(retargeted);
        for time in [0.0, 0.5, 1.0] {
            let [wanted, played] = [0, 1].map(|clip| {
                let nodes = target.animated_transforms(clip, time);
                target.world_from_nodes(to.file_from_body.inverse(), &nodes)
            });
            for (wanted, played) in wanted.into_iter().zip(played) {
                assert!(wanted.abs_diff_eq(played, 1e-3), "pair {index} at {time} s: {played}");
            }
        }
    }
}

#[test]
fn a_skeleton_with_other_names_is_refused() {
    let [own, other] = ["", "Other"].map(|prefix| Export { prefix, ..Export::default() }.model());
    assert!(Retarget::new(&other, &own).is_none());
}

#[test]
fn a_bone_with_another_name_within_a_limb_is_a_gap() {
    let source = Export::default().model();
    let mut target = Export::default().model();
    assert!(Retarget::new(&source, &target).unwrap().gaps().is_empty());
    target.nodes[4].name = "upperarm_l".into();
    assert_eq!(Retarget::new(&source, &target).unwrap().gaps(), ["LeftArm"]);
}

#[test]
fn a_body_faces_the_way_that_its_sides_say() {
    let turned = Export { file_from_body: Mat4::from_rotation_y(FRAC_PI_2), ..Export::default() };
    assert!(turned.model().facing().unwrap().abs_diff_eq(Vec3::X, 1e-3));
    assert_eq!(Model::default().facing(), None);
}

#[test]
fn a_bone_keeps_the_name_that_it_shares_with_a_mesh() {
    let mut model = Export::default().model();
    model.nodes[0].name = "Head".into();
    model.nodes[2].name = String::new();
    assert_eq!(model.unique_node_names()[..4], ["Head 0", "Hips", "node 2", "Head"]);
}

/// A whole body, with each bone's parent and place. One with a place to the left comes on both sides.
const HUMAN: [(usize, [f32; 3]); 13] = [
    (0, [0.0, 0.0, 0.0]),
    (0, [0.0, 1.0, 0.0]),
    (1, [0.0, 1.1, 0.0]),
    (2, [0.0, 1.3, 0.0]),
    (3, [0.0, 1.5, 0.0]),
    (4, [0.0, 1.6, 0.0]),
    (3, [0.2, 1.45, 0.0]),
    (6, [0.45, 1.45, 0.0]),
    (7, [0.7, 1.45, 0.0]),
    (1, [0.1, 0.95, 0.0]),
    (9, [0.1, 0.5, 0.0]),
    (10, [0.1, 0.08, 0.0]),
    (11, [0.1, 0.0, 0.15]),
];
/// The names of those in several rigs. `*` stands for the side.
const RIGS: [(&str, [&str; 2]); 4] = [
    (
        "Root Hips Spine Spine1 Neck Head *Arm *ForeArm *Hand *UpLeg *Leg *Foot *ToeBase",
        ["Left", "Right"],
    ),
    (
        "origin pelvis spine_01 spine_02 neck_01 head upperarm_* lowerarm_* hand_* thigh_* calf_* foot_* ball_*",
        ["l", "r"],
    ),
    (
        "base Hips Spine Chest Neck Head *arm *elbow *wrist *leg *knee *ankle *toe",
        ["left", "right"],
    ),
    ("a b c d e J_Head *Shldr *Lower *Hand *Thigh *Shin *Foot *Toe", ["l", "r"]),
];

/// Gives the model, and the node of each of [`HUMAN`]'s bones on the left and on the right.
fn human(
    rig: usize,
    file_from_body: Mat4,
    arms_down: f32,
    build: f32,
) -> (Model, [[usize; 13]; 2]) {
    let mut model = Model::default();
    let mut nodes = [[0; 13]; 2];
    let mut world = Vec::<Mat4>::new();
    for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
        for (bone, (name, (parent, at))) in RIGS[rig].0.split(' ').zip(HUMAN).enumerate() {
            if side == 1 && at[0] == 0.0 {
                nodes[1][bone] = nodes[0][bone];
                continue;
            }
            let mut at = Vec3::from(at);
            let shoulder = Vec3::from(HUMAN[6].1);
            if (7..9).contains(&bone) {
                at = shoulder + Quat::from_rotation_z(-arms_down) * (at - shoulder) * build;
            }
            let axes = Quat::from_scaled_axis(Vec3::new(0.9, bone as f32, -0.8) * rig as f32);
            let own =
                file_from_body * Mat4::from_rotation_translation(axes, at.with_x(at.x * sign));
            let parent = Some(nodes[side][parent]).filter(|_| bone > 0);
            let parent_from_node =
                Trs::from_matrix(parent.map_or(own, |up| world[up].inverse() * own));
            let name = name.replace('*', RIGS[rig].1[side]);
            nodes[side][bone] = world.len();
            world.push(own);
            model.nodes.push(Node { name, parent, parent_from_node, ..Node::default() });
        }
    }
    model.skins.push(Skin { bones: (0..world.len()).collect(), ..Skin::default() });
    (model, nodes)
}

/// In a second its root goes two metres ahead, and every other bone turns.
fn with_clip(mut model: Model) -> Model {
    let channels = model.nodes.iter().enumerate().map(|(node, entry)| {
        let turn = Quat::from_scaled_axis(Vec3::new(0.3, (node as f32).sin() * 0.4, 0.2));
        let keys = match node {
            0 => Keys::Translation(vec![Vec3::ZERO, Vec3::Z * 2.0]),
            _ => Keys::Rotation(
                [Quat::IDENTITY, turn].map(|by| entry.parent_from_node.rotation * by).into(),
            ),
        };
        Channel { node, times: vec![0.0, 1.0], keys, stepped: false }
    });
    model.animations = vec![Animation { name: "go".into(), channels: channels.collect() }];
    model
}

#[test]
fn a_humanoid_plays_the_clips_of_one_with_other_names_axes_arms_and_facing() {
    let about = Mat4::from_rotation_y(2.0 * FRAC_PI_2) * Mat4::from_scale(Vec3::splat(100.0));
    let rigs = (0..RIGS.len()).flat_map(|from| (0..RIGS.len()).map(move |to| (from, to)));
    for (from, to) in rigs.filter(|(from, to)| from != to) {
        for (file_from_body, arms_down) in [(Mat4::IDENTITY, 0.8), (about, 1.5)] {
            let (source, nodes) = human(from, Mat4::IDENTITY, arms_down, 1.0);
            let source = with_clip(source);
            let (mut target, _) = human(to, file_from_body, 0.0, 1.2);
            let retarget = Retarget::new(&source, &target).unwrap();
            assert_eq!(retarget.gaps(), [""; 0]);
            target.animations = vec![retarget.animation(0)];
            let [wanted, played] =
                [(&source, Mat4::IDENTITY), (&target, file_from_body)].map(|(model, file)| {
                    let world =
                        model.world_from_nodes(file.inverse(), &model.animated_transforms(0, 1.0));
                    Vec::from_iter(world.iter().map(|matrix| matrix.w_axis.truncate()))
                });
            assert!(played[1].distance(wanted[1]) < 1e-3, "{from} on {to}: {}", played[1]);
            for (side, bone) in nodes.iter().flat_map(|side| (2..13).map(move |bone| (side, bone)))
            {
                let along = |at: &[Vec3]| (at[side[bone]] - at[side[HUMAN[bone].0]]).normalize();
                assert!(along(&played).distance(along(&wanted)) < 1e-3, "{from} on {to}: {bone}");
            }
        }
    }
}

#[test]
fn limbs_that_a_clip_would_leave_stiff_are_gaps() {
    let source = with_clip(human(0, Mat4::IDENTITY, 0.0, 1.0).0);
    let mut target = human(0, Mat4::IDENTITY, 0.0, 1.0).0;
    target.nodes[12].name = "claw".into();
    assert_eq!(Retarget::new(&source, &target).unwrap().gaps(), [""; 0]);
    for node in &mut target.nodes[6..] {
        node.name = "tentacle".into();
    }
    assert_eq!(Retarget::new(&source, &target).unwrap().gaps()[..2], ["LeftArm", "LeftForeArm"]);
}

#[test]
fn a_side_may_be_a_letter_before_a_capital() {
    let (model, _) = human(3, Mat4::from_rotation_y(-FRAC_PI_2), 0.0, 1.0);
    assert!(model.facing().unwrap().abs_diff_eq(Vec3::NEG_X, 1e-3));
}

#[test]
fn names_that_pair_every_limb_go_before_a_rigs_controls() {
    let (mut target, _) = human(0, Mat4::IDENTITY, 0.0, 1.0);
    let mut source = target.clone();
    source
        .nodes
        .iter_mut()
        .flat_map(|parent| &mut parent.parent)
        .filter(|up| **up > 3)
        .for_each(|up| *up += 3);
    let controls = ["arm_fk.L", "forearm_fk.L", "hand_fk.L"].into_iter().zip(3..);
    let controls =
        controls.map(|(name, up)| Node { name: name.into(), parent: Some(up), ..Node::default() });
    source.nodes.splice(4..4, controls);
    let source = with_clip(source);
    target.animations = vec![Retarget::new(&source, &target).unwrap().animation(0)];
    let [wanted, played] = [(&source, 11), (&target, 8)].map(|(model, hand)| {
        model.world_from_nodes(Mat4::IDENTITY, &model.animated_transforms(0, 1.0))[hand]
    });
    assert!(played.abs_diff_eq(wanted, 1e-3), "{played}");
}
