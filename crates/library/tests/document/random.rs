//! Thousands of random edits, of every kind.

use std::{collections::HashMap, fs, path::PathBuf};

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3};
use gripwright_behavior::internal::{Amount, Graph, Look, Machine, Node, Plays, Variable};
use gripwright_library::{
    Aims, AuthoredHold, Behavior, Character, Edit, Facing, GripEdit, GripLayer, History, InputRole,
    Library, LibraryFile, Locomotion, ModelRef, Move, Part, PlaysOn, Rig, RigHand, Tolerances,
};
use gripwright_model::Plane;
use gripwright_runtime::{
    Id, Side, Tracking, Transition,
    internal::{
        AimAxes, Curve, Driver, EASINGS, FingerMode, Follows, GrabSettings, Layer, Mechanism,
        PartMotion, PropSettings, Rigid, Surface, SurfaceShape,
    },
};

use crate::{fixture::*, styles::STYLES};

/// Makes the fields of edits. Most suit the library, and some do not.
struct Generator<'a> {
    random: &'a mut Rng,
    library: &'a Library,
    folder: PathBuf,
}

impl Generator<'_> {
    fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        among[self.random.usize(..among.len())].clone()
    }

    fn flag(&mut self) -> bool {
        self.random.bool()
    }

    fn flags(&mut self) -> [bool; 5] {
        [(); 5].map(|()| self.flag())
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.random.u8(..4) > 0).then(|| make(self))
    }

    fn number(&mut self) -> f32 {
        match self.random.u8(..5) {
            0 => self.pick(&[0.0, 1.0, 200.0, -1.0, f32::NAN, f32::INFINITY]),
            _ => self.random.f32() * 0.5 + 0.5,
        }
    }

    fn point(&mut self) -> Vec3 {
        vector(self.random) * self.number()
    }

    fn direction(&mut self) -> Vec3 {
        vector(self.random).normalize()
    }

    fn aim(&mut self) -> Option<AimAxes> {
        self.maybe(|generator| AimAxes::new(generator.point(), generator.direction())).flatten()
    }

    fn side(&mut self) -> Side {
        self.pick(&Side::ALL)
    }

    fn name(&mut self) -> String {
        self.pick(&["mug", "fist", "a/b", " ", "b\n", "\"手\\", "[1, 2]", "}, {"]).into()
    }

    fn node(&mut self) -> String {
        self.pick(&["trigger", "sl\"ide/手"]).into()
    }

    fn path(&mut self) -> PathBuf {
        let name = self.pick(&["a.glb", "props/b c.glb", "手.lua"]);
        self.folder.join(name)
    }

    fn model(&mut self) -> ModelRef {
        if self.flag() { ModelRef::File(self.path()) } else { ModelRef::Builtin(self.name()) }
    }

    fn anything(&mut self) -> Id {
        let own = self.library;
        let ids = (own.items().map(|item| item.id()))
            .chain(own.rigs.iter().map(|rig| rig.id))
            .chain(own.props.iter().map(|prop| prop.id))
            .chain(own.behaviors.iter().map(|behavior| behavior.id))
            .chain(own.characters.iter().map(|character| character.id));
        self.pick(&ids.chain([Id(0)]).collect::<Vec<_>>())
    }

    /// Mostly one of the first two, so that edits pile up on the same thing.
    fn among(&mut self, ids: impl Iterator<Item = Id>) -> Id {
        let ids: Vec<_> = ids.take(2).collect();
        if ids.is_empty() || self.random.u8(..8) == 0 { self.anything() } else { self.pick(&ids) }
    }

    fn prop(&mut self) -> Id {
        self.among(self.library.props.iter().map(|prop| prop.id))
    }

    fn grip(&mut self) -> Id {
        self.among(self.library.grips().map(|entry| entry.1.id))
    }

    fn pose(&mut self) -> Id {
        self.among(self.library.poses.iter().map(|pose| pose.id))
    }

    fn item(&mut self) -> Id {
        if self.flag() { self.grip() } else { self.pose() }
    }

    fn placed(&mut self) -> AuthoredHold {
        AuthoredHold { on_prop: self.flags(), anchor: self.point(), ..placed(self.random) }
    }

    fn place(&mut self) -> Rigid {
        Rigid::new(self.point(), Quat::from_scaled_axis(vector(self.random) * 3.0))
    }

    fn plane(&mut self) -> Plane {
        let length = self.pick(&[1.0, 1.0, 1.0, 0.5]);
        Plane { normal: self.direction() * length, offset: self.number() * 0.1 }
    }

    fn tolerances(&mut self) -> Tolerances {
        Tolerances { sink_mm: self.number(), ignore_cuff: self.flag(), ..Tolerances::default() }
    }

    fn rig(&mut self) -> Rig {
        let hands = [(); 2].map(|()| {
            self.maybe(|d| RigHand { thumb_roll_deg: d.number(), ..RigHand::new(d.model()) })
        });
        let id = self.among(self.library.rigs.iter().map(|rig| rig.id));
        Rig { id, ..Rig::new(&self.name(), hands) }
    }

    fn look(&mut self) -> Option<Look> {
        self.maybe(|d| Look {
            fade_s: d.number(),
            within_m: d.maybe(Self::number),
            ..Look::default()
        })
    }

    fn state(&mut self) -> Node {
        let plays = match self.random.u8(..4) {
            0 => Plays::Nothing,
            1 => Plays::Pose { id: self.pose(), fingers: self.flags() },
            2 => Plays::Grip {
                id: self.grip(),
                layers: [(self.name(), Amount::Number(self.number()))].into(),
            },
            _ => {
                let states = (0..self.random.u8(..3)).map(|_| self.state()).collect();
                Plays::Machine(Machine { states, ..Machine::default() })
            }
        };
        Node { name: self.name(), at: [self.random.i32(..), 0], plays, ..Node::default() }
    }

    fn behavior(&mut self) -> Behavior {
        let variable = |d: &mut Self| Variable {
            name: d.name(),
            range: [0.0, 2.0],
            initial: d.number(),
            bindings: Vec::new(),
        };
        let variables = (0..self.random.u8(..3)).map(|_| variable(self)).collect();
        Behavior {
            id: self.among(self.library.behaviors.iter().map(|behavior| behavior.id)),
            name: self.name(),
            plays_on: self.maybe(Self::grip).map_or(PlaysOn::FreeHand, PlaysOn::Grip),
            script: self.maybe(Self::model),
            graph: Graph { variables, root: self.state() },
        }
    }

    fn character(&mut self) -> Character {
        Character {
            id: self.among(self.library.characters.iter().map(|character| character.id)),
            name: self.name(),
            model: self.model(),
            scale: self.number(),
            clips: (0..self.random.u8(..3)).map(|_| self.model()).collect(),
            root_bone: self.maybe(Self::node),
            facing: self.pick(&Facing::ALL),
            position_m: self.point().into(),
            turn_deg: self.random.f32(),
            behavior: self.maybe(Self::anything),
            look: self.look(),
        }
    }

    fn locomotion(&mut self) -> Locomotion {
        let mut own = Locomotion { wall: self.maybe(Self::prop), ..Locomotion::default() };
        own.settings.walk_speed = self.number();
        own
    }

    fn part(&mut self) -> Part {
        let motion = PartMotion {
            pivot: self.point(),
            axis: self.direction(),
            degrees: self.number(),
            shift: vector(self.random),
            scale: Vec3::splat(self.number()),
        };
        let mechanism = Mechanism {
            range: self.maybe(|own| [-own.random.f32(), own.number()]),
            follows: self.pick(&Follows::ALL),
            detents: self.random.u8(..4),
            spring_seconds: self.random.f32(),
        };
        let mechanism = if self.flag() { mechanism } else { Mechanism::default() };
        Part {
            node: self.node(),
            motion,
            by_hand: self.flag(),
            mechanism,
            on: self.maybe(Self::node).filter(|_| self.flag()),
        }
    }

    fn grab_settings(&mut self) -> GrabSettings {
        GrabSettings {
            priority: self.random.i8(..),
            reach: self.number(),
            widest_angle: self.random.f32() * 180.0,
            supports: self.flag(),
            finger_modes: [(); 5].map(|()| self.pick(&FingerMode::ALL)),
            tracking: Tracking::new(self.number(), self.flag(), self.flag()),
        }
    }

    fn surface(&mut self) -> Surface {
        let form = match self.random.u8(..5) {
            0 => SurfaceShape::Line([self.point(), self.point()]),
            1 => SurfaceShape::Curve {
                points: (0..self.random.u8(..6)).map(|_| self.point()).collect(),
                closed: self.flag(),
            },
            2 => SurfaceShape::Axis { origin: self.point(), direction: self.direction() },
            3 => SurfaceShape::Sphere { centre: self.point(), swing: self.number() },
            _ => SurfaceShape::Box {
                prop_from_box: self.place(),
                size: Vec2::new(0.1, self.number()),
                margin: 0.01,
            },
        };
        Surface { form, turn: [-self.number(), 30.0], slides: self.flag() }
    }

    fn index(&mut self) -> usize {
        self.pick(&[0, 0, 0, 1, 2])
    }

    fn layer(&mut self) -> GripLayer {
        let curve =
            Curve { from: self.random.f32(), to: self.number(), easing: self.pick(&EASINGS) };
        let layer = Layer { driver: self.pick(&Driver::ALL), fingers: self.flags(), curve };
        GripLayer { id: Id(0), name: self.name(), layer, part: self.flag().then(|| self.node()) }
    }
}

