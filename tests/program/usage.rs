//! Exit codes, streams and error messages.

use gripwright_runtime::Side;

use crate::support::{Folder, LIBRARY, Ran};

#[test]
fn help_names_every_command_on_stdout() {
    let ran = Folder::empty().ok("--help");
    for command in
        "inspect new add-prop add-character import mirror fit refit relink check bake render export xr doctor".split(' ')
    {
        assert!(ran.stdout.contains(&format!("\n  {command} ")), "{command}: {ran:?}");
    }
    assert_eq!(ran.stderr, "");
}

#[test]
fn completions_know_the_commands_in_every_shell() {
    let folder = Folder::empty();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = folder.ok(&format!("completions {shell}")).stdout;
        assert!(["gripwright", "add-prop", "with-props"].iter().all(|it| script.contains(it)));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_a_command_and_a_format() {
    let script = Folder::empty().ok("completions bash").stdout;
    for (words, expected) in [("exp", "export"), ("export --format un", "unity")] {
        let asking = format!(
            r#"{script}
            COMP_WORDS=(gripwright {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _gripwright gripwright "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[*]}}""#
        );
        let ran = Ran::of(std::process::Command::new("bash").args(["-c", &asking]));
        assert_eq!(ran.stdout.trim(), expected, "{ran:?}");
    }
}

#[test]
#[ignore = "needs OpenGL and a CJK font"]
fn a_sheet_letters_cjk_names() {
    let folder = Folder::with_prop("ball");
    folder.ok("import LIB builtin:hand-right@1 ball/main");
    let mut sheets = std::collections::HashSet::new();
    // Without a font each would be the same box.
    for name in ["剑", "け", "검", "\u{10fffd}"] {
        folder.edit_library(|library| library["props"][0]["name"] = name.into());
        folder.ok("render LIB --side right -o out.png");
        assert!(sheets.insert(folder.read("out.png")), "{name}");
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let folder = Folder::with_starter();
    for line in [
        "bkae",
        "inspect",
        "bake LIB fist -o x.glb",
        "bake LIB fist --side up -o x.glb",
        "bake LIB a/b/c --side left -o x.glb",
        "mirror LIB mug/main --from left --plane w",
        "add-prop LIB builtin:mug@1 --size 0",
        "add-prop LIB builtin:mug@1 --size=-1",
        "add-prop LIB builtin:mug@1 --size nan",
        "fit LIB fist",
        "fit LIB mug/",
        "fit LIB mug/main --at 1,2",
        "fit LIB mug/main --at 0,inf,0",
        "export LIB --format zip -o x",
        "xr --seconds soon",
        "completions cmd",
    ] {
        let ran = folder.run(line);
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(2), ""), "{line}: {ran:?}");
        assert!(ran.stderr.starts_with("error: "), "{line}: {ran:?}");
    }
}

#[test]
fn a_mistyped_command_and_a_library_with_no_extension_are_pointed_out() {
    let folder = Folder::empty();
    for line in ["chek", "chek a.grips.json", "exprot a.grips.json --format pack -o a.gripack"] {
        let ran = folder.run(line);
        assert!(ran.code == Some(2) && ran.stderr.contains("no such command"), "{line}: {ran:?}");
    }
    assert!(folder.ok("new game").stderr.contains(".grips.json"));
}

#[test]
fn an_error_names_the_file_and_the_cause_and_changes_nothing() {
    let folder = Folder::with_starter();
    folder.write("torn.glb", &crate::support::shapes::resized("mug", 1.0)[..500]);
    let cases: [(&str, &[&str]); 14] = [
        ("new LIB", &[LIBRARY, "exists"]),
        ("new other.grips.json --hand builtin:mug@1", &["mug@1", "no rigged hand"]),
        ("inspect absent.glb", &["absent.glb"]),
        ("inspect builtin:mug@9", &["mug@9", "no such built-in"]),
        ("add-prop LIB torn.glb", &["torn.glb"]),
        ("add-prop LIB builtin:mug@1", &[LIBRARY, "\"mug\" already"]),
        ("add-prop LIB builtin:mug@1 --name ' '", &["name cannot be empty"]),
        ("add-prop LIB builtin:mug@1 --name cup --leave-out lid", &["mug@1", "\"lid\""]),
        ("import LIB builtin:ball@1 wave", &["ball@1", "no rigged hand"]),
        ("import LIB builtin:hand-left@1 cup/main", &[LIBRARY, "\"cup\"", "\"pistol\""]),
        ("import LIB builtin:hand-left@1 mug/main --side right", &["no right hand"]),
        ("import LIB builtin:hand-left@1 wave --animation Wave", &["hand-left@1", "\"Wave\""]),
        ("mirror LIB mug/other --from left", &[LIBRARY, "mug/other"]),
        ("bake LIB wave --side left -o out.glb", &[LIBRARY, "\"wave\""]),
    ];
    for (line, words) in cases {
        folder.refuses(line, words);
    }
    assert!(!folder.path("other.grips.json").exists() && !folder.path("out.glb").exists());
}

#[test]
fn every_command_refuses_a_missing_damaged_or_newer_library() {
    let folder = Folder::with_starter();
    let starter = String::from_utf8(folder.read(LIBRARY)).unwrap();
    std::fs::remove_file(folder.path(LIBRARY)).unwrap();
    let newer = starter.replacen("\"version\": 1", "\"version\": 99", 1);
    for (text, cause) in [(None, ""), (Some(&starter[..900]), "line"), (Some(&newer), "version 99")]
    {
        if let Some(text) = text {
            folder.write(LIBRARY, text);
        }
        for line in [
            "LIB",
            "add-prop LIB builtin:mug@1 --name cup",
            "import LIB builtin:hand-left@1 flat",
            "mirror LIB fist --from left",
            "fit LIB mug/main",
            "refit LIB",
            "check LIB --json",
            "bake LIB fist --side left -o out.glb",
            "render LIB -o out.png",
            "export LIB --format pack -o out.gripack",
            "xr LIB --seconds 1",
        ] {
            folder.refuses(line, &[LIBRARY, cause]);
        }
    }
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = Folder::with_starter();
    let hand = crate::support::shapes::resized("hand-left", 1.0);
    folder.write("hand.glb", &hand);
    folder.write("folder/file", "");
    folder.refuses("export LIB --format json -o LIB", &[LIBRARY, "not overwritten"]);
    folder.refuses("bake LIB fist --side left --hand hand.glb -o ./hand.glb", &["hand.glb"]);
    folder.refuses("export LIB --format pack -o folder", &["folder", "cannot write"]);
    assert!(folder.read("hand.glb") == hand);
}

#[test]
fn names_may_hold_slashes_spaces_and_any_script() {
    let folder = Folder::empty();
    folder.ok("new LIB");
    folder.ok("add-prop LIB builtin:ball@1 --name '1/2 \"球\" é'");
    let item = r#"1\/2 "球" é/a\/b \\ 🖐"#;
    folder.ok(&format!("fit LIB '{item}'"));
    folder.ok(r"import LIB builtin:hand-right@1 up\/down");
    assert_eq!(folder.ok("check LIB --json").json()["grips"][0]["grip"], item);
    assert!(folder.bake(&format!("'{item}'"), Side::Left).touch(Side::Left).holds_with(3));

    folder.ok("export LIB --format pack -o 'a b/é.gripack'");
    let pack = gripwright_runtime::Pack::from_bytes(&folder.read("a b/é.gripack")).unwrap();
    assert!(pack.grip("1/2 \"球\" é", r"a/b \ 🖐").is_some() && pack.pose("up/down").is_some());
}

#[test]
fn without_a_runtime_xr_and_doctor_say_so_and_exit_with_1() {
    let folder = Folder::empty();
    let run = |line| Ran::of(folder.command(line).env("XR_RUNTIME_JSON", folder.path("none.json")));
    let xr = run("xr --json --seconds 1");
    assert_eq!((xr.code, xr.stdout.as_str()), (Some(1), ""), "{xr:?}");
    assert!(xr.stderr.lines().any(|l| l.starts_with("error: ") && l.contains("OpenXR")), "{xr:?}");

    let doctor = run("doctor");
    assert_eq!(doctor.code, Some(1), "{doctor:?}");
    assert!(doctor.stdout.contains("OpenGL") && doctor.stdout.contains("FAIL"), "{doctor:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_the_editor_says_so() {
    Folder::empty().refuses("", &["display"]);
}
