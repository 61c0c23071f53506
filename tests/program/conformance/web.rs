//! The web export, in Node and in Chromium. They need `npm ci` in `integrations/web`.

use std::{fs, process::Command};

use super::{assert_conforms, scenes};
use crate::support::{Folder, Ran, repository};

#[test]
#[ignore = "needs Node"]
fn the_webassembly_and_three_js_play_every_scene_as_the_runtime_does() {
    let folder = scenes::library();
    folder.ok("export LIB --format web -o site");
    assert_conforms("three.js", &folder, |scene| {
        let mut command = Command::new("node");
        command
            .arg(repository("integrations/web/test/conformance.js"))
            .arg(folder.path("site"))
            .arg(scene);
        command
    });
}

#[test]
#[ignore = "needs Node and Chromium"]
fn the_page_plays_with_controllers_and_tracked_hands_and_its_package_packs() {
    let folder = Folder::with_starter();
    folder.ok("export LIB --format web -o site");
    let ran = Ran::of(
        Command::new("node")
            .arg(repository("integrations/web/test/browser.js"))
            .arg(folder.path("site")),
    );
    for picture in ["screen", "controllers", "hands"] {
        fs::copy(
            folder.path(&format!("site/{picture}.png")),
            format!("{}/web-{picture}.png", env!("CARGO_TARGET_TMPDIR")),
        )
        .ok();
    }
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    let packed = Ran::of(
        Command::new("npm")
            .args(["pack", "--dry-run", "--json"])
            .current_dir(folder.path("site/gripwright")),
    );
    for file in ["gripwright.wasm", "world.d.ts", "three.js", "LICENSE-MIT"] {
        assert!(packed.stdout.contains(&format!("\"{file}\"")), "{packed:?}");
    }
}