/// Each kind of edit, and how one is made. It does not compile while a kind is left out.
macro_rules! kinds {
    ($d:ident; $($kind:pat => $make:expr,)*) => {
        const KINDS: &[(&str, fn(&mut Generator<'_>) -> Edit)] = &[$((stringify!($kind), |$d| $make)),*];

        fn kind_of(edit: &Edit) -> &'static str {
            match edit { $($kind => stringify!($kind)),* }
        }
    };
}

kinds! { d;
    Edit::AddProp { .. } => Edit::AddProp { name: d.name(), model: d.model(), scale: d.number() },
    Edit::AddGrip { .. } =>
        Edit::AddGrip { prop: d.prop(), name: d.name(), side: d.side(), placed: d.placed() },
    Edit::AddPose { .. } =>
        Edit::AddPose { name: d.name(), side: d.side(), hand_pose: d.placed().hand_pose },
    Edit::AddRig(_) => Edit::AddRig(d.rig()),
    Edit::AddBehavior(_) => Edit::AddBehavior(d.behavior()),
    Edit::AddCharacter(_) => Edit::AddCharacter(d.character()),
    Edit::Duplicate { .. } => Edit::Duplicate { item: d.anything(), prop: d.maybe(Generator::prop) },
    Edit::Rename(..) => Edit::Rename(d.anything(), d.name()),
    Edit::Remove(_) => Edit::Remove(d.anything()),
    Edit::SetPlaced { .. } => Edit::SetPlaced { grip: d.grip(), side: d.side(), placed: d.placed() },
    Edit::SetPosture { .. } =>
        Edit::SetPosture { pose: d.pose(), side: d.side(), hand_pose: d.placed().hand_pose },
    Edit::Mirror { .. } => Edit::Mirror { item: d.item(), from: d.side(), plane: d.maybe(Generator::plane) },
    Edit::MirrorInOwnPlane { .. } =>
        Edit::MirrorInOwnPlane { grip: d.item(), from: d.side(), plane: d.plane() },
    Edit::Detach(_) => Edit::Detach(d.item()),
    Edit::SetPlane { .. } => Edit::SetPlane { grip: d.grip(), keep: d.side(), plane: d.plane() },
    Edit::SetTransition(..) =>
        Edit::SetTransition(d.grip(), Transition::new(d.number(), d.pick(&EASINGS))),
    Edit::SetApproved(..) => Edit::SetApproved(d.grip(), d.flag()),
    Edit::SetGripTolerances(..) => Edit::SetGripTolerances(d.grip(), d.maybe(Generator::tolerances)),
    Edit::SetTolerances(_) => Edit::SetTolerances(d.tolerances()),
    Edit::SetInput(..) => Edit::SetInput(d.pick(&InputRole::ALL), d.pose()),
    Edit::SetLocomotion(_) => Edit::SetLocomotion(d.locomotion()),
    Edit::SetPropScale(..) => Edit::SetPropScale(d.prop(), d.number()),
    Edit::SetPropModel(..) => Edit::SetPropModel(d.prop(), d.model()),
    Edit::ChooseParts { .. } => Edit::ChooseParts {
        prop: d.prop(),
        left_out: d.maybe(Generator::name).into_iter().collect(),
        taken_back: d.maybe(Generator::name).into_iter().collect(),
    },
    Edit::SetHandling(..) =>
        Edit::SetHandling(d.prop(), PropSettings { fixed: d.flag(), two_hands: d.flag(), ray: d.flag() }),
    Edit::SetMass { .. } =>
        Edit::SetMass { prop: d.prop(), kilograms: d.maybe(Generator::number), centre: d.maybe(|d| d.point().into()) },
    Edit::SetPart(..) => Edit::SetPart(d.prop(), d.part()),
    Edit::RemovePart(..) => Edit::RemovePart(d.prop(), d.node()),
    Edit::SetCalibration { .. } =>
        Edit::SetCalibration { profile: d.name(), side: d.side(), offset: d.place() },
    Edit::SetRig(_) => Edit::SetRig(d.rig()),
    Edit::SetBehavior(_) => Edit::SetBehavior(d.behavior()),
    Edit::SetCharacter(_) => Edit::SetCharacter(d.character()),
    Edit::SetPointing(_) => Edit::SetPointing(d.look()),
    Edit::Relink(_) => Edit::Relink(vec![Move { from: d.path(), to: d.path() }]),
    Edit::Grip(_, GripEdit::GrabSettings(_)) => Edit::Grip(d.grip(), GripEdit::GrabSettings(d.grab_settings())),
    Edit::Grip(_, GripEdit::Part(_)) => Edit::Grip(d.grip(), GripEdit::Part(d.maybe(Generator::node))),
    Edit::Grip(_, GripEdit::Surface(..)) =>
        Edit::Grip(d.grip(), GripEdit::Surface(d.side(), d.maybe(Generator::surface))),
    Edit::Grip(_, GripEdit::Aim(..)) => Edit::Grip(d.grip(), GripEdit::Aim(d.side(), d.aim())),
    Edit::Grip(_, GripEdit::Aims(_)) =>
        Edit::Grip(d.grip(), GripEdit::Aims(Aims { sides: [d.aim(), d.aim()], is_authored: d.flag() })),
    Edit::Grip(_, GripEdit::Partner(_)) => Edit::Grip(d.grip(), GripEdit::Partner(d.maybe(Generator::grip))),
    Edit::Grip(_, GripEdit::ResetVersion(_)) => Edit::Grip(d.grip(), GripEdit::ResetVersion(d.library.rigs[d.library.rigs.len() - 1].id)),
    Edit::Grip(_, GripEdit::AddLayer(_)) => Edit::Grip(d.grip(), GripEdit::AddLayer(d.layer())),
    Edit::Grip(_, GripEdit::SetLayer(..)) =>
        Edit::Grip(d.grip(), GripEdit::SetLayer(d.index(), d.layer())),
    Edit::Grip(_, GripEdit::RemoveLayer(_)) => Edit::Grip(d.grip(), GripEdit::RemoveLayer(d.index())),
    Edit::Grip(_, GripEdit::SwapLayers(..)) =>
        Edit::Grip(d.grip(), GripEdit::SwapLayers(d.index(), 1)),
    Edit::Grip(_, GripEdit::LayerPose { .. }) => {
        let (index, side, hand_pose) = (d.index(), d.side(), d.placed().hand_pose.into());
        Edit::Grip(d.grip(), GripEdit::LayerPose { index, side, hand_pose, also: d.flags() })
    },
}

/// Gives the first grip a version on the last rig, for later edits to carry along.
fn correct_a_grip(history: &mut History, random: &mut Rng) {
    let mut library = Library::clone(history.library());
    let rig = library.rigs[library.rigs.len() - 1].id;
    let Some((_, grip)) = history.library().grips().next() else { return };
    let side = Side::ALL[random.usize(..2)];
    let mut hand = grip.version_hand(side);
    if let Some(hand) = &mut hand {
        hand.placed = placed(random);
    }
    let edited =
        grip.with_hands(rig, Side::ALL.map(|other| hand.as_ref().filter(|_| other == side)));
    if library.store_version(rig, &edited, [random.bool(), true]).is_ok() {
        history.replace("correct", library);
        history.end_step();
    }
}

#[test]
fn thousands_of_edits_of_every_kind_are_saved_exactly_and_all_undone_and_redone() {
    let root = tempfile::tempdir().unwrap();
    let folder = dunce::canonicalize(root.path()).unwrap();
    let mut made = HashMap::<&str, usize>::new();
    for (seed, style) in (0..).zip(STYLES) {
        let path = folder.join("a.grips.json");
        // A file that was written again would not spell the key so.
        let original = style.bytes(&style.text(&sample().0).replace("version", "\\u0076ersion"));
        fs::write(&path, &original).unwrap();
        let (mut file, library) = LibraryFile::open(&path).unwrap();

        let random = &mut Rng::with_seed(seed);
        let mut history = History::new(library.clone());
        let mut states = vec![history.library().clone()];
        for count in 1..=800 {
            let before = history.library().clone();
            let mut generator = Generator { random, library: &before, folder: folder.clone() };
            let edit = generator.pick(KINDS).1(&mut generator);
            // The history edits a copy, which would hide an edit that fails half way.
            let mut alone = Library::clone(&before);
            assert!(alone.apply(edit.clone()).is_ok() || alone == *before, "{edit:?}");
            history.apply(edit.clone()).ok();
            history.end_step();
            if *history.library() != before {
                *made.entry(kind_of(&edit)).or_default() += 1;
                states.push(history.library().clone());
            }
            if count % 10 == 0 {
                correct_a_grip(&mut history, random);
                states.extend(
                    Some(history.library().clone()).filter(|now| Some(now) != states.last()),
                );
            }
            if count % 40 == 0 {
                file.save(history.library()).unwrap();
                assert_eq!(Library::open(&path).unwrap(), **history.library(), "{style:?}");
                assert!(style.read(&path).contains("\\u0076ersion"), "{style:?}");
            }
        }
        for state in states.iter().rev() {
            assert_eq!(history.library(), state);
            history.undo();
        }
        assert!(!history.is_unsaved() && history.undo_label().is_none());
        assert_eq!(text_of(history.library()), text_of(&library));
        for _ in &states {
            history.redo();
        }
        assert_eq!(Some(history.library()), states.last());
    }
    for (kind, _) in KINDS {
        assert!(made.get(kind).is_some_and(|&count| count >= 5), "{kind} is too rare in {made:#?}");
    }
    assert!(made.values().sum::<usize>() > 3000, "{made:#?}");
}
