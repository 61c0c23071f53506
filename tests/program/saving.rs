//! No work is lost: to a full disk, another command, a moved model or a kill.

use std::{fs, process::Stdio};

use serde_json::Value;

use crate::support::{Folder, LIBRARY, repository};

const BACKUP: &str = "game.grips.json.bak";

fn pack(folder: &Folder) -> Vec<u8> {
    folder.ok("export LIB --format pack -o game.gripack");
    folder.read("game.gripack")
}

/// A library with a grip on `art/props/mug.glb`, and hands in `art/`.
fn with_own_models() -> Folder {
    let folder = Folder::empty();
    for (asset, file) in [("hand-right", "art/hand.glb"), ("mug", "art/props/mug.glb")] {
        folder.write(file, fs::read(repository(&format!("assets/{asset}.glb"))).unwrap());
    }
    folder.ok("new LIB --hand art/hand.glb");
    folder.ok("add-prop LIB art/props/mug.glb");
    folder.ok("import LIB art/hand.glb mug/main");
    folder
}

#[test]
fn a_library_that_windows_tools_saved_again_gives_the_same_pack_and_keeps_its_form() {
    let folder = with_own_models();
    let expected = pack(&folder);
    let mut sorted = folder.library();
    sorted.sort_all_objects();
    let text = format!("\u{feff}{sorted:#}").replace('\n', "\r\n").replace('/', "\\\\");
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for bytes in [text.clone().into_bytes(), utf16(&text)] {
        folder.write(LIBRARY, bytes);
        assert!(pack(&folder) == expected);
    }
    folder.ok("add-prop LIB builtin:ball@1");
    let (before, _) = text.split_once("\r\n  ],\r\n  \"rigs\"").unwrap();
    assert!(folder.read(LIBRARY).starts_with(&utf16(before)));
    assert!(folder.read(BACKUP) == utf16(&text));
}

#[test]
fn a_newer_library_is_refused_untouched() {
    let folder = Folder::with_prop("mug");
    folder.edit_library(|library| library["version"] = 2.into());
    for line in ["add-prop LIB builtin:ball@1", "relink LIB .", "refit LIB", "LIB"] {
        folder.refuses(line, &[LIBRARY, "version 2", "update Gripwright"]);
    }
}

#[test]
fn commands_that_run_at_once_either_save_their_work_or_say_that_they_did_not() {
    let folder = Folder::with_starter();
    let names = ["a", "b", "c", "d", "e", "f"];
    let running = names.map(|name| {
        let mut command = folder.command(&format!("add-prop LIB builtin:ball@1 --name {name}"));
        command.stderr(Stdio::piped()).spawn().unwrap()
    });
    let ended = running.map(|child| child.wait_with_output().unwrap());
    let library = folder.library();
    for (name, output) in names.into_iter().zip(&ended) {
        let is_there =
            library["props"].as_array().unwrap().iter().any(|entry| entry["name"] == name);
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(i32::from(!is_there)), "{said}");
        assert!(is_there || said.contains("run the command again"), "{said}");
    }
    assert!(ended.iter().any(|output| output.status.success()));
}

#[test]
fn moved_models_are_relinked_and_the_pack_is_as_it_was() {
    let folder = with_own_models();
    let expected = pack(&folder);
    let grips = folder.library()["props"][0]["grips"].clone();
    fs::rename(folder.path("art"), folder.path("moved")).unwrap();
    folder.write("empty/readme", "");
    folder.refuses("relink LIB empty", &["still lacks", "hand.glb", "mug.glb"]);
    folder.refuses("relink LIB nowhere", &["nowhere"]);
    assert_eq!(folder.ok("relink LIB .").stdout.lines().count(), 2);
    assert_eq!(folder.library()["props"][0]["model"], "moved/props/mug.glb");

    fs::rename(folder.path("moved"), folder.path("again")).unwrap();
    fs::rename(folder.path("again/props/mug.glb"), folder.path("again/props/cup.glb")).unwrap();
    folder.refuses("relink LIB again/props/cup.glb", &["--missing"]);
    folder.ok("relink LIB again/props/cup.glb --missing mug.glb");
    assert_eq!(folder.library()["rigs"][0]["right"]["model"], Value::from("again/hand.glb"));
    assert!(folder.library()["props"][0]["grips"] == grips && pack(&folder) == expected);
}

