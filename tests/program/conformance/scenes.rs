//! The scenes that every engine plays. Each is written while the runtime plays it, so its hands find the grips.

use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{
    Controls, Event, Finger, Hand, Input, Joint, Pack,
    Side::{self, Left, Right},
    internal::{ControllerKind, Rigid, grip_entry, grip_from_palm},
};
use serde_json::json;

use super::reference::{Reference, words};
use crate::support::Folder;

const FRAME: f32 = 1.0 / 60.0;

pub struct Scene {
    pub name: &'static str,
    pub lines: Vec<String>,
    /// The kinds of event that it is there for.
    pub events: &'static [&'static str],
}

/// The starter, with the features that it lacks.
pub fn library() -> Folder {
    let folder = Folder::with_starter();
    folder.edit_library(|library| {
        library["behaviors"] = json!([]);
        library["characters"] = json!([]);
        let props = &mut library["props"];
        props[0]["grips"][0]["layers"][0]["driver"] = json!("trigger_touch");
        props[2]["grips"][0]["settings"] =
            json!({ "fingers": { "little": "free", "ring": "opens" }, "tracking": 0.3 });
    });
    folder
}

struct Script {
    reference: Reference,
    lines: Vec<String>,
    palms: [Rigid; 2],
    controls: [[f32; 3]; 2],
    /// A hand that is tracked has another stand in for the player's.
    tracked: Option<(Side, Hand)>,
    selected: [bool; 2],
}

fn numbers(place: Rigid) -> String {
    words(place.position.to_array().into_iter().chain(place.rotation.to_array()))
}

fn shift(x: f32, y: f32, z: f32) -> Rigid {
    Rigid::new(Vec3::new(x, y, z), Quat::IDENTITY)
}

fn turn(pivot: Vec3, axis: Vec3, degrees: f32) -> Rigid {
    Rigid::IDENTITY.turned_about(pivot, Quat::from_axis_angle(axis, degrees.to_radians()))
}

impl Script {
    fn new(pack: &Pack) -> Self {
        let palms = [shift(-0.4, 0.6, 0.3), shift(0.4, 0.6, 0.3)];
        let mut script = Self {
            reference: Reference::new(pack, false),
            lines: Vec::new(),
            palms,
            controls: [[0.0; 3]; 2],
            tracked: None,
            selected: [false; 2],
        };
        for side in Side::ALL {
            for joint in
                Finger::ALL.map(|finger| finger.phalanges()[2]).into_iter().chain([Joint::Wrist])
            {
                script.say(format!(
                    "bone {} {}",
                    side as usize,
                    script.reference.bone_name(side, joint)
                ));
            }
        }
        script
    }

    fn say(&mut self, line: String) {
        self.reference.play(&line);
        self.lines.push(line);
    }

    fn prop(&mut self, key: u64, name: &str, x: f32) {
        self.say(format!("prop {key} {name}"));
        self.say(format!(
            "place {key}{}",
            numbers(Rigid::new(
                Vec3::new(x, 1.1, -0.4),
                Quat::from_rotation_y(0.3) * Quat::from_rotation_z(0.1)
            ))
        ));
    }

    fn place(&mut self, key: u64) -> Rigid {
        let (_, rotation, position) =
            Mat4::from_cols_array(&self.reference.prop(key).world_from_prop())
                .to_scale_rotation_translation();
        Rigid::new(position, rotation)
    }

