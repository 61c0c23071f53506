//! Finds the models and scripts that are no longer where a library says.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
};

use crate::{Library, ModelRef, format::paths::without_dots};

/// A search ends after this many files and folders, nearest first, so that a whole disk can be chosen.
const MAX_SEARCHED: usize = 200_000;

/// Where a file was, and where it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
}

impl Library {
    /// The path of every model and script that is not built in, as often as it is referred to.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.models().chain(self.scripts()).filter_map(ModelRef::file)
    }

    /// Each is listed once.
    pub fn missing_files(&self) -> Vec<PathBuf> {
        let mut seen = HashSet::new();
        self.files().filter(|&file| seen.insert(file) && !file.is_file()).map(Into::into).collect()
    }

    /// The missing files that are in `folder` or below it.
    pub fn found_in(&self, folder: &Path) -> Vec<Move> {
        self.search(&whole(folder), self.missing_files(), Vec::new())
    }

    /// One file's move, and then the other missing files that went with it: those that lie as they did
    /// from it, and those that are in its new folder or below.
    pub fn found_with(&self, from: &Path, to: &Path) -> Vec<Move> {
        let to = whole(to);
        let [old, new] = [from, &to].map(|file| file.parent().unwrap_or(file).to_owned());
        let mut moves = vec![Move { from: from.into(), to }];
        let mut rest = Vec::new();
        for file in self.missing_files().into_iter().filter(|file| file != from) {
            let way = pathdiff::diff_paths(&file, &old);
            match way.map(|way| without_dots(&new.join(way))) {
                Some(to) if to.is_file() && to != moves[0].to => {
                    moves.push(Move { from: file, to })
                }
                _ => rest.push(file),
            }
        }
        self.search(&new, rest, moves)
    }

    /// Goes by name, in any case, and then by the names of the folders above. It never guesses: a file
    /// is taken only if it and the missing one are each the other's one best match, and it is not in use.
    fn search(&self, folder: &Path, missing: Vec<PathBuf>, mut moves: Vec<Move>) -> Vec<Move> {
        if missing.is_empty() {
            return moves;
        }
        let mut namesakes = HashMap::<String, [Vec<PathBuf>; 2]>::new();
        for file in missing {
            namesakes.entry(name_of(&file)).or_default()[0].push(file);
        }
        let moved = moves.iter().map(|moved| moved.to.as_path());
        let used: HashSet<_> =
            self.files().chain(moved).filter_map(|file| dunce::canonicalize(file).ok()).collect();
        for file in files_below(folder) {
            if let Some([_, found]) = namesakes.get_mut(&name_of(&file))
                && dunce::canonicalize(&file).is_ok_and(|real| !used.contains(&real))
            {
                found.push(file);
            }
        }
        let known = moves.len();
        for [lost, found] in namesakes.values() {
            for from in lost {
                let to = best(from, found).filter(|to| best(to, lost) == Some(from));
                moves.extend(to.map(|to| Move { from: from.clone(), to: to.clone() }));
            }
        }
        moves[known..].sort_by(|a, b| a.from.cmp(&b.from));
        moves
    }

    pub(crate) fn relink(&mut self, moves: &[Move]) {
        let moves: HashMap<_, _> = moves.iter().map(|moved| (&moved.from, &moved.to)).collect();
        for model in self.files_mut() {
            if let ModelRef::File(file) = model
                && let Some(to) = moves.get(file)
            {
                file.clone_from(to);
            }
        }
    }
}

fn whole(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

fn lower(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase()
}

fn name_of(file: &Path) -> String {
    lower(file.file_name().unwrap_or_default())
}

/// The one whose path ends most like `file`'s, unless two do equally.
fn best<'a>(file: &Path, among: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let likeness = |other: &Path| {
        file.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| lower(a) == lower(b)).count()
    };
    let max = among.iter().map(|other| likeness(other)).max()?;
    let mut likest = among.iter().filter(|other| likeness(other) == max);
    likest.next().filter(|_| likest.next().is_none())
}

/// Hidden folders hold engines' caches and version control, and a linked one may lead in a circle.
fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut folders = VecDeque::from([folder.to_owned()]);
    let mut files = Vec::new();
    let mut allowance = 0..MAX_SEARCHED;
    while let Some(folder) = folders.pop_front().filter(|_| !allowance.is_empty()) {
        for (entry, _) in fs::read_dir(folder).into_iter().flatten().flatten().zip(&mut allowance) {
            let path = entry.path();
            let kind = entry.file_type();
            match kind {
                Ok(kind) if kind.is_dir() && !name_of(&path).starts_with('.') => {
                    folders.push_back(path);
                }
                Ok(kind) if kind.is_file() || path.is_file() => files.push(path),
                _ => {}
            }
        }
    }
    files
}
