//! Finding hands in skeletons of every convention, built here from one hand's measurements.

use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{
    Finger, Joint, Side, Skeleton,
    internal::{HandMap, find_hands},
};

/// A xorshift generator.
struct Random(u64);

impl Random {
    fn new(seed: u64) -> Self {
        Self((seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % limit
    }

    /// In a cube from −1 to 1.
    fn vector(&mut self) -> Vec3 {
        [(); 3].map(|()| self.below(2001) as f32 / 1000.0 - 1.0).into()
    }

    fn rotation(&mut self) -> Quat {
        Quat::from_scaled_axis(3.0 * self.vector())
    }
}

/// A relaxed right hand in metres, palm down and pointing along −Z.
fn place(joint: Joint) -> Vec3 {
    let millimetres: [[f32; 3]; 26] = [
        [0.0, 0.0, -58.0],
        [0.0, 0.0, 0.0],
        [-22.0, -12.0, -25.0],
        [-45.0, -25.0, -55.0],
        [-60.0, -35.0, -81.0],
        [-68.0, -42.0, -103.0],
        [-10.0, 0.0, -26.0],
        [-24.0, 0.0, -90.0],
        [-28.0, -7.0, -131.0],
        [-30.0, -15.0, -154.0],
        [-31.0, -24.0, -173.0],
        [0.0, 1.0, -26.0],
        [-2.0, 2.0, -91.0],
        [-1.0, -6.0, -136.0],
        [0.0, -15.0, -163.0],
        [0.0, -25.0, -183.0],
        [9.0, 0.0, -25.0],
        [18.0, -1.0, -85.0],
        [23.0, -9.0, -126.0],
        [26.0, -18.0, -151.0],
        [28.0, -28.0, -170.0],
        [18.0, -3.0, -24.0],
        [36.0, -6.0, -76.0],
        [45.0, -12.0, -107.0],
        [50.0, -18.0, -125.0],
        [54.0, -26.0, -142.0],
    ];
    Vec3::from(millimetres[joint as usize]) / 1000.0
}

/// How a rig names a hand. `@` stands for the side and `*` for the finger; `-` is a missing bone.
#[derive(Clone, Copy)]
struct Convention {
    sides: [&'static str; 2],
    wrist: &'static str,
    fingers: &'static str,
    /// From metacarpal to tip.
    thumb: &'static str,
    finger: &'static str,
}

const ENGLISH: &str = "thumb,index,middle,ring,pinky";
const CAPITALS: &str = "Thumb,Index,Middle,Ring,Pinky";

const fn convention(sides: [&'static str; 2], names: [&'static str; 4]) -> Convention {
    let [wrist, fingers, thumb, finger] = names;
    Convention { sides, wrist, fingers, thumb, finger }
}

const WEBXR: Convention = convention(
    ["", ""],
    [
        "wrist",
        ENGLISH,
        "*-metacarpal,*-phalanx-proximal,*-phalanx-distal,*-tip",
        "*-finger-metacarpal,*-finger-phalanx-proximal,*-finger-phalanx-intermediate,*-finger-phalanx-distal,*-finger-tip",
    ],
);
const MIXAMO: Convention = convention(
    ["Left", "Right"],
    [
        "mixamorig:@Hand",
        CAPITALS,
        "mixamorig:@Hand*1,mixamorig:@Hand*2,mixamorig:@Hand*3,mixamorig:@Hand*4",
        "-,mixamorig:@Hand*1,mixamorig:@Hand*2,mixamorig:@Hand*3,mixamorig:@Hand*4",
    ],
);
const UNREAL: Convention = convention(
    ["l", "r"],
    ["hand_@", ENGLISH, "*_01_@,*_02_@,*_03_@,-", "*_metacarpal_@,*_01_@,*_02_@,*_03_@,-"],
);
const OCULUS: Convention = convention(
    ["l", "r"],
    ["b_@_wrist", ENGLISH, "b_@_*1,b_@_*2,b_@_*3,b_@_*_null", "-,b_@_*1,b_@_*2,b_@_*3,b_@_*_null"],
);
const STEAMVR: Convention = convention(
    ["l", "r"],
    [
        "wrist_@",
        ENGLISH,
        "finger_*_0_@,finger_*_1_@,finger_*_2_@,finger_*_@_end",
        "finger_*_meta_@,finger_*_0_@,finger_*_1_@,finger_*_2_@,finger_*_@_end",
    ],
);
const RIGIFY: Convention = convention(
    ["L", "R"],
    [
        "DEF-hand.@",
        ENGLISH,
        "DEF-*.01.@,DEF-*.02.@,DEF-*.03.@,-",
        "DEF-palm.0#.@,DEF-f_*.01.@,DEF-f_*.02.@,DEF-f_*.03.@,-",
    ],
);
const VROID: Convention = convention(
    ["L", "R"],
    [
        "J_Bip_@_Hand",
        "Thumb,Index,Middle,Ring,Little",
        "J_Bip_@_*1,J_Bip_@_*2,J_Bip_@_*3,-",
        "-,J_Bip_@_*1,J_Bip_@_*2,J_Bip_@_*3,-",
    ],
);

const CONVENTIONS: [Convention; 16] = [
    WEBXR,
    MIXAMO,
    UNREAL,
    OCULUS,
    STEAMVR,
    RIGIFY,
    VROID,
    // 3ds Max Biped.
    convention(
        ["L", "R"],
        [
            "Bip001 @ Hand",
            "0,1,2,3,4",
            "Bip001 @ Finger*,Bip001 @ Finger*1,Bip001 @ Finger*2,Bip001 @ Finger*Nub",
            "-,Bip001 @ Finger*,Bip001 @ Finger*1,Bip001 @ Finger*2,Bip001 @ Finger*Nub",
        ],
    ),
    // MikuMikuDance.
    convention(
        ["左", "右"],
        ["@手首", "親指,人指,中指,薬指,小指", "@*０,@*１,@*２,@*先", "-,@*１,@*２,@*３,@*先"],
    ),
    // Leap Motion.
    convention(
        ["L", "R"],
        ["@_Wrist", ENGLISH, "@_*_meta,@_*_a,@_*_b,@_*_end", "@_*_meta,@_*_a,@_*_b,@_*_c,@_*_end"],
    ),
    // MRTK.
    convention(
        ["L", "R"],
        [
            "Wrist@_JNT",
            "Thumb,Point,Middle,Ring,Pinky",
            "*@_JNT1,*@_JNT2,*@_JNT3,*@_end",
            "*@_JNT,*@_JNT1,*@_JNT2,*@_JNT3,*@_end",
        ],
    ),
    // Daz.
    convention(
        ["l", "r"],
        ["@Hand", "Thumb,Index,Mid,Ring,Pinky", "@*1,@*2,@*3,-", "@Carpal#,@*1,@*2,@*3,-"],
    ),
    // Numbered as Mixamo is, but with a metacarpal and no tip.
    convention(["left", "right"], ["@hand", ENGLISH, "@*1,@*2,@*3,-", "@*1,@*2,@*3,@*4,-"]),
    // Numbered from zero, with a tip and no metacarpal.
    convention(["L", "R"], ["Hand_@", CAPITALS, "*0_@,*1_@,*2_@,*3_@", "-,*0_@,*1_@,*2_@,*3_@"]),
    // In another language.
    convention(
        ["G", "D"],
        [
            "main.@",
            "pouce,index,majeur,annulaire,auriculaire",
            "*1.@,*2.@,*3.@,-",
            "-,*1.@,*2.@,*3.@,-",
        ],
    ),
    // HumanIK, with the leaf bones that Blender adds.
    convention(
        ["Left", "Right"],
        [
            "@Hand",
            CAPITALS,
            "@Hand*1,@Hand*2,@Hand*3,@Hand*3_end",
            "@InHand*,@Hand*1,@Hand*2,@Hand*3,@Hand*3_end",
        ],
    ),
];

#[derive(Clone)]
struct Bone {
    name: String,
    parent: Option<usize>,
    at: Vec3,
}

/// A skeleton with the hands that should be found in it.
#[derive(Clone, Default)]
struct Rig {
    bones: Vec<Bone>,
    hands: Vec<HandMap>,
}

impl Rig {
    fn of(convention: Convention, side: Side) -> Self {
        let mut rig = Self::default();
        let root = rig.add("Armature", None, Vec3::new(0.02, -0.03, 0.1));
        rig.add_hand(convention, side, root, Mat4::IDENTITY);
        rig
    }

    fn add(&mut self, name: &str, parent: Option<usize>, at: Vec3) -> usize {
        self.bones.push(Bone { name: name.into(), parent, at });
        self.bones.len() - 1
    }

    fn add_chain(
        &mut self,
        name: &str,
        parent: usize,
        from: Vec3,
        step: Vec3,
        count: usize,
    ) -> usize {
        let link =
            |parent, i| self.add(&format!("{name}{i}"), Some(parent), from + step * i as f32);
        (0..count).fold(parent, link)
    }

    /// A left hand is the right one reflected in x = 0, after it is placed.
    fn add_hand(&mut self, names: Convention, side: Side, parent: usize, model_from_hand: Mat4) {
        let flip = Vec3::new(if side == Side::Left { -1.0 } else { 1.0 }, 1.0, 1.0);
        let mut hand = HandMap { side, bones: [None; Joint::COUNT] };
        let mut add = |name: &str, parent: usize, joint: Joint| {
            let at = model_from_hand.transform_point3(place(joint)) * flip;
            let bone = self.add(&name.replace('@', names.sides[side as usize]), Some(parent), at);
            *hand.bones[joint as usize].insert(bone)
        };
        let wrist = add(names.wrist, parent, Joint::Wrist);
        for (finger, word) in Finger::ALL.into_iter().zip(names.fingers.split(',')) {
            let patterns = if finger == Finger::Thumb { names.thumb } else { names.finger };
            let bones = patterns.split(',').zip(finger.joints());
            bones.filter(|&(pattern, _)| pattern != "-" && word != "-").fold(
                wrist,
                |parent, (p, &joint)| {
                    add(
                        &p.replace('*', word).replace('#', &(finger as u8).to_string()),
                        parent,
                        joint,
                    )
                },
            );
        }
        self.hands.push(hand);
    }

    /// A T-posed figure with toes, a tail, hair and a skirt.
    fn body(hands: Option<Convention>) -> Self {
        let mut rig = Self::default();
        let hips = rig.add("hips", None, Vec3::Y);
        let chest = rig.add_chain("spine", hips, Vec3::Y * 1.1, Vec3::Y * 0.14, 3);
        let head = rig.add_chain("neck", chest, Vec3::Y * 1.5, Vec3::Y * 0.1, 2);
        rig.add_chain("tail", hips, Vec3::new(0.0, 0.95, -0.1), Vec3::new(0.0, -0.05, -0.1), 4);
        let skirt = rig.add("skirt", Some(hips), Vec3::Y * 1.05);
        for strand in 0..8 {
            let out = Quat::from_rotation_y(strand as f32 * 0.785) * Vec3::X;
            rig.add_chain("skirt", skirt, Vec3::Y + out * 0.15, out * 0.03 - Vec3::Y * 0.1, 4);
            if strand < 5 {
                rig.add_chain("hair", head, Vec3::Y * 1.56 + out * 0.08, Vec3::Y * -0.04, 4);
            }
        }
        for (side, x) in [(Side::Left, Vec3::X), (Side::Right, -Vec3::X)] {
            let foot = rig.add_chain("leg", hips, Vec3::Y * 0.95 + x * 0.1, Vec3::Y * -0.44, 3);
            for toe in [0.0, 1.0, 2.0, 3.0, 4.0] {
                let ball = x * (0.07 + 0.018 * toe) + Vec3::new(0.0, 0.02, 0.14 - 0.007 * toe);
                rig.add_chain("toe", foot, ball, Vec3::Z * 0.018, if toe == 0.0 { 3 } else { 4 });
            }
            let forearm = rig.add_chain("arm", chest, Vec3::Y * 1.45 + x * 0.18, x * 0.28, 2);
            rig.add_chain("twist", forearm, Vec3::Y * 1.45 + x * 0.55, x * 0.08, 2);
            let turn = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
            let placed = Mat4::from_rotation_translation(turn, Vec3::new(-0.72, 1.45, 0.0));
            if let Some(names) = hands {
                rig.add_hand(names, side, forearm, placed);
            }
        }
        rig
    }

    fn bone(&self, joint: Joint) -> usize {
        self.hands[0].bone(joint).expect("the rig has that joint")
    }

    fn nameless(mut self) -> Self {
        (self.bones.iter_mut().enumerate())
            .for_each(|(i, b)| b.name = format!("Bone.{}", i * 37 % 101));
        self
    }

    fn flat(mut self) -> Self {
        for bone in &mut self.bones[1..] {
            bone.parent = Some(0);
        }
        self
    }

    /// In any order, units, place and bone axes, with joints up to a millimetre off.
    fn found(&self, seed: u64) -> Vec<HandMap> {
        let mut random = Random::new(seed);
        let scale = [1.0, 0.01, 100.0][random.below(3)];
        let turn = random.rotation();
        let shift = random.vector();
        let mut order: Vec<usize> = (0..self.bones.len()).collect();
        (1..order.len()).for_each(|i| order.swap(i, random.below(i + 1)));
        let mut skeleton = Skeleton::new();
        for Bone { name, parent, at } in order.iter().map(|&bone| &self.bones[bone]) {
            // Bones that share a place move together.
            let noise = Random::new(seed + u64::from(at.length().to_bits())).vector() * 0.001;
            let at = (turn * (at + noise) + shift) * scale;
            let matrix =
                Mat4::from_scale_rotation_translation(Vec3::splat(scale), random.rotation(), at);
            let parent = order.iter().position(|&bone| Some(bone) == *parent);
            skeleton.add_bone(name, parent, matrix.to_cols_array());
        }
        let mut hands = find_hands(&skeleton);
        hands
            .iter_mut()
            .flat_map(|hand| hand.bones.iter_mut().flatten())
            .for_each(|b| *b = order[*b]);
        hands
    }

    fn describe(&self, hands: &[HandMap]) -> Vec<String> {
        let name = |bone: &Option<usize>| bone.map_or("-", |bone| &self.bones[bone].name);
        let line = |hand: &HandMap| hand.bones.iter().map(name).collect::<Vec<_>>().join(" ");
        hands.iter().map(|hand| format!("{}: {}", hand.side, line(hand))).collect()
    }

    #[track_caller]
    fn check(&self) {
        for seed in 0..3 {
            let found = self.found(seed);
            let ours = self.describe(&found);
            let expected = self.describe(&self.hands);
            assert!(found == self.hands, "seed {seed}\n   found {ours:?}\nexpected {expected:?}");
        }
    }
}

fn lone_hands() -> impl Iterator<Item = Rig> {
    CONVENTIONS.into_iter().flat_map(|names| Side::ALL.map(|side| Rig::of(names, side)))
}

#[test]
fn every_convention_maps_on_either_side() {
    lone_hands().for_each(|rig| rig.check());
}

#[test]
fn every_convention_maps_in_a_full_body() {
    for names in CONVENTIONS {
        Rig::body(Some(names)).check();
    }
}

#[test]
fn every_convention_maps_when_flat() {
    lone_hands().for_each(|rig| rig.flat().check());
}

#[test]
fn hands_map_without_names() {
    lone_hands().for_each(|rig| rig.nameless().check());
}

#[test]
fn flat_shuffled_hands_map_without_names() {
    for names in [WEBXR, MIXAMO, UNREAL, VROID] {
        for side in Side::ALL {
            Rig::of(names, side).flat().nameless().check();
        }
    }
}

#[test]
fn a_nameless_body_has_two_hands_and_its_toes_and_hair_are_none() {
    for names in [WEBXR, MIXAMO, UNREAL, VROID] {
        Rig::body(Some(names)).nameless().check();
    }
    Rig::body(Some(WEBXR)).nameless().flat().check();
}

#[test]
fn a_body_without_fingers_has_no_hands() {
    Rig::body(None).check();
    Rig::body(None).nameless().check();
    Rig::body(None).nameless().flat().check();
}

#[test]
fn toes_named_after_fingers_are_no_hand() {
    let toes = "BigToe,IndexToe,MidToe,RingToe,PinkyToe";
    let foot = Rig::of(Convention { wrist: "@_Foot", fingers: toes, ..VROID }, Side::Left);
    Rig { hands: Vec::new(), ..foot }.check();
}

#[test]
fn a_part_called_mid_does_not_stand_in_for_a_missing_finger() {
    for name in ["Tail_Mid_", "Antenna_Mid_"] {
        let mut rig = Rig::body(Some(Convention { fingers: "Thumb,Index,-,-,Pinky", ..VROID }));
        rig.add_chain(name, 0, Vec3::Y, Vec3::Z * -0.3, 5);
        rig.check();
    }
}

#[test]
fn metacarpals_are_not_taken_for_proximals_nor_tips_for_distals() {
    let numbered = Convention { sides: ["L", "R"], wrist: "hand", fingers: ENGLISH, ..WEBXR };
    for (thumb, finger) in [("*1,*2,*3,-", "*1,*2,*3,*4,-"), ("*1,*2,*3,*4", "-,*1,*2,*3,*4")] {
        let rig = Rig::of(Convention { thumb, finger, ..numbered }, Side::Right);
        rig.check();
        rig.nameless().check();
    }
}

#[test]
fn hands_with_missing_fingers_map_with_or_without_names() {
    for fingers in
        ["Thumb,Index,Middle,Ring,-", "Thumb,Index,Middle,-,-", "Thumb,Index,-,Ring,Pinky"]
    {
        let rig = Rig::of(Convention { fingers, ..MIXAMO }, Side::Left);
        rig.check();
        rig.nameless().check();
    }
    for fingers in ["Thumb,Index,-,-,-", "-,Index,Middle,Ring,Pinky", "Thumb,Index,-,-,Pinky"] {
        Rig::body(Some(Convention { fingers, ..MIXAMO })).check();
    }
}

#[test]
fn short_fingers_fill_from_the_proximal() {
    let short = Convention { thumb: "-,*1,*2,*_end", finger: "-,*1,*2,-,*_end", ..MIXAMO };
    Rig::of(short, Side::Right).check();
    Rig::of(Convention { thumb: "-,*1,*2,-", finger: "-,*1,-,-,-", ..short }, Side::Left).check();
}

#[test]
fn oculus_maps_thumb_one_to_three_and_ignores_its_markers() {
    let mut rig = Rig::of(OCULUS, Side::Right);
    let wrist = Some(rig.bone(Joint::Wrist));
    let thumb = rig.bone(Joint::ThumbMetacarpal);
    let little = rig.bone(Joint::LittleProximal);
    rig.bones[thumb].parent = Some(rig.add("b_r_thumb0", wrist, Vec3::new(-0.01, -0.01, -0.012)));
    let metacarpal = rig.add("b_r_pinky0", wrist, Vec3::new(0.023, -0.009, -0.034));
    rig.bones[little].parent = Some(metacarpal);
    rig.hands[0].bones[Joint::LittleMetacarpal as usize] = Some(metacarpal);
    rig.add("b_r_forearm_stub", wrist, Vec3::Z * 0.01);
    rig.add("r_palm_center_marker", wrist, place(Joint::Palm));
    rig.clone().nameless().check();
    for (finger, word) in Finger::ALL.into_iter().zip(ENGLISH.split(',')) {
        let distal = Some(rig.bone(finger.phalanges()[2]));
        for (marker, lift) in
            [("fingernail", 0.006), ("finger_pad", -0.008), ("finger_tip", -0.002)]
        {
            rig.add(
                &format!("r_{word}_{marker}_marker"),
                distal,
                place(finger.tip()) + Vec3::Y * lift,
            );
        }
    }
    rig.check();
}

#[test]
fn aux_bones_and_correctives_are_not_joints() {
    for names in [STEAMVR, UNREAL] {
        let mut rig = Rig::of(names, Side::Right);
        for (finger, word) in Finger::ALL.into_iter().zip(ENGLISH.split(',')) {
            rig.add(&format!("finger_{word}_r_aux"), Some(0), place(finger.phalanges()[2]));
            for (joint, number) in finger.phalanges().into_iter().zip(1..) {
                let half = rig.add(
                    &format!("{word}_0{number}_half_r"),
                    Some(rig.bone(joint)),
                    place(joint),
                );
                rig.add(
                    &format!("{word}_0{number}_bulge_r"),
                    Some(half),
                    place(joint) + Vec3::Y * 0.008,
                );
                rig.add(
                    &format!("{word}_0{number}_in_r"),
                    Some(half),
                    place(joint) - Vec3::Y * 0.008,
                );
            }
        }
        rig.add("wrist_inner_r", Some(rig.bone(Joint::Wrist)), Vec3::Y * -0.02);
        rig.add("ik_hand_r", Some(0), Vec3::ZERO);
        rig.check();
    }
}

#[test]
fn rigifys_deform_bones_come_before_its_other_layers() {
    let mut rig = Rig::of(RIGIFY, Side::Left);
    let originals = rig.bones.len() - 1;
    for mut bone in rig.bones.clone().split_off(1) {
        bone.name = bone.name.replace("DEF-", "ORG-");
        bone.parent = bone.parent.map(|parent| if parent == 0 { 0 } else { parent + originals });
        rig.bones.push(bone);
    }
    // As Rigify has it, the deforming fingers and palms hang from the original palms.
    for finger in Finger::ALL {
        let palm = rig.bone(finger.max(Finger::Index).joints()[0]);
        let first = rig.bone(finger.phalanges()[0]);
        rig.bones[palm].parent = Some(palm + originals);
        rig.bones[first].parent = Some(palm + originals);
    }
    let bones = rig.hands[0].bones.map(|bone| bone.map(|bone| bone + originals));
    rig.hands.push(HandMap { side: Side::Left, bones });
    rig.check();
}

#[test]
fn a_palm_is_mapped_only_if_it_is_a_plain_marker() {
    for flat in [false, true] {
        let mut rig = Rig::of(WEBXR, Side::Right);
        let palm = rig.add("Palm", Some(rig.bone(Joint::Wrist)), place(Joint::Palm));
        let rig = if flat { rig.flat() } else { rig };
        rig.clone().nameless().check();
        let mut named = rig;
        named.hands[0].bones[Joint::Palm as usize] = Some(palm);
        named.check();
    }
    let mut rig = Rig::of(WEBXR, Side::Right);
    let palm = rig.add("Palm", Some(rig.bone(Joint::Wrist)), place(Joint::Palm));
    for base in Finger::ALL.map(|finger| rig.bone(finger.joints()[0])) {
        rig.bones[base].parent = Some(palm);
    }
    rig.check();
}

#[test]
fn bones_named_after_the_joint_at_their_far_end_map_by_where_they_start() {
    let thumb = "*_proximal,*_distal,*_tip,-";
    let finger = "*_proximal,*_intermediate,*_distal,*_tip,-";
    let mut rig = Rig::of(Convention { thumb, finger, ..WEBXR }, Side::Right);
    for (finger, word) in Finger::ALL.into_iter().zip(ENGLISH.split(',')) {
        let wrist = rig.bone(Joint::Wrist);
        let base = rig.bone(finger.joints()[0]);
        let stub = rig.add(&format!("{word}_metacarpal"), Some(wrist), Vec3::ZERO);
        rig.bones[base].parent = Some(stub);
    }
    rig.check();
    rig.nameless().check();
}

#[test]
fn a_wrist_may_be_a_sibling_of_chained_fingers() {
    let mut rig = Rig::of(WEBXR, Side::Right);
    for base in Finger::ALL.map(|finger| rig.bone(finger.joints()[0])) {
        rig.bones[base].parent = Some(0);
    }
    rig.check();
}

#[test]
fn fingers_on_a_forearm_have_no_wrist() {
    let mut rig = Rig::of(Convention { wrist: "LowerArm.@", ..UNREAL }, Side::Left);
    let forearm = rig.bone(Joint::Wrist);
    rig.bones[forearm].at = Vec3::Z * 0.25;
    rig.hands[0].bones[Joint::Wrist as usize] = None;
    rig.check();
}

#[test]
fn a_mirrored_hand_has_the_side_of_its_shape_and_not_of_its_names() {
    Rig::of(Convention { sides: ["Right", "Left"], ..MIXAMO }, Side::Left).check();
}

#[test]
fn a_hand_in_one_plane_has_the_side_of_its_names() {
    for side in Side::ALL {
        let mut rig = Rig::of(MIXAMO, side);
        for bone in &mut rig.bones {
            bone.at.y = 0.0;
        }
        rig.check();
    }
}

#[test]
fn two_hands_in_one_place_with_the_same_names_are_kept_apart() {
    let mut rig = Rig::of(WEBXR, Side::Left);
    rig.add_hand(WEBXR, Side::Right, 0, Mat4::IDENTITY);
    rig.check();
}

#[test]
fn scattered_bones_and_grids_are_no_hands() {
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let mut rig = Rig::default();
        let root = rig.add("", None, Vec3::ZERO);
        for index in 0..30 {
            let (parent, at) = match seed % 4 {
                0 => (root, random.vector()),
                1 => (root, random.vector() * Vec3::new(1.0, 0.05, 1.0)),
                2 => (root, Vec3::new((index % 5) as f32, 0.0, (index / 5 + seed) as f32)),
                _ => (random.below(rig.bones.len()), random.vector()),
            };
            rig.add("", Some(parent), rig.bones[parent].at + at);
        }
        assert_eq!(rig.found(seed), [], "seed {seed}");
    }
}

#[test]
fn broken_skeletons_never_panic_or_map_a_bone_twice() {
    let oddities = [f32::NAN, f32::INFINITY, 0.0, 1e30, -1e-30];
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let rig = Rig::of(CONVENTIONS[random.below(CONVENTIONS.len())], Side::Left);
        let rig = if seed % 3 == 0 { rig.nameless() } else { rig };
        let rig = if seed % 10 == 0 { rig.flat() } else { rig };
        let mut skeleton = Skeleton::new();
        let count = rig.bones.len();
        for Bone { mut name, mut parent, mut at } in rig.bones.clone() {
            match random.below(24) {
                0 => at *= oddities[random.below(oddities.len())],
                1 => parent = Some(random.below(count + 2)),
                2 => name.clone_from(&rig.bones[random.below(count)].name),
                _ => {}
            }
            let scale = Mat4::from_scale(Vec3::splat(random.below(2) as f32));
            skeleton.add_bone(&name, parent, (Mat4::from_translation(at) * scale).to_cols_array());
        }
        for hand in find_hands(&skeleton) {
            let mut bones: Vec<usize> = hand.bones.into_iter().flatten().collect();
            bones.sort_unstable();
            assert!(bones.windows(2).all(|pair| pair[0] < pair[1]), "seed {seed}: {hand:?}");
        }
    }
    assert_eq!(find_hands(&Skeleton::new()), []);
}
