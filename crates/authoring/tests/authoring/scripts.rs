//! A behaviour's Lua file.

use std::{fs, sync::Arc};

use gripwright_authoring::AssetCache;
use gripwright_library::ModelRef;
use tempfile::tempdir;

#[test]
fn a_script_reads_the_same_however_it_was_saved_and_again_when_it_changes() {
    let folder = tempdir().unwrap();
    let models = AssetCache::new(&[]);
    let path = folder.path().join("a.lua");
    let text = "-- é\nx = 1\n";
    let script = ModelRef::File(path.clone());
    let windows = text.replace('\n', "\r\n");
    assert!(models.script(&script).unwrap_err().to_string().ends_with("there is no such file"));
    let utf16 = format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into(), windows.into(), format!("\u{feff}{text}").into_bytes(), utf16] {
        fs::write::<_, Vec<u8>>(&path, bytes).unwrap();
        assert_eq!(models.forget_changed(), std::slice::from_ref(&script));
        assert_eq!(&*models.script(&script).unwrap(), text);
    }
    assert!(models.forget_changed().is_empty());
    assert!(Arc::ptr_eq(&models.script(&script).unwrap(), &models.script(&script).unwrap()));
}

#[test]
fn only_a_small_regular_lua_file_is_read_as_a_script() {
    let folder = tempdir().unwrap();
    let models = AssetCache::new(&[]);
    let path = |name: &str| folder.path().join(name);
    let refusal = |name| models.script(&ModelRef::File(path(name))).unwrap_err().to_string();
    fs::write(path("notes.txt"), "private").unwrap();
    fs::create_dir(path("folder.lua")).unwrap();
    fs::write(path("long.lua"), " ".repeat((1 << 20) + 1)).unwrap();
    assert!(refusal("notes.txt").ends_with("must end in .lua"));
    assert!(refusal("folder.lua").ends_with("that is a folder"));
    assert!(refusal("long.lua").ends_with("over the limit of 1 MiB"));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(path("notes.txt"), path("link.lua")).unwrap();
        assert!(refusal("link.lua").ends_with("not a script"));
    }
}
