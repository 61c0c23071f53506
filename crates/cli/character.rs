//! `add-character`, and what `xr` says of characters and behaviours.

use anyhow::{Result, anyhow, ensure};
use gripwright_authoring::{add_character, diagnostics};
use gripwright_headset::HeadsetPreview;
use gripwright_library::{Library, ModelRef};
use gripwright_runtime::Id;
use serde_json::json;

use crate::{args, files, lookup::listed, say, warn};

pub fn add(args: &args::AddCharacter) -> Result<()> {
    let mut session = files::open(&args.library)?;
    let library = session.library().clone();
    let tools = session.tools().clone();
    let models = &tools.models;
    let path = args.library.display();
    let model = ModelRef::from_user(&args.model);
    let name = args.name.clone().unwrap_or_else(|| model.stem());
    ensure!(
        library.character_named(&name).is_none(),
        "{path}: it has a character called {name:?} already"
    );
    let clips = args.clips.iter().map(|file| ModelRef::from_user(file)).collect();
    let mut character = models.character_from(&name, model.clone(), clips)?;
    let read = models.character(&character)?;
    match (args.height, read.size_fix(1.0)) {
        (Some(height), _) => character.scale = height / read.height(),
        (None, Some(fix)) => {
            let height = read.height() * fix.factor;
            warn(format_args!(
                "{model}: the character {fix}; if that is wrong, give --height, such as {height:.2}"
            ));
        }
        (None, None) => {}
    }
    character.root_bone.clone_from(&args.root_bone);
    if let Some(bone) = args.root_bone.as_ref().filter(|_| read.root_bone(&character).is_none()) {
        let known = listed(read.bone_names().map(String::from));
        return Err(anyhow!("{model}: it has no bone called {bone:?}; it holds {known}"));
    }
    let mut new_behavior = None;
    match &args.behavior {
        Some(name) => {
            let known = || listed(library.behaviors.iter().map(|behavior| behavior.name.clone()));
            let missing =
                || anyhow!("{path}: there is no behaviour called {name:?}; it holds {}", known());
            character.behavior = Some(library.behavior_named(name).ok_or_else(missing)?.id);
        }
        None => new_behavior = read.first_behavior(&character),
    }
    let height = character.scale * read.height();
    let root =
        read.root_bone(&character).map(|bone| format!("root motion on {:?}", read.bones[bone]));
    let facing = character.facing.name();
    session.change("add character", |_, library| {
        anyhow::Ok(add_character(library, character, new_behavior)?)
    })?;
    files::save(&mut session)?;

    let root = root.as_deref().unwrap_or("no root motion");
    say(format_args!("{name}: {height:.2} m tall, facing {facing}, with {root}"));
    for clip in &read.clips {
        say(format_args!("  {} ({:.2} s)", clip.name, clip.duration()));
    }
    read.warnings.iter().for_each(warn);
    if read.clips.is_empty() {
        warn(format_args!("{model}: it holds no animation; --clips adds some from other files"));
    }
    // The others' models need not be read for this.
    let mut library = Library::clone(session.library());
    library.characters.retain(|character| character.name == name);
    let behavior = library.characters.first().and_then(|character| character.behavior);
    diagnostics(&library, models)
        .iter()
        .filter(|diagnostic| Some(diagnostic.owner) == behavior)
        .for_each(warn);
    Ok(())
}

pub fn named(library: &Library, name: &str) -> Result<Id> {
    let known = || listed(library.characters.iter().map(|character| character.name.clone()));
    let found = library.character_named(name).map(|character| character.id);
    found.ok_or_else(|| {
        anyhow!("there is no character called {name:?}; the library holds {}", known())
    })
}

/// Says each thing once.
#[derive(Default)]
pub struct Commentary {
    stopped: Vec<String>,
    state: Option<(Id, Vec<String>)>,
}

impl Commentary {
    /// Warns of behaviours that stop, and follows the steered character from state to state.
    pub fn follow(&mut self, preview: &HeadsetPreview, library: &Library, as_json: bool) {
        let stopped = preview.stopped();
        stopped.iter().filter(|text| !self.stopped.contains(text)).for_each(warn);
        self.stopped = stopped;

        let Some((id, place)) = preview.steered_place() else { return };
        let Some(character) = library.character(id) else { return };
        let Some(watch) = character.behavior.and_then(|behavior| preview.watch(behavior)) else {
            return;
        };
        let active: Vec<_> =
            watch.nodes.into_iter().filter(|node| node.is_active).map(|node| node.name).collect();
        let state = Some((id, active.clone()));
        if std::mem::replace(&mut self.state, state) == self.state {
            return;
        }
        let position =
            place.position.to_array().map(|metres| (f64::from(metres) * 1e3).round() / 1e3);
        say(match as_json {
            true => json!({ "event": "state", "character": character.name, "active": active, "position": position }).to_string(),
            false => format!("{}: {}", character.name, active.join(" > ")),
        });
    }
}
