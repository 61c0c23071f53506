use std::collections::BTreeMap;

use super::*;

struct Place(tempfile::TempDir);

impl Place {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("out").join(name)
    }

    /// Each file is a key, a path and its text.
    fn export(&self, files: &[[&str; 3]]) -> Result<Changes, ExportError> {
        let files: Vec<_> =
            files.iter().map(|[key, to, text]| File::new(*key, *to, *text)).collect();
        Folder::open(&self.path(""), Format::Unity, "")?.write(&files, &Default::default())
    }

    fn put(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn everything(&self) -> BTreeMap<String, String> {
        let mut found = BTreeMap::new();
        let mut folders = vec![self.path("")];
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                let name = path.strip_prefix(self.path("")).unwrap().to_string_lossy();
                found
                    .insert(name.replace('\\', "/"), fs::read_to_string(&path).unwrap_or_default());
                folders.extend(path.is_dir().then_some(path));
            }
        }
        found
    }

    #[track_caller]
    fn holds(&self, files: &[&str]) {
        let shown = self.everything().into_iter().filter(|file| !file.0.ends_with("unity.json"));
        assert_eq!(shown.map(|(name, text)| format!("{name}={text}")).collect::<Vec<_>>(), files);
    }
}

#[test]
fn only_our_own_untouched_stale_files_are_removed() {
    let place = Place::new();
    place.export(&[["1", "a", "A"], ["2", "b", "B"], ["3", "c", "C"]]).unwrap();
    place.put("b.meta", "id");
    place.put("c", "edited");
    place.put("notes", "mine");
    let changes = place.export(&[["1", "a", "A"]]).unwrap();
    place.holds(&["a=A", "b.meta=id", "c=edited", "notes=mine"]);
    assert_eq!((changes.unchanged, changes.removed, changes.kept), (1, 1, vec!["c".to_owned()]));
}

#[test]
fn sidecars_follow_files_that_swap_names() {
    let place = Place::new();
    place.export(&[["1", "a", "A"], ["2", "b", "B"], ["3", "c", "C"]]).unwrap();
    for (name, text) in [("a.meta", "1"), ("b.meta", "2"), ("c.import", "3"), ("C.import", "old")] {
        if !place.path(name).exists() {
            place.put(name, text);
        }
    }
    let changes = place.export(&[["1", "b", "A"], ["2", "a", "B"], ["3", "C", "C"]]).unwrap();
    let mut found = place.everything();
    found.retain(|name, _| !name.starts_with('.') && !name.ends_with('~'));
    let found: Vec<_> = found.iter().map(|(name, text)| format!("{name}={text}")).collect();
    assert_eq!(found, ["C=C", "C.import=3", "a=B", "a.meta=2", "b=A", "b.meta=1"]);
    assert_eq!(changes.renamed, 3);
}

#[test]
fn a_file_of_the_users_stops_the_export_and_the_previous_one_stays_whole() {
    let place = Place::new();
    place.export(&[["1", "a", "A"], ["2", "b", "B"]]).unwrap();
    place.put("a.meta", "1");
    place.put("z", "mine");
    let before = place.everything();
    let error = place.export(&[["1", "new/a", "new"], ["3", "z", "Z"]]).unwrap_err();
    assert!(matches!(&error, ExportError::Foreign(path) if *path == place.path("z")), "{error}");
    assert_eq!(place.everything(), before);
}

#[test]
fn an_export_that_was_killed_is_undone_by_the_next() {
    let place = Place::new();
    place.export(&[["1", "a", "A"]]).unwrap();
    fs::create_dir(place.path(".gripwright-work")).unwrap();
    place.put(".gripwright-work/2", "1");
    let journal = "[\"a.meta\",\".gripwright-work/2\"]\n[\"a\",\".gripwright-work/3\"]\n[\"cut sh";
    place.put(".gripwright-work/journal", journal);
    place.export(&[["1", "b", "A"]]).unwrap();
    place.holds(&["b=A", "b.meta=1"]);
}

#[test]
fn two_exports_do_not_write_to_one_folder_at_once() {
    let place = Place::new();
    let first = Transaction::begin(&place.path("")).unwrap();
    assert!(place.export(&[["1", "a", "A"]]).unwrap_err().to_string().contains("another export"));
    drop(first);
    assert!(!place.path("").exists());
}

#[test]
fn a_manifest_cannot_name_a_file_outside_the_folder() {
    let place = Place::new();
    place.export(&[["1", "a", "A"]]).unwrap();
    place.put("../a", "A");
    let manifest = fs::read_to_string(place.path(".gripwright-unity.json")).unwrap();
    place.put(".gripwright-unity.json", &manifest.replace("\"a\"", "\"../a\""));
    assert!(matches!(place.export(&[]), Err(ExportError::Manifest { .. })));
    assert!(place.path("../a").exists());
}

#[test]
fn a_first_sidecar_is_written_once_and_ids_outlast_the_origin() {
    let place = Place::new();
    let export = |origin: &str, path: &str| {
        let folder = Folder::open(&place.path(""), Format::Unity, origin).unwrap();
        let file = File { sidecar: Some((".meta", origin.into())), ..File::new("1", path, "A") };
        let before = folder.sidecar("1", ".meta");
        folder.write(&[file], &Default::default()).unwrap();
        (folder.id("1"), before)
    };
    let (id, _) = export("first", "a");
    assert_eq!(export("second", "b"), (id, Some("first".into())));
    place.holds(&["b=A", "b.meta=first"]);
}

#[test]
fn each_edited_version_of_a_replaced_or_renamed_file_is_kept_and_named() {
    let place = Place::new();
    place.export(&[["1", "a", "A"], ["2", "b", "B"], ["3", "c", "C\n"]]).unwrap();
    for (name, text) in [("a", "second"), ("a~", "first"), ("b", "mine"), ("c", "C\r\n")] {
        place.put(name, text);
    }
    let changes = place.export(&[["1", "a", "A"], ["2", "d", "B"], ["3", "c", "new"]]).unwrap();
    place.holds(&["a=A", "a~=first", "a~~=second", "b~=mine", "c=new", "d=B"]);
    let notes: Vec<_> = changes.notes().collect();
    assert!(notes.len() == 2 && notes[0].ends_with("a~~") && notes[1].starts_with("b was"));
}
