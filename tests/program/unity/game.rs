//! The usual scene of a test.

use glam::Mat4;
use gripwright_model::Trs;
use gripwright_runtime::{Pack, Side};

use super::{
    import::{SCRAMBLED, USUAL},
    mono::{Frame, Mono, Script, TOOLKIT_3},
    scene::{Reference, SceneHand, SceneProp, asset, export, somewhere},
};
use crate::support::Folder;

/// Our own two hands under one rig.
pub struct Game {
    pub folder: Folder,
    pub pack: Pack,
    pub script: Script,
    pub hands: [SceneHand; 2],
}

pub const RIGHT: usize = Side::Right as usize;

impl Game {
    pub fn new(folder: Folder) -> Self {
        let pack = export(&folder);
        let mut script = Script::default();
        let rig = script.node("XR Origin", None, somewhere(0.3));
        // The two hands are in one place, so that only the hierarchy tells them apart.
        let hands = Side::ALL.map(|side| {
            let free = Reference::new(&pack, &asset(&format!("hand-{side}")), side);
            let hand = SceneHand::add(&mut script, free, SCRAMBLED, rig, somewhere(1.0));
            script.act("interactor", hand.interactor, "");
            hand.animate(&mut script, &hand.free);
            hand
        });
        Self { folder, pack, script, hands }
    }

    pub fn prop(&mut self, name: &str) -> SceneProp {
        SceneProp::add(&mut self.script, &self.folder, (name, &asset(name)), USUAL, somewhere(2.0))
    }

    pub fn run(&self) -> Vec<Frame> {
        Mono::new(&self.folder.path("unity"), TOOLKIT_3).play(&self.script)
    }

    #[track_caller]
    pub fn assert_holds(&self, frame: &Frame, hand: usize, prop: &SceneProp, grip: &str) {
        let millimetres = prop.millimetres_from(frame, &self.hands[hand], &self.pack, grip);
        assert!(
            millimetres.iter().all(|&distance| distance < 0.1),
            "{millimetres:?} {:?}",
            frame.warnings
        );
    }

    #[track_caller]
    pub fn assert_shape(&self, frame: &Frame, hand: usize, transforms: &[Trs]) {
        let millimetres = self.hands[hand].millimetres_from(frame, transforms);
        assert!(millimetres < 0.1, "{millimetres} mm");
    }

    pub fn shape_on(&self, hand: usize, prop: &str) -> Vec<Trs> {
        self.hands[hand].free.holding(&self.pack, [prop, "main"], Mat4::IDENTITY).transforms()
    }
}
