//! Other people's poses on other people's hands, played from a pack.

mod controllers;
mod hands;
mod measure;

use glam::{Mat4, Vec3};
use gripwright_authoring::{AssetCache, PoseFile};
use gripwright_library::{AuthoredPose, Library, ModelRef, Rig};
use gripwright_model::Posed;
use gripwright_posing::{PRESETS, Preset};
use gripwright_runtime::{Finger, Joint, Side};
use hands::{Source, Subject, artist_poses, corpus, tracked_poses};

/// The greatest of some figures, and where it was seen.
#[derive(Default)]
struct Worst(f32, String);

impl std::fmt::Debug for Worst {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.3} ({})", self.0, self.1)
    }
}

impl Worst {
    fn note(&mut self, figure: f32, place: impl FnOnce() -> String) {
        if figure.is_nan() || figure > self.0 {
            *self = Self(figure, place());
        }
    }
}

/// Millimetres between the same joints of two posings of one hand, at most.
fn farthest_joint(subject: &Subject, a: &Posed, b: &Posed) -> f32 {
    let joints = Joint::ALL.into_iter().filter(|joint| joint.finger().is_some());
    let gaps = joints
        .filter_map(|joint| Some(subject.point(a, joint)?.distance(subject.point(b, joint)?)));
    gaps.max_by(f32::total_cmp).expect("a joint") * 1000.0
}

#[test]
#[ignore = "needs the corpus"]
fn each_artist_pose_mirrors_to_its_pair_within_a_tenth_of_a_millimetre() {
    let mut joints = Worst::default();
    let mut skin = Worst::default();
    for side in Side::ALL {
        let sources = artist_poses(side);
        let pairs = artist_poses(side.other());
        assert_eq!(sources.len(), 35);
        for (source, pair) in sources.iter().zip(&pairs) {
            let played = pair.subject.play(&source.subject.read(&source.transforms));
            let [played, wanted] =
                [&played, &pair.transforms].map(|nodes| pair.subject.standing(nodes));
            joints.note(farthest_joint(&pair.subject, &played, &wanted), || source.name.clone());
            for (a, b) in played.soup().positions.into_iter().zip(wanted.soup().positions) {
                skin.note(a.distance(b) * 1000.0, || source.name.clone());
            }
        }
    }
    println!("mm at the joints: {joints:?}; on the skin: {skin:?}");
    assert!(joints.0 < 0.1 && skin.0 < 0.1, "{joints:?} {skin:?}");
}

/// What playing every artist's and tracked pose on every whole hand gives.
#[derive(Debug, Default)]
struct Transfer {
    /// Degrees that a phalanx turned, in fingers that touch nothing.
    turn: Worst,
    /// For each contact on each hand: the most degrees that mending it turned a phalanx, and the
    /// millimetres of gap that were left.
    mending: Vec<f32>,
    gaps: Vec<f32>,
}

impl Transfer {
    fn measure(listed: bool) -> Self {
        let targets = Subject::all().into_iter().filter(Subject::is_whole);
        // A game that lists no rig tells the runtime nothing of where the skin ends.
        let ends = |target: &Subject| if listed { target.ends() } else { [None; 5] };
        let targets: Vec<_> =
            targets.map(|target| (ends(&target), Subject { listed, ..target })).collect();
        let mut transfer = Self::default();
        for source in
            [artist_poses(Side::Right), tracked_poses(Side::Right), tracked_poses(Side::Left)]
                .iter()
                .flatten()
        {
            transfer.add(source, &targets);
        }
        assert!(targets.len() >= 20 && transfer.gaps.len() >= 50);
        println!("{} hands; degrees: {:?}", targets.len(), transfer.turn);
        for (what, metrics) in
            [("degrees of mending", &mut transfer.mending), ("mm of gap", &mut transfer.gaps)]
        {
            metrics.sort_by(f32::total_cmp);
            let count = metrics.len();
            println!(
                "{what}: median {:.1}, most {:.1}, of {count}",
                metrics[count / 2],
                metrics[count - 1]
            );
        }
        transfer
    }

