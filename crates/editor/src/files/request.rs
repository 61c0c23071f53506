//! Which files the author is asked for, and what for.

use std::{fmt::Debug, path::PathBuf};

use gripwright_runtime::{Id, Side};

/// What the author is doing that would drop the open library.
#[derive(Clone, Debug)]
pub enum Leaving {
    New,
    Starter,
    Open(PathBuf),
    Quit,
}

#[derive(Clone, Debug)]
pub enum FilePurpose {
    Open,
    /// What to go on with once the library is saved.
    SaveAs(Option<Leaving>),
    AddProps,
    AddFolder,
    AddHands,
    AddCharacter,
    AddClips(Id),
    NewScript(Id),
    ChooseScript(Id),
    ImportPose,
    Export(FileChoice),
    OpenTake,
    Record,
    RelinkProp(Id),
    RelinkHand(Id, Side),
    RelinkCharacter(Id),
    /// Where this missing file went.
    Locate(PathBuf),
    /// Where to look for every missing file.
    SearchFolder,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FileChoice {
    One,
    Several,
    Folder,
    Save { stem: String, extension: &'static str },
}

#[derive(Clone, Debug)]
pub struct FileRequest {
    pub purpose: FilePurpose,
    pub title: &'static str,
    pub pick: FileChoice,
    pub extensions: &'static [&'static str],
    pub folder: PathBuf,
}

impl FileRequest {
    pub fn file_name(&self) -> String {
        if let FileChoice::Save { stem, extension } = &self.pick {
            format!("{stem}.{extension}")
        } else {
            String::new()
        }
    }

    /// A name to save under gets its whole extension: `a`, `a.json` and `a.grips` become
    /// `a.grips.json`.
    pub fn completed(&self, path: PathBuf) -> PathBuf {
        let FileChoice::Save { extension, .. } = self.pick else { return path };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.to_lowercase().ends_with(&format!(".{extension}")) {
            return path;
        }
        let stem = extension.split('.').find_map(|part| name.strip_suffix(part)?.strip_suffix('.'));
        path.with_file_name(format!("{}.{extension}", stem.unwrap_or(&name)))
    }
}
