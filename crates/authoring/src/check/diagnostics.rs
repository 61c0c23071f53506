//! What keeps a library's behaviours and characters from playing as their author meant.

use std::fmt;

use gripwright_behavior::internal::{Known, Problem, problems};
use gripwright_library::{Behavior, Character, Item, Library, PlaysOn};
use gripwright_runtime::Id;

use crate::{AssetCache, look_diagnostics, script_of};

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    /// The id, kind and name of what has it. The pointing finger has neither id nor name.
    pub owner: Id,
    pub kind: DiagnosticTarget,
    pub name: String,
    /// The text names these two as well.
    pub node: Option<String>,
    pub line: Option<u32>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagnosticTarget {
    Behavior,
    Character,
    Pointing,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, text, .. } = self;
        match self.kind {
            DiagnosticTarget::Behavior => write!(f, "behaviour {name:?}: {text}"),
            DiagnosticTarget::Character => write!(f, "character {name:?}: {text}"),
            DiagnosticTarget::Pointing => write!(f, "the pointing finger: {text}"),
        }
    }
}

/// It runs the top level of each script, in its sandbox.
pub fn diagnostics(library: &Library, models: &AssetCache) -> Vec<Diagnostic> {
    let of_behaviors = library.behaviors.iter().flat_map(|behavior| {
        let found = of_behavior(behavior, library, models).into_iter();
        found.map(|problem| {
            diagnostic(behavior.id, &behavior.name, DiagnosticTarget::Behavior, problem)
        })
    });
    let of_characters = library.characters.iter().flat_map(|character| {
        let found = of_character(character, library, models).into_iter();
        found.map(|text| {
            diagnostic(character.id, &character.name, DiagnosticTarget::Character, plain(text))
        })
    });
    let of_finger = library.pointing.iter().flat_map(|look| look_diagnostics(library, look, None));
    let of_finger =
        of_finger.map(|text| diagnostic(Id(0), "", DiagnosticTarget::Pointing, plain(text)));
    of_behaviors.chain(of_characters).chain(of_finger).collect()
}

fn diagnostic(owner: Id, name: &str, kind: DiagnosticTarget, problem: Problem) -> Diagnostic {
    let Problem { node, line, text } = problem;
    Diagnostic { owner, kind, name: name.into(), node, line, text }
}

fn plain(text: impl ToString) -> Problem {
    Problem { node: None, line: None, text: text.to_string() }
}

/// The poses and grips that a graph may play.
pub fn known(library: &Library) -> Known {
    let grips = library
        .grips()
        .map(|(_, grip)| (grip.id, grip.layers.iter().map(|layer| layer.name.clone()).collect()));
    Known {
        poses: library.poses.iter().map(|pose| pose.id).collect(),
        grips: grips.collect(),
        clips: None,
    }
}

fn of_behavior(behavior: &Behavior, library: &Library, models: &AssetCache) -> Vec<Problem> {
    let mut found = Vec::from_iter(of_hand(behavior, library).map(plain));
    let script = match script_of(behavior, models) {
        Ok(script) => script,
        Err(error) => return [found, vec![plain(error)]].concat(),
    };
    let with =
        |clips| problems(&behavior.graph, script.as_ref(), &Known { clips, ..known(library) });
    let behavior_problems = with(None);
    found.extend(behavior_problems.iter().cloned());

    let hand = (behavior.plays_on != PlaysOn::Nothing).then(|| ("a hand".into(), Vec::new()));
    let characters =
        library.characters.iter().filter(|character| character.behavior == Some(behavior.id));
    let characters = characters.filter_map(|character| {
        let clips = models.character(character).ok()?.clip_names().map(String::from).collect();
        Some((format!("{:?}", character.name), clips))
    });
    for (player, clips) in hand.into_iter().chain(characters) {
        let further =
            with(Some(clips)).into_iter().filter(|problem| !behavior_problems.contains(problem));
        found.extend(
            further.map(|problem| Problem {
                text: format!("on {player}, {}", problem.text),
                ..problem
            }),
        );
    }
    found
}

/// Why a hand that should play it never does.
fn of_hand(behavior: &Behavior, library: &Library) -> Option<String> {
    let place = match behavior.plays_on {
        PlaysOn::FreeHand => "the free hand".into(),
        PlaysOn::Grip(id) => match library.item(id) {
            Some(grip @ Item::Grip(..)) => grip.name().to_string(),
            _ => {
                return Some(format!(
                    "it plays on the grip {id}, which is missing; give it another, or delete it"
                ));
            }
        },
        _ => return None,
    };
    let first = library.behaviors.iter().find(|other| other.plays_on == behavior.plays_on)?;
    (first.id != behavior.id).then(|| format!("{place} plays {:?} instead", first.name))
}

fn of_character(character: &Character, library: &Library, models: &AssetCache) -> Vec<String> {
    let gone = character.behavior.filter(|&id| library.behavior(id).is_none());
    let mut found = Vec::from_iter(gone.map(|id| format!("its behaviour {id} is missing")));
    match models.character(character) {
        Err(error) => found.push(error.to_string()),
        Ok(model) => {
            found.extend(model.absent.iter().map(ToString::to_string));
            let root =
                character.root_bone.as_ref().filter(|_| model.root_bone(character).is_none());
            found.extend(root.map(|name| format!("its model lacks the root bone {name:?}")));
            let look = character.look.iter();
            found.extend(look.flat_map(|look| look_diagnostics(library, look, Some(&model))));
        }
    }
    found
}
