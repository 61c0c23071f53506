//! What a bone's name says about it.

use alloc::{string::String, vec::Vec};

use crate::{Finger, Side, sort::Sort};

/// What a bone is for. Where a name says several things, the last of these wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    #[default]
    Unknown,
    Arm,
    /// A part of the body or its clothes that is no hand.
    Elsewhere,
    Hand,
    Wrist,
    /// A part of some finger.
    Digit,
    Palm,
    Metacarpal,
    Tip,
    /// A toe or a controller's button, which may well be named after a finger.
    Lookalike,
    /// A target, marker or corrective: never a joint.
    Helper,
}

/// Animation rigs hold the same hand several times. The first of these is the best to drive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layer {
    Deform,
    #[default]
    Plain,
    Original,
    Control,
    Mechanism,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Label {
    pub finger: Option<Finger>,
    pub side: Option<Side>,
    pub role: Role,
    pub layer: Layer,
    /// The place along a finger that a word gives: 1 for proximal to 3 for distal.
    segment: Option<u8>,
    pub numbers: Vec<u32>,
    pub marker: bool,
    /// How many words of the name mean nothing here.
    pub strange_words: usize,
}

#[derive(Clone, Copy)]
enum Word {
    Finger(Finger),
    Side(Side),
    Role(Role),
    Layer(Layer),
    Segment(u8),
    /// A helper, unless it marks a fingertip.
    Marker,
    Filler,
}

const VOCABULARY: &[(Word, &str)] = &[
    (Word::Finger(Finger::Thumb), "thumb thb pollex 親指 拇指 大拇指"),
    (Word::Finger(Finger::Index), "index idx point pointer forefinger 人指 人差指 人差し指 食指"),
    (Word::Finger(Finger::Middle), "middle mid 中指"),
    (Word::Finger(Finger::Ring), "ring 薬指 无名指 無名指"),
    (Word::Finger(Finger::Little), "little pinky pinkie pinkey small 小指"),
    (Word::Side(Side::Left), "left l lf lft 左"),
    (Word::Side(Side::Right), "right r rt rgt 右"),
    (Word::Role(Role::Arm), "arm forearm lowerarm upperarm elbow ひじ 肘 腕"),
    (
        Word::Role(Role::Elsewhere),
        "head face jaw ear hair skirt cape cloth wing tail 頭 髪 スカート",
    ),
    (Word::Role(Role::Hand), "hand 手"),
    (Word::Role(Role::Wrist), "wrist 手首 手腕"),
    (Word::Role(Role::Digit), "finger fingers digit phalanx phalange 指"),
    (Word::Role(Role::Palm), "palm"),
    (Word::Role(Role::Metacarpal), "metacarpal metacarpus meta carpal"),
    (Word::Role(Role::Tip), "tip end nub null leaf 先"),
    (Word::Role(Role::Lookalike), "toe toes foot ankle trigger button stick 足 足首 つま先"),
    (Word::Role(Role::Helper), "aux ik target pole twist helper socket attach ignore collider 捩"),
    (
        Word::Role(Role::Helper),
        "pad nail bulge half slide corrective master assimp mesh geo ダミー",
    ),
    (Word::Layer(Layer::Deform), "def deform"),
    (Word::Layer(Layer::Original), "org"),
    (Word::Layer(Layer::Control), "ctrl ctl control fk tweak"),
    (Word::Layer(Layer::Mechanism), "mch drv driver"),
    (Word::Segment(1), "proximal prox"),
    (Word::Segment(2), "intermediate inter medial"),
    (Word::Segment(3), "distal dist"),
    (Word::Marker, "marker"),
    (Word::Filler, "bone joint jnt bip"),
];

