//! Two processes in a review on loopback, at a port that the system gives the host.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
    sync::mpsc,
    thread,
    time::Duration,
};

use glam::{Quat, Vec3};
use gripwright_runtime::{Side, internal::Rigid};
use serde_json::{Value, json};

use crate::{
    support::{
        Folder,
        monado::{Monado, Running},
    },
    takes::{grabs, with_take},
};

struct Member {
    process: Running,
    lines: mpsc::Receiver<String>,
}

impl Member {
    fn start(folder: &Folder, line: &str) -> Self {
        let mut child = folder.command(line).stdout(Stdio::piped()).spawn().unwrap();
        let stdout = child.stdout.take().unwrap();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(stdout)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { process: Running(child), lines }
    }

    /// The host, and the flags that join it.
    fn host(folder: &Folder, line: &str) -> (Self, String) {
        let host = Self::start(folder, &format!("{line} --json --host --listen 0 --name Ann"));
        let hosting = host.hears(json!({ "event": "hosting" }));
        let [address, code] = ["address", "code"].map(|key| hosting[key].as_str().unwrap());
        assert!(address.starts_with("127.0.0.1:"));
        let flags = format!("--json --join {address} --code {code} --name Bo");
        (host, flags)
    }

    /// Skips to the event that has these fields. `null` stands for one that it lacks.
    #[track_caller]
    fn hears(&self, fields: Value) -> Value {
        loop {
            let line = self.lines.recv_timeout(Duration::from_secs(60));
            let line = line.unwrap_or_else(|_| panic!("no event had {fields}"));
            let event: Value = serde_json::from_str(&line).unwrap();
            if fields.as_object().unwrap().iter().all(|(key, value)| event[key] == *value) {
                return event;
            }
        }
    }
}

/// The starter take, cut where its left hand has the pistol.
fn with_pistol_take() -> Folder {
    let folder = with_take();
    let mut bytes = folder.read("a.griptake");
    while gripwright_sync::Take::from_bytes(bytes.clone()).unwrap().seconds() > 2.0 {
        bytes.truncate(bytes.len() * 19 / 20);
    }
    folder.write("pistol.griptake", bytes);
    folder
}

#[test]
fn a_guest_sees_the_hosts_prop_cannot_take_it_and_lets_go_of_its_own_when_killed() {
    let folder = with_pistol_take();
    let (host, join) = Member::host(&folder, "replay pistol.griptake");
    host.hears(json!({ "event": "grab", "grip": "pistol/main" }));
    let mut guest = Member::start(&folder, &format!("replay a.griptake {join}"));
    host.hears(json!({ "event": "joined", "peer": "Bo" }));
    guest.hears(json!({ "event": "grab", "grip": "pistol/main", "side": "left", "peer": "Ann" }));
    assert_eq!(host.hears(json!({ "event": "grab", "peer": "Bo" }))["grip"], "flashlight/main");
    guest.process.0.kill().unwrap();
    host.hears(json!({ "event": "release", "grip": "flashlight/main", "peer": "Bo" }));
    host.hears(json!({ "event": "left", "peer": "Bo" }));

    folder.ok("new other.grips.json");
    let other = folder.run(&format!("replay a.griptake other.grips.json {join}"));
    assert!(other.code == Some(1) && other.stderr.contains("another pack"), "{other:?}");
    host.hears(json!({ "event": "refused", "peer": "Bo" }));
    let mistyped =
        folder.run(&format!("replay a.griptake {}", join.replace("--code ", "--code 7")));
    assert!(mistyped.code == Some(2) && mistyped.stderr.contains("mistyped"), "{mistyped:?}");
}

#[test]
#[ignore = "needs Monado"]
fn a_headset_that_stands_elsewhere_joins_grabs_records_and_is_killed() {
    let monado = Monado::of_this_run();
    let folder = with_pistol_take();
    monado.set("head.position=1.5,1.4,-2 head.orientation=0,0.6,0,0.8");
    let (host, join) = Member::host(&folder, "replay pistol.griptake");
    let mut guest = Member::start(&folder, &format!("xr --record b.griptake {join}"));
    let ready = guest.hears(json!({ "event": "ready" }));
    guest.hears(json!({ "event": "grab", "grip": "pistol/main", "peer": "Ann" }));

    let point: [f32; 3] = serde_json::from_value(ready["props"]["sword"].clone()).unwrap();
    assert!(Vec3::from(point).distance(Vec3::new(1.5, 1.4, -2.0)) < 0.75, "{point:?}");
    monado.place(Side::Right, Rigid::new(point.into(), Quat::IDENTITY));
    monado.set("right.squeeze=1 right.squeeze_force=1");
    guest.hears(json!({ "event": "grab", "grip": "sword/main", "peer": null }));
    host.hears(json!({ "event": "grab", "grip": "sword/main", "side": "right", "peer": "Bo" }));

    guest.process.0.kill().unwrap();
    host.hears(json!({ "event": "release", "grip": "sword/main", "peer": "Bo" }));
    assert!(folder.ok("inspect b.griptake --json").json()["seconds"].as_f64().unwrap() > 0.0);
    assert_eq!(grabs(&folder, "replay b.griptake --json"), ["right sword/main"]);
}

#[test]
#[ignore = "needs Monado"]
fn tracked_hands_in_a_headset_are_recorded_in_200_bytes_a_frame() {
    let monado = Monado::of_this_run();
    let folder = Folder::empty();
    monado.set("left.active=0 right.active=0 left.position=-0.2,1.2,0 right.position=0.2,1.2,0");
    let mut player = Member::start(&folder, "xr --json --seconds 8 --record a.griptake");
    player.hears(json!({ "event": "ready" }));
    for curl in [0.2, 0.9, 0.4, 1.0, 0.0] {
        monado.set(&format!("left.curl={curl},0,{curl},1,0 right.curl=0,{curl},{curl},{curl},1"));
        thread::sleep(Duration::from_millis(500));
    }
    assert_eq!(player.process.exit_code(), Some(0));
    let report = folder.ok("inspect a.griptake --json").json();
    let frames = report["frames"].as_u64().unwrap();
    assert!(report["frames_with"]["left"]["joints"].as_u64().unwrap() > frames / 2, "{report}");
    // The header and the stage's setting come once.
    assert!(folder.read("a.griptake").len() as u64 <= 1000 + 200 * frames, "{report}");
}
