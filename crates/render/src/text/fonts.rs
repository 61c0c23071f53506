//! The built-in fonts, and the system's for the letters that those lack.
//!
//! The system's are not listed until such a letter is met, and a file is mapped and not read, so only
//! the pages of the letters in use take memory.

use std::{
    collections::HashSet,
    sync::{LazyLock, Mutex, PoisonError, RwLock},
};

use ab_glyph::{Font, FontRef};
use epaint_default_fonts::{EMOJI_ICON, NOTO_EMOJI_REGULAR, UBUNTU_LIGHT};
use fontdb::{Database, FaceInfo, Source, Style};

/// Each language's interface fonts on Windows, macOS and Linux. They share most Han characters, but
/// draw some of them differently.
const FAMILIES: [(&str, &[&str]); 4] = [
    ("zh", &["Microsoft YaHei UI", "Microsoft YaHei", "Hiragino Sans GB", "Noto Sans CJK SC"]),
    ("zh-Hant", &["Microsoft JhengHei UI", "Microsoft JhengHei", "Heiti TC", "Noto Sans CJK TC"]),
    ("ja", &["Yu Gothic UI", "Meiryo UI", "Hiragino Sans", "Noto Sans CJK JP"]),
    ("ko", &["Malgun Gothic", "Apple SD Gothic Neo", "Noto Sans CJK KR"]),
];

static BUILT_IN: LazyLock<Vec<FontRef<'static>>> = LazyLock::new(|| {
    let files = [UBUNTU_LIGHT, NOTO_EMOJI_REGULAR, EMOJI_ICON];
    files.into_iter().filter_map(|file| FontRef::try_from_slice(file).ok()).collect()
});
static FOUND: RwLock<Vec<&'static SystemFont>> = RwLock::new(Vec::new());
static SEARCH: LazyLock<Mutex<Search>> = LazyLock::new(|| Mutex::new(Search::of_system()));

pub struct SystemFont {
    pub name: String,
    pub bytes: &'static [u8],
    /// Which font of a collection.
    pub index: u32,
    font: FontRef<'static>,
}

struct Search {
    database: Database,
    /// The likeliest first.
    order: Vec<fontdb::ID>,
    hopeless: HashSet<char>,
}

pub(crate) fn has(font: &FontRef<'_>, letter: char) -> bool {
    font.glyph_id(letter).0 != 0
}

/// Whether a letter needs none of the system's fonts.
pub fn is_built_in(letter: char) -> bool {
    letter.is_ascii() || letter.is_control() || BUILT_IN.iter().any(|font| has(font, letter))
}

fn found() -> Vec<&'static SystemFont> {
    FOUND.read().unwrap_or_else(PoisonError::into_inner).clone()
}

/// The built-in fonts and then those that have been found, from the `skipped`th on. It never waits
/// for a search.
pub(crate) fn known(skipped: usize) -> Vec<FontRef<'static>> {
    let found = found().into_iter().map(|face| &face.font);
    BUILT_IN.iter().chain(found).skip(skipped).cloned().collect()
}

/// Looks for fonts with the letters of `text` that no known font has, and gives all that have been
/// found so far. The first search reads the head of every font file, which can take seconds.
pub fn find_fonts(text: &str) -> Vec<&'static SystemFont> {
    for letter in text.chars().filter(|&letter| !is_built_in(letter)) {
        let mut search = SEARCH.lock().unwrap_or_else(PoisonError::into_inner);
        if !found().iter().any(|face| has(&face.font, letter))
            && let Some(font) = search.font_with(letter)
        {
            FOUND.write().unwrap_or_else(PoisonError::into_inner).push(Box::leak(Box::new(font)));
        }
    }
    found()
}

/// Which of [`FAMILIES`] a tag such as `ja-JP` reads.
fn language_of(locale: &str) -> &str {
    let mut parts = locale.split(['-', '_']);
    match parts.next().unwrap_or_default() {
        "zh" if parts.next().is_some_and(|part| ["Hant", "TW", "HK", "MO"].contains(&part)) => {
            "zh-Hant"
        }
        language => language,
    }
}