/// Reads names. It holds the vocabulary with the longest spellings first.
pub(super) struct Reader(Vec<(&'static str, Word)>);

impl Reader {
    pub fn new() -> Self {
        let spellings =
            |&(word, all): &(Word, &'static str)| all.split(' ').map(move |s| (s, word));
        let mut words: Vec<_> = VOCABULARY.iter().flat_map(spellings).collect();
        words.order_by_key(|(spelling, _)| core::cmp::Reverse(spelling.len()));
        Self(words)
    }

    /// Each name's label. A finger's word that stands before or after three others, as in
    /// `SmallHand_Index1`, is part of the model's name.
    pub fn labels(&self, names: &[String]) -> Vec<Label> {
        let mut all: Vec<_> = names.iter().map(|name| self.words(name)).collect();
        let mut follows = [[false; 5]; 5];
        for (_, words) in &all {
            let mut fingers = words.iter().filter_map(Word::finger);
            if let Some((first, second)) = fingers.next().zip(fingers.next()) {
                follows[first as usize][second as usize] = true;
            }
        }
        let is_prefix =
            |finger: Finger| follows[finger as usize].iter().filter(|&&it| it).count() >= 3;
        // After another finger's word, "middle" is a phalanx.
        let is_suffix = |finger: Finger| {
            finger != Finger::Middle
                && follows.iter().filter(|after| after[finger as usize]).count() >= 3
        };
        for (_, words) in &mut all {
            let last = words.iter().rposition(|word| word.finger().is_some());
            if let Some(last) = last.filter(|&last| words[last].finger().is_some_and(is_suffix)) {
                words.remove(last);
                continue;
            }
            let first = words.iter().position(|word| word.finger().is_some());
            if let Some(first) = first.filter(|&first| words[first].finger().is_some_and(is_prefix))
            {
                words.remove(first);
            }
        }
        all.into_iter().map(|(label, words)| label.with(&words)).collect()
    }

    /// A label with only a name's numbers and its count of unknown words, and the words that are known.
    fn words(&self, name: &str) -> (Label, Vec<Word>) {
        let mut label = Label::default();
        let mut words = Vec::new();
        // What comes before a colon or a bar is a namespace or a path.
        for token in tokens(name.rsplit([':', '|']).next().unwrap_or(name)) {
            let known = words.len();
            if let Ok(number) = token.parse() {
                label.numbers.push(number);
            } else if !self.split(&token, &mut words) {
                words.truncate(known);
                label.strange_words += 1;
            }
        }
        (label, words)
    }

    /// Reads a token such as "lefthandindex" as known words. It must be nothing else, or "spring"
    /// and "earring" would be fingers.
    fn split(&self, mut token: &str, words: &mut Vec<Word>) -> bool {
        while !token.is_empty() {
            let Some((spelling, word)) = self.0.iter().find(|(s, _)| token.starts_with(s)) else {
                return false;
            };
            words.push(*word);
            token = &token[spelling.len()..];
        }
        true
    }
}

impl Word {
    fn finger(&self) -> Option<Finger> {
        if let Self::Finger(finger) = self { Some(*finger) } else { None }
    }
}

impl Label {
    fn with(mut self, words: &[Word]) -> Self {
        for &word in words {
            self.note(word);
        }
        if self.marker && self.role != Role::Tip {
            self.role = Role::Helper;
        }
        // "Tail_Mid" and "hair_ring" are no fingers, while "index_tail" is part of one.
        let everyday_word = matches!(self.finger, Some(Finger::Middle | Finger::Ring));
        match self.role {
            Role::Lookalike | Role::Helper => self.finger = None,
            Role::Arm | Role::Elsewhere if everyday_word => self.finger = None,
            _ if self.finger.is_some() => self.role = self.role.max(Role::Digit),
            _ => {}
        }
        self
    }

    /// For a bone that several fingers hang from, whatever it is called.
    pub fn disown_finger(&mut self) {
        if self.finger.take().is_some() && self.role == Role::Digit {
            self.role = Role::Hand;
        }
    }

    fn note(&mut self, word: Word) {
        match (word, self.finger) {
            // "Middle" beside another finger's name is that finger's middle phalanx.
            (Word::Finger(Finger::Middle), Some(_)) => self.segment = Some(2),
            (Word::Finger(finger), None | Some(Finger::Middle)) => self.finger = Some(finger),
            (Word::Side(side), _) => self.side = self.side.or(Some(side)),
            (Word::Role(role), _) => self.role = self.role.max(role),
            (Word::Layer(layer), _) => self.layer = layer,
            (Word::Segment(segment), _) => self.segment = Some(segment),
            (Word::Marker, _) => self.marker = true,
            (Word::Finger(_) | Word::Filler, _) => {}
        }
    }

    pub fn is_wrist(&self) -> bool {
        matches!(self.role, Role::Wrist | Role::Hand)
    }

    pub fn is_metacarpal(&self) -> bool {
        matches!(self.role, Role::Metacarpal | Role::Palm)
    }

    pub fn is_no_hand(&self) -> bool {
        matches!(self.role, Role::Elsewhere | Role::Lookalike)
    }

    pub fn fits_side(&self, side: Option<Side>) -> bool {
        self.side.zip(side).is_none_or(|(ours, theirs)| ours == theirs)
    }

    /// Sorts one finger's bones from the wrist outwards.
    pub fn place(&self) -> (u8, &[u32]) {
        let segment = match self.role {
            Role::Metacarpal | Role::Palm => 0,
            Role::Tip => 4,
            _ => self.segment.unwrap_or(2),
        };
        (segment, &self.numbers)
    }
}

/// A name's words and numbers in lower case. They end at punctuation, and where case or script
/// changes.
fn tokens(name: &str) -> Vec<String> {
    // Japanese names use the full-width forms of digits and Latin letters.
    let narrow = |c: char| match c {
        '！'..='～' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        _ => c,
    };
    let letters: Vec<char> = name.chars().map(narrow).collect();
    let mut tokens: Vec<String> = Vec::new();
    for (at, &letter) in letters.iter().enumerate().filter(|(_, c)| c.is_alphanumeric()) {
        let before = if at == 0 { ' ' } else { letters[at - 1] };
        let lower_follows = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        let starts = !before.is_alphanumeric()
            || before.is_ascii_digit() != letter.is_ascii_digit()
            || before.is_ascii() != letter.is_ascii()
            || (letter.is_uppercase() && (before.is_lowercase() || lower_follows));
        match tokens.last_mut().filter(|_| !starts) {
            Some(token) => token.extend(letter.to_lowercase()),
            None => tokens.push(letter.to_lowercase().collect()),
        }
    }
    tokens
}