#[cfg(target_os = "linux")]
mod disks {
    use std::process::Command;

    use super::*;
    use crate::support::Ran;

    /// Runs `setup` in a shell, which `shell` starts, and then a command that must fail to save.
    #[track_caller]
    fn assert_unsaved(shell: &[&str], setup: &str, cause: &str) {
        let folder = Folder::with_starter();
        let script = format!(
            "mkdir disk && {setup} || exit 9
            \"$0\" add-prop disk/{LIBRARY} builtin:ball@1 --name other
            echo $?; cmp {LIBRARY} disk/{LIBRARY} && ls -A disk; chmod 755 disk"
        );
        let mut command = Command::new(shell[0]);
        command.args(&shell[1..]).args(["-c", &script, env!("CARGO_BIN_EXE_gripwright")]);
        let ran = Ran::of(command.current_dir(folder.path("")));
        assert_eq!(ran.stdout, format!("1\n{LIBRARY}\n"), "{ran:?}");
        assert!(ran.stderr.contains(&format!("{LIBRARY}: cannot save it: {cause}")), "{ran:?}");
    }

    #[test]
    fn a_limit_on_file_size_or_a_read_only_file_is_named_and_the_old_file_is_whole() {
        assert_unsaved(&["sh"], "cp game* disk && ulimit -f 16", "it would be larger");
        assert_unsaved(&["sh"], "cp game* disk && chmod 444 disk/*", "the file is read-only");
    }

    #[test]
    #[ignore = "needs root, for a mount namespace"]
    fn a_full_disk_or_a_read_only_folder_is_named_and_the_old_file_is_whole() {
        let apart = ["unshare", "--mount", "sh"];
        let disk = "mount -t tmpfs -o size=1m none disk && cp game* disk";
        // The second has room for the library, but not for its backup as well.
        for copies in [1, 2] {
            let size = format!("$(( $(wc -c < {LIBRARY}) * {copies} + 16384 ))");
            let setup = format!("{disk} && mount -o remount,size={size} disk");
            assert_unsaved(&apart, &setup, "the disk is full");
        }
        let setup = format!("{disk} && mount -o remount,ro disk");
        assert_unsaved(&apart, &setup, "the disk is read-only");
        let powerless = ["setpriv", "--bounding-set=-all", "--inh-caps=-all", "sh"];
        assert_unsaved(&powerless, "cp game* disk && chmod 555 disk", "the folder is read-only");
    }
}

#[cfg(target_os = "linux")]
mod window {
    use super::*;
    use crate::support::{
        desktop::{Editor, curl_slider, keep},
        monado::eventually,
    };

    fn autosaves(folder: &Folder) -> usize {
        let slots = fs::read_dir(folder.path(".state/gripwright/autosave")).into_iter().flatten();
        slots.flatten().filter(|slot| slot.path().join("unsaved.grips.json").exists()).count()
    }

    #[test]
    #[ignore = "needs a display"]
    fn work_is_recovered_after_the_editor_is_killed() {
        let folder = Folder::with_starter();
        let before = folder.read(LIBRARY);
        let editor = Editor::start(&folder, "LIB");
        editor.look_for("the library", curl_slider);
        editor.press("ctrl+d");
        editor.await_title("game*");
        eventually("the autosave", || (autosaves(&folder) == 1).then_some(()));
        // This sends SIGKILL.
        drop(editor);
        assert!(folder.read(LIBRARY) == before);

        let editor = Editor::start(&folder, "");
        editor.await_title("Untitled");
        keep("recovery", &editor.picture());
        eventually("the recovery", || {
            editor.press("Return");
            editor.is_unsaved().then_some(())
        });
        editor.await_title("game*");
        editor.save_the_edit();
        editor.quit();
        assert_eq!(folder.library()["props"][0]["grips"].as_array().unwrap().len(), 3);
        assert!(folder.read(BACKUP) == before && autosaves(&folder) == 0);
    }
}