/// Lower is better: the user's own language, the other known families, and then any plain sans.
fn rank(face: &FaceInfo, language: &str) -> impl Ord + use<> {
    let is_named = |name: &&str| face.families.iter().any(|family| family.0 == *name);
    let listed = FAMILIES.iter().enumerate().find_map(|(index, (entry, names))| {
        Some((*entry != language, index, names.iter().position(is_named)?))
    });
    let is_sans =
        ["Sans", "Gothic", "Hei", "UI"].iter().any(|it| face.post_script_name.contains(it));
    (
        listed.unwrap_or((true, FAMILIES.len(), 0)),
        (face.style != Style::Normal, face.weight.0.abs_diff(400), !is_sans, face.monospaced),
        face.post_script_name.clone(),
    )
}

impl Search {
    fn of_system() -> Self {
        let mut database = Database::new();
        let locale = sys_locale::get_locale();
        database.load_system_fonts();
        // macOS has a font that draws a box for every letter.
        let mut faces: Vec<&FaceInfo> =
            database.faces().filter(|face| !face.post_script_name.contains("LastResort")).collect();
        faces.sort_by_cached_key(|face| rank(face, language_of(locale.as_deref().unwrap_or(""))));
        let order = faces.into_iter().map(|face| face.id).collect();
        Self { database, order, hopeless: HashSet::new() }
    }

    fn font_with(&mut self, letter: char) -> Option<SystemFont> {
        // Some fonts have only bitmaps, or outlines in a form that only their system reads.
        let draws = |bytes: &[u8], index| {
            FontRef::try_from_slice_and_index(bytes, index).is_ok_and(|font| {
                has(&font, letter)
                    && font
                        .outline(font.glyph_id(if letter.is_whitespace() { 'x' } else { letter }))
                        .is_some()
            })
        };
        if self.hopeless.contains(&letter) {
            return None;
        }
        let able =
            self.order.iter().filter(|&&id| self.database.with_face_data(id, draws) == Some(true));
        let font = able.filter_map(|&id| self.database.face(id)).find_map(open);
        self.hopeless.extend(font.is_none().then_some(letter));
        font
    }
}

#[expect(
    unsafe_code,
    reason = "a CJK font is tens of megabytes, of which a name needs a few pages"
)]
fn open(face: &FaceInfo) -> Option<SystemFont> {
    let Source::File(path) = &face.source else { return None };
    let file = std::fs::File::open(path).ok()?;
    // SAFETY: the mapping is only read, and systems replace an installed font instead of writing
    // into it.
    let mapping = unsafe { memmap2::Mmap::map(&file) }.ok()?;
    let bytes: &'static [u8] = Box::leak(Box::new(mapping));
    let font = FontRef::try_from_slice_and_index(bytes, face.index).ok()?;
    Some(SystemFont { name: face.post_script_name.clone(), bytes, index: face.index, font })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn han_characters_take_the_forms_of_the_users_language() {
        let names = ["Arial", "Yu Gothic UI", "Malgun Gothic", "Microsoft YaHei", "Heiti TC"];
        let faces = names.map(|name| FaceInfo {
            id: fontdb::ID::dummy(),
            source: Source::File(name.into()),
            index: 0,
            families: vec![(name.into(), fontdb::Language::English_UnitedStates)],
            post_script_name: name.into(),
            style: Style::Normal,
            weight: fontdb::Weight::NORMAL,
            stretch: fontdb::Stretch::Normal,
            monospaced: false,
        });
        for (locale, best) in
            [("ja-JP", 1), ("ko", 2), ("en-US", 3), ("zh-Hans-HK", 3), ("zh-TW", 4)]
        {
            let first = faces.iter().min_by_key(|face| rank(face, language_of(locale)));
            assert_eq!(first.map(|face| face.post_script_name.as_str()), Some(names[best]));
        }
    }
}