    fn frame(&mut self) {
        for side in Side::ALL {
            let [squeeze, trigger, buttons] = self.controls[side as usize];
            let grip = self.palms[side as usize] * grip_from_palm(side, 1.0).inverse();
            let line = match &mut self.tracked {
                Some((tracked, hand)) if *tracked == side => {
                    hand.update(
                        FRAME,
                        &Input::new(
                            Some(grip.transform()),
                            Some(Controls::new(squeeze, 0.0, false)),
                        ),
                    );
                    format!(
                        "joints {}{}",
                        side as usize,
                        Joint::ALL
                            .map(|joint| numbers(
                                Rigid::checked(hand.world_from_joint(joint)).unwrap()
                            ))
                            .concat()
                    )
                }
                _ => format!(
                    "input {}{}{}{}",
                    side as usize,
                    numbers(grip),
                    numbers(grip * ControllerKind::Touch.grip_from_aim(side)),
                    words([squeeze, trigger, buttons])
                ),
            };
            self.say(line);
        }
        let frame = format!("frame {FRAME:?}");
        self.reference.play(&frame);
        // A toolkit selects what the squeeze has taken, until the squeeze ends.
        for side in Side::ALL {
            let squeezes = self.reference.hands.hand(side).controls().squeeze > 0.35;
            let taken = self.reference.hands.events().find_map(|event| match *event {
                Event::Grab { side: by, prop, .. } if by == side => Some(prop),
                _ => None,
            });
            let was_selected = self.selected[side as usize];
            self.selected[side as usize] = squeezes && (was_selected || taken.is_some());
            if self.selected[side as usize] != was_selected {
                self.lines.push(format!("select {} {}", side as usize, taken.unwrap_or(0)));
            }
        }
        self.lines.push(frame);
    }

    /// `each` is called before each frame, with the share of the time that will then have passed.
    fn during(&mut self, seconds: f32, mut each: impl FnMut(&mut Self, f32)) {
        let frames = (seconds / FRAME).round();
        for frame in 1..=frames as u32 {
            each(self, frame as f32 / frames);
            self.frame();
        }
    }

    fn go(&mut self, side: Side, seconds: f32, to: Rigid) {
        let from = self.palms[side as usize];
        self.during(seconds, |script, share| {
            script.palms[side as usize] = from.blend_about(to, Vec3::ZERO, share)
        });
    }

    fn sweep(&mut self, side: Side, seconds: f32, motion: impl Fn(f32) -> Rigid) {
        let from = self.palms[side as usize];
        self.during(seconds, |script, share| script.palms[side as usize] = motion(share) * from);
    }

    fn squeeze(&mut self, side: Side, squeeze: f32) {
        self.controls[side as usize][0] = squeeze;
        self.during(0.4, |_, _| ());
    }

    fn take(&mut self, side: Side, key: u64, grip: &str) {
        let prop = self.reference.prop(key).clone();
        let hold = grip_entry(prop.grips().find(|other| other.name() == grip).unwrap()).sides
            [side as usize]
            .unwrap();
        let palm = shift(0.012, 0.01, 0.015) * self.place(key) * hold.prop_from_palm;
        self.go(side, 0.35, palm);
        self.squeeze(side, 1.0);
        assert_eq!(self.reference.hands.held(side), Some(key), "{grip}");
    }

    fn throw(&mut self, side: Side) {
        self.sweep(side, 0.2, |share| shift(0.1 * share, 0.3 * share, -0.4 * share));
        self.squeeze(side, 0.0);
    }
}

fn pistol(script: &mut Script) {
    script.prop(1, "pistol", 0.0);
    script.prop(2, "bottle", 0.3);
    script.say("node 1 trigger".into());
    script.take(Right, 1, "main");
    script.controls[1][2] = 3.0;
    script.sweep(Right, 0.3, |share| turn(Vec3::new(0.0, 1.0, 0.0), Vec3::Y, 30.0 * share));
    script.take(Left, 1, "support");
    script.say("send 0".into());
    script.squeeze(Right, 0.0);
    script.throw(Left);
}

fn sword(script: &mut Script) {
    script.prop(1, "sword", 0.0);
    script.take(Right, 1, "main");
    script.take(Left, 1, "blade");
    script.sweep(Left, 0.5, |share| shift(-0.1 * share, 0.1 * share, 0.0));
    script.squeeze(Left, 0.0);
    script.take(Left, 1, "main");
    script.throw(Left);
}

fn ray(script: &mut Script) {
    script.prop(1, "ball", 0.0);
    let aim = Rigid::new(Vec3::new(0.0, 1.1, 1.2), Quat::IDENTITY);
    script.go(
        Right,
        0.3,
        aim * ControllerKind::Touch.grip_from_aim(Right).inverse() * grip_from_palm(Right, 1.0),
    );
    script.squeeze(Right, 0.6);
    script.squeeze(Right, 1.0);
    script.squeeze(Right, 0.0);
}

fn tracked(script: &mut Script) {
    script.prop(1, "mug", 0.0);
    script.tracked = Some((Left, script.reference.hands.hand(Left).clone()));
    script.take(Left, 1, "main");
    script.throw(Left);
}

