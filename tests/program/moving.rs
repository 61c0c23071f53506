//! Walking, turning, teleporting and climbing, through Monado.

use glam::{Quat, Vec3};
use gripwright_runtime::{Side, internal::Rigid};

use crate::support::{
    Folder,
    desktop::{compositor, keep},
    monado::{Monado, Preview, eventually, triple},
};

/// Well off the middle of the room.
const HEAD: Vec3 = Vec3::new(0.7, 1.6, 0.4);
const FEET: Vec3 = Vec3::new(HEAD.x, 0.0, HEAD.z);

struct Session {
    monado: Monado,
    preview: Preview,
    _folder: Folder,
}

impl Session {
    fn at_scale(scale: f32) -> Self {
        let monado = Monado::of_this_run();
        let folder = Folder::with_starter();
        folder.edit_library(|library| library["locomotion"]["scale"] = scale.into());
        monado.set(&format!("head.position={}", triple(HEAD)));
        let preview = Preview::start(&mut folder.command("xr LIB --json --seconds 20"));
        Self { monado, preview, _folder: folder }
    }

    /// Gives the controller's place. The player must not have moved yet.
    fn grab(&self, side: Side, prop: &str) -> Vec3 {
        let at = self.preview.props.iter().find(|other| other.0 == prop).unwrap().1;
        self.monado.set(&format!(
            "{side}.position={} {side}.squeeze=1 {side}.squeeze_force=1",
            triple(at)
        ));
        assert_eq!(self.preview.event()["grip"], format!("{prop}/main"));
        at
    }

    /// Sets fields as a hand lets go, so that its event says that the program has seen them.
    fn release_with(&self, side: Side, fields: &str) {
        self.monado.set(&format!("{side}.squeeze=0 {side}.squeeze_force=0 {fields}"));
        assert_eq!(self.preview.event()["event"], "release");
    }

    /// How far the base has gone.
    fn end(mut self) -> Vec3 {
        let end = self.preview.event();
        assert_eq!(end["event"], "end");
        assert_eq!(self.preview.process.exit_code(), Some(0));
        Vec3::from_array(serde_json::from_value(end["player"].clone()).unwrap()) - FEET
    }
}

#[test]
#[ignore = "needs Monado"]
fn pulling_the_hold_down_raises_the_base_as_far() {
    let session = Session::at_scale(1.0);
    let at = session.grab(Side::Right, "hold");
    assert!(at.distance(HEAD) < 0.7);
    session.monado.set(&format!("right.position={}", triple(at - Vec3::Y * 0.3)));
    let gone = session.end();
    assert!(gone.distance(Vec3::Y * 0.3) < 0.001, "{gone}");
}

#[test]
#[ignore = "needs Monado"]
fn one_hand_takes_the_hold_as_the_other_lets_go_and_climbs_on() {
    let session = Session::at_scale(1.0);
    session.grab(Side::Left, "pistol");
    let at = session.grab(Side::Right, "hold");
    let [middle, low] = [0.3, 0.6].map(|down| triple(at - Vec3::Y * down));
    session.release_with(Side::Left, &format!("right.position={middle} left.position={middle}"));
    session.release_with(Side::Right, "left.squeeze=1 left.squeeze_force=1");
    assert_eq!(session.preview.event()["grip"], "hold/main");
    session.monado.set(&format!("left.position={low}"));
    let gone = session.end();
    assert!(gone.distance(Vec3::Y * 0.6) < 0.001, "{gone}");
}

#[test]
#[ignore = "needs Monado"]
fn a_giant_who_lets_go_falls_to_the_floor_where_they_hung() {
    let session = Session::at_scale(2.0);
    session.grab(Side::Left, "pistol");
    let at = session.grab(Side::Right, "hold");
    let pulled = triple(at + Vec3::new(-0.1, -0.3, 0.0));
    session.release_with(Side::Left, &format!("right.position={pulled}"));
    session.release_with(Side::Right, "");
    let gone = session.end();
    assert!(gone.distance(Vec3::X * 0.2) < 0.001, "{gone}");
}

#[test]
#[ignore = "needs Monado"]
fn a_snap_turn_about_the_head_and_a_walk_go_off_at_45_degrees() {
    let session = Session::at_scale(1.0);
    session.grab(Side::Left, "pistol");
    session.release_with(Side::Left, "right.thumbstick=1,0");
    session.monado.set("right.thumbstick=0,0 left.thumbstick=0,1");
    let gone = session.end();
    assert!(gone.x > 0.5 && (gone.x + gone.z).abs() < 0.002 && gone.y == 0.0, "{gone}");
}

#[test]
#[ignore = "needs Monado"]
fn a_teleport_shows_its_arc_and_puts_the_feet_at_its_end() {
    let session = Session::at_scale(1.0);
    let hand = FEET + Vec3::new(-0.1, 1.2, -0.2);
    session.monado.place(Side::Right, Rigid::new(hand, Quat::IDENTITY));
    session.monado.set("right.thumbstick=0,1");
    let is_green = |pixel: &&image::Rgb<u8>| pixel[1] > 180 && pixel[0] < 130 && pixel[2] < 175;
    let shows = |view: &image::RgbImage| view.pixels().filter(is_green).count() > 20;
    keep("teleport", &eventually("the arc", || compositor().filter(shows)));
    session.monado.set("right.thumbstick=0,0");
    // A level throw from 1.2 m, as hard as one whose longest flight is 8 m.
    let flight = (2.0 * 1.2 * (8_f32.hypot(1.2) - 1.2)).sqrt();
    let gone = session.end();
    assert!(gone.distance(Vec3::new(-0.1, 0.0, -0.2 - flight)) < 0.01, "{gone}");
}