    fn add(&mut self, source: &Source, targets: &[([Option<Vec3>; 5], Subject)]) {
        let standing = source.subject.standing(&source.transforms);
        let hand_pose = source.subject.read(&source.transforms);
        let wanted = source.subject.directions(&standing, &[None; 5]);
        let touches =
            |finger: &Finger| source.subject.tip_gap(&standing, *finger).expect("skin") <= 2.0;
        let touching: Vec<Finger> = Finger::ALL[1..].iter().copied().filter(touches).collect();

        for (ends, target) in targets {
            let played = target.standing(&target.play(&hand_pose));
            let found = target.directions(&played, ends);
            let turn = |finger: Finger| {
                let pairs = found[finger as usize].into_iter().zip(wanted[finger as usize]);
                pairs
                    .filter_map(|(a, b)| Some(a?.angle_between(b?).to_degrees()))
                    .max_by(f32::total_cmp)
                    .expect("a phalanx")
            };
            for finger in Finger::ALL {
                if touching.iter().all(|&other| finger != other && finger != Finger::Thumb) {
                    self.turn.note(turn(finger), || {
                        format!("{} on {}: {finger:?}", source.name, target.name)
                    });
                }
            }
            // The artists' own hands must play their poses as they are, gaps and all.
            for &finger in touching.iter().filter(|_| !target.name.contains("godot-xr-tools/")) {
                self.mending.push(turn(finger).max(turn(Finger::Thumb)));
                self.gaps.extend(target.tip_gap(&played, finger));
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn poses_keep_their_directions_and_their_touching_fingertips_on_every_whole_hand() {
    let transfer = Transfer::measure(true);
    assert!(transfer.turn.0 <= 6.0 && transfer.gaps.iter().all(|&gap| gap <= 2.0), "{transfer:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn hands_that_the_pack_does_not_list_keep_directions_and_most_contacts() {
    let transfer = Transfer::measure(false);
    let kept = transfer.gaps.iter().filter(|&&gap| gap <= 2.0).count();
    println!("{kept} contacts within 2 mm");
    assert!(transfer.turn.0 <= 6.0 && kept * 4 >= transfer.gaps.len() * 3, "{transfer:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn every_hand_reads_back_the_presets_that_it_plays() {
    let mut worst = Worst::default();
    for subject in Subject::all() {
        for preset in PRESETS {
            let played = subject.play(&preset.shape().into());
            let again = subject.play(&subject.read(&played));
            let [played, again] = [played, again].map(|nodes| subject.standing(&nodes));
            let size = subject.model.anatomy().length() / 0.19;
            worst.note(farthest_joint(&subject, &played, &again) / size, || {
                format!("{} on {}", preset.name, subject.name)
            });
        }
    }
    println!("mm on a 190 mm hand: {worst:?}");
    assert!(worst.0 < 0.1, "{worst:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn hands_that_lack_fingers_phalanges_or_a_wrist_close_towards_their_palm() {
    let subjects: Vec<_> =
        Subject::all().into_iter().filter(|subject| !subject.is_whole()).collect();
    assert!(subjects.len() >= 6);
    for subject in subjects {
        let [flat, fist] = [Preset::FLAT, Preset::FIST].map(|preset| {
            let hand = subject.hand(&preset.shape().into());
            let palm = hand.world_from_joint(Joint::Palm);
            let world_from_palm = Mat4::from_rotation_translation(
                glam::Quat::from_array(palm.rotation),
                palm.position.into(),
            );
            subject.model.played(&hand, world_from_palm.inverse())
        });
        for finger in &Finger::ALL[1..] {
            let chain = |posed| -> Vec<Vec3> {
                let joints = finger.phalanges().into_iter().chain([finger.tip()]);
                joints.filter_map(|joint| subject.point(posed, joint)).collect()
            };
            for (open, closed) in chain(&flat).windows(2).zip(chain(&fist).windows(2)) {
                let open = open[1] - open[0];
                let closed = closed[1] - closed[0];
                let place = format!("{finger:?} of {}: {open} {closed}", subject.name);
                assert!((open.length() / closed.length() - 1.0).abs() < 1e-3, "{place}");
                assert!(open.angle_between(Vec3::NEG_Z).to_degrees() < 6.0, "{place}");
                assert!(closed.angle_between(Vec3::NEG_Z).to_degrees() > 70.0, "{place}");
            }
            if let [knuckle, next, ..] = chain(&fist)[..] {
                assert!(next.y < knuckle.y, "{finger:?} of {} bends backwards", subject.name);
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn animations_import_alike_from_a_hand_and_from_its_negatively_scaled_twin() {
    let library = Library::new(Rig::builtin());
    let models = AssetCache::new(&[]);
    let mut curls = Vec::new();
    for name in ["Open", "Fist", "Point"] {
        let [left, right] = Side::ALL.map(|side| -> AuthoredPose {
            let file = format!("hands/aframe/{side}Hand.glb");
            let subject = Subject::load(&file, side);
            let model = &subject.model.skin.whole;
            let index = model.animations.iter().position(|found| found.name == name).expect(name);
            let source = ModelRef::File(corpus().join(file));
            let file = PoseFile::read(&library, &models, &source).expect(name);
            let (found, imported) = file.clips[index].pick(None).expect(name);
            assert_eq!(found, side);

            let wanted = subject.standing(&model.animated_transforms(index, f32::MAX));
            let hold = imported.hold();
            let placed = subject.model.posed(side, &hold.pose, hold.prop_from_palm);
            // These animations also slide bones along, which a pose does not keep.
            let ends = subject.ends();
            let [found, wanted] = [&placed, &wanted].map(|posed| subject.directions(posed, &ends));
            for (found, wanted) in found.as_flattened().iter().zip(wanted.as_flattened()) {
                let degrees =
                    found.expect("skin").angle_between(wanted.expect("skin")).to_degrees();
                assert!(degrees < 0.2, "{name} on the {side} is {degrees}° off");
            }
            imported.hand_pose
        });
        for joint in Finger::ALL.into_iter().flat_map(Finger::phalanges) {
            let [left, right] =
                [left, right].map(|hand_pose| Vec3::from(hand_pose.shape.angles(joint)));
            assert!(left.abs_diff_eq(right, 0.5), "{name}, {joint:?}: {left} and {right}");
        }
        curls.push([Finger::Index, Finger::Ring].map(|finger| left.shape.curl(&[finger]) > 0.5));
    }
    assert_eq!(curls, [[false, false], [true, true], [false, true]]);
}