fn mechanisms(script: &mut Script) {
    script.prop(1, "door", -0.3);
    script.prop(2, "wheel", 0.3);
    for node in ["1 leaf", "1 lever", "2 handwheel"] {
        script.say(format!("node {node}"));
    }
    script.take(Left, 1, "lever");
    script.sweep(Left, 0.5, |share| shift(0.0, -0.04 * share, 0.12 * share));
    script.squeeze(Left, 0.0);
    script.say("part 1 leaf 0.8".into());
    script.take(Right, 2, "top");
    let wheel = script.place(2);
    script.sweep(Right, 0.8, |share| {
        wheel * turn(Vec3::ZERO, Vec3::Z, -100.0 * share) * wheel.inverse()
    });
    script.squeeze(Right, 0.0);
}

fn shapes(script: &mut Script) {
    script.prop(1, "-", -0.3);
    script.say("box 1 0.08 0.03 0.1".into());
    script.prop(2, "-", 0.3);
    script.say("capsule 2 0.15 0.02".into());
    let above = script.place(1) * shift(0.01, 0.075, -0.03);
    script.go(Left, 0.4, above);
    script.squeeze(Left, 1.0);
    let beside = script.place(2) * shift(0.06, 0.02, 0.01) * turn(Vec3::ZERO, Vec3::Z, -80.0);
    script.go(Right, 0.4, beside);
    script.squeeze(Right, 1.0);
    script.throw(Right);
}

/// The game's physics keeps the bottle on this side of z = −0.5.
fn physics(script: &mut Script) {
    script.prop(1, "bottle", 0.0);
    script.say("physical 1".into());
    script.take(Right, 1, "main");
    let from = script.palms[1];
    script.during(1.2, |script, share| {
        script.palms[1] = shift(0.0, 0.0, -0.8 * share) * from;
        let Some(target) = script.reference.prop(1).target() else { return };
        let (_, rotation, position) =
            Mat4::from_cols_array(&target).to_scale_rotation_translation();
        script.say(format!("drive 1 {FRAME:?}"));
        script.say(format!(
            "place 1{}",
            numbers(Rigid::new(position.with_z(position.z.max(-0.5)), rotation))
        ));
    });
}

fn commands(script: &mut Script) {
    script.prop(1, "rifle", 0.0);
    script.prop(2, "phone", -0.3);
    script.say("node 1 trigger".into());
    for line in ["", "grab 1 1 main", "layer 1 fire 0.7", "grab 0 2 main", "take 1", "remove 2"] {
        if !line.is_empty() {
            script.say(line.into());
        }
        script.during(0.5, |_, _| ());
    }
}

/// Another player plays the pistol's scene, and every second packet arrives.
fn remote(pack: &Pack, played: &Scene) -> Scene {
    let mut sender = Reference::new(pack, false);
    let mut lines = Vec::new();
    for line in
        played.lines.iter().filter(|line| !line.starts_with("send") && !line.starts_with("select"))
    {
        sender.play(line);
        if line.starts_with("frame") && lines.len() % 3 != 0 {
            sender.play("send 0");
            lines.push(sender.trace.lines().last().unwrap().replace("packet", "packet 0"));
        }
        lines.extend((!line.starts_with("input")).then(|| line.clone()));
    }
    Scene { name: "remote", lines, events: &["grab", "release"] }
}

pub fn all(pack: &Pack) -> Vec<Scene> {
    const BOTH: &[&str] = &["grab", "release"];
    let scene = |name, events, write: fn(&mut Script)| {
        let mut script = Script::new(pack);
        write(&mut script);
        Scene { name, lines: script.lines, events }
    };
    let mut scenes = vec![
        scene("pistol", &["grab", "release", "packet"], pistol),
        scene("sword", BOTH, sword),
        scene("ray", BOTH, ray),
        scene("tracked", BOTH, tracked),
        scene("mechanisms", &["grab", "release", "detent"], mechanisms),
        scene("shapes", BOTH, shapes),
        scene("physics", &["grab", "release", "drive"], physics),
        scene("commands", BOTH, commands),
    ];
    scenes.push(remote(pack, &scenes[0]));
    scenes
}
