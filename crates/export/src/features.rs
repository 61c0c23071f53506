//! What a game's programmer must know about an export: what its format drops, and what to mind.

use gripwright_authoring::AssetCache;
use gripwright_library::{Grip, Item, Library, Prop, Rig};
use gripwright_locomotion::internal::NUMBERS;
use gripwright_runtime::{
    Side,
    internal::{GrabSettings, SurfaceShape},
};

use crate::{
    Format::{self, Fbx, Gltf, Godot, GodotAddon, Unity, Web},
    Settings,
    godot::{closed_layer, missing_libraries, takes_two_hands},
};

/// Those that hold baked poses, and those that hold the runtime but no behaviours or locomotion.
const BAKED: &[Format] = &[Gltf, Godot, Fbx];
const WITH_RUNTIME: &[Format] = &[GodotAddon, Unity, Web];

/// Words that follow "Godot drops", the formats that drop it, and whether a grip has it.
type Feature = (&'static str, &'static [Format], fn(&Prop, &Grip) -> bool);

const FEATURES: &[Feature] = &[
    ("transitions, so the fingers close at once", &[Godot], |_, g| g.transition.seconds() > 0.0),
    ("priority, reach and angle in choosing a grip", &[Gltf, Fbx], |_, grip| {
        let choice =
            |settings: GrabSettings| (settings.priority, settings.reach, settings.widest_angle);
        choice(grip.grab_settings) != choice(GrabSettings::default())
    }),
    ("the widest angle in choosing a grip", &[Godot], |_, grip| {
        grip.grab_settings.widest_angle != GrabSettings::default().widest_angle
    }),
    ("surfaces, so the hand sits where it was authored", &[Gltf, Fbx], |_, grip| {
        Side::ALL.into_iter().any(|side| grip.surface(side).is_some())
    }),
    ("turning and sliding on surfaces; a path becomes a row of points", &[Godot], |_, grip| {
        let mut surfaces = Side::ALL.into_iter().filter_map(|side| grip.surface(side));
        surfaces.any(|on| {
            on.slides || on.turn != [0.0; 2] || matches!(on.form, SurfaceShape::Sphere { .. })
        })
    }),
    ("fixed props, to which the hand goes", BAKED, |prop, _| prop.fixed),
    ("steering by a second hand", &[Gltf, Fbx], |prop, grip| {
        grip.grab_settings.supports || takes_two_hands(prop)
    }),
    ("turning onto the aim; each aim is in `extras`", &[Gltf], |_, grip| {
        grip.aims.sides != [None; 2]
    }),
    ("turning onto the aim", &[Fbx], |_, grip| grip.aims.sides != [None; 2]),
    ("which grip a supporting grip goes with", &[Godot], |prop, grip| {
        grip.partner.is_some()
            && prop.grips.iter().filter(|other| !other.grab_settings.supports).count() > 1
    }),
    ("the ban on ray grabs", &[Gltf, Fbx], |prop, _| !prop.ray && !prop.fixed),
    ("fingers that follow the player's", BAKED, |_, grip| {
        grip.grab_settings.finger_modes != GrabSettings::default().finger_modes
    }),
    ("the blend with the tracked hand", BAKED, |_, grip| {
        grip.grab_settings.tracking != GrabSettings::default().tracking
    }),
    ("what drives layers; each is an animation", &[Gltf, Fbx], |_, grip| !grip.layers.is_empty()),
    ("what drives layers, but for a trigger finger; each is an animation", &[Godot], |_, grip| {
        let carried = closed_layer(grip.layers.iter().map(|layer| &layer.layer));
        grip.layers.len() > usize::from(carried.is_some())
    }),
    ("moving parts", BAKED, |_, grip| {
        grip.part.is_some() || grip.layers.iter().any(|layer| layer.part.is_some())
    }),
];

/// Each feature that this library uses and the format cannot carry, with what uses it.
pub fn dropped(library: &Library, format: Format) -> Vec<String> {
    let features = FEATURES.iter().filter(|feature| feature.1.contains(&format));
    let of_grips = features.map(|&(what, _, is_used)| {
        let users = library.grips().filter(|(prop, grip)| is_used(prop, grip));
        (what, users.map(|(prop, grip)| Item::Grip(prop, grip).name().to_string()).collect())
    });
    let of_library = [
        ("behaviours", library.behaviors.iter().map(|behavior| behavior.name.clone()).collect()),
        ("characters", library.characters.iter().map(|character| character.name.clone()).collect()),
        (
            "the pointing finger's targets",
            library
                .pointing
                .iter()
                .flat_map(|look| &look.targets)
                .map(|target| target.name.clone())
                .collect(),
        ),
        ("locomotion settings", changed_locomotion(library)),
    ];
    let is_baked = BAKED.contains(&format);
    let profiles = library.controllers.iter().map(|controller| controller.profile.clone());
    let calibration = is_baked.then(|| ("controller calibration", profiles.collect()));
    let of_library = of_library
        .into_iter()
        .filter(|_| is_baked || WITH_RUNTIME.contains(&format))
        .chain(calibration);
    let described = |(what, users)| Some(format!("{what}: {}", some_of(users)?));
    of_grips.chain(of_library).filter_map(described).collect()
}

/// The keys of those that are not the defaults.
fn changed_locomotion(library: &Library) -> Vec<String> {
    let current = library.locomotion.settings;
    let usual = Default::default();
    let numbers = NUMBERS.iter().filter(|number| number.get(current) != number.get(usual));
    let climb = (current.climb != usual.climb).then_some("climb");
    numbers.map(|number| number.key).chain(climb).map(String::from).collect()
}

fn some_of(names: Vec<String>) -> Option<String> {
    const SHOWN: usize = 3;
    let shown = names.iter().take(SHOWN).map(|name| format!("{name:?}")).collect::<Vec<_>>();
    match names.len() {
        0 => None,
        1..=SHOWN => Some(shown.join(", ")),
        count => Some(format!("{} and {} more", shown.join(", "), count - SHOWN)),
    }
}

/// What the game must still do, and what it lacks.
pub fn export_warnings(library: &Library, settings: &Settings) -> Vec<String> {
    let Settings { format, output, with_props, .. } = settings;
    let are_written_scaled =
        format.has_props() || *format == Fbx || *with_props && format.takes_props(output);
    let advice = match format {
        Godot => "scale its model in Godot, and not the body,",
        Unity => "scale its model in Unity",
        _ => "the game must scale its file",
    };
    let resized = library.props.iter().filter(|_| !are_written_scaled).filter_map(|prop| {
        let scale = rounded(prop.scale);
        (scale != 1.0)
            .then(|| format!("the prop {:?} was resized here: {advice} by {scale}", prop.name))
    });
    let one_sided = library.items().filter_map(|item| {
        Side::ALL
            .into_iter()
            .find(|&side| !item.has(side))
            .map(|side| format!("{} has no {side} hand", item.name()))
    });
    let rig = exported_rigs(library, settings)[0];
    let resized_hands =
        rig.playing(Side::Right).filter(|_| *format == Unity).and_then(|(_, hand)| {
            let scale = rounded(hand.scale);
            (scale != 1.0).then(|| {
                format!(
                    "the hands {:?} were resized here: scale their model in Unity by {scale}",
                    rig.name
                )
            })
        });
    let libraries = (*format == GodotAddon).then(missing_libraries).flatten();
    libraries.into_iter().chain(resized_hands).chain(resized).chain(one_sided).collect()
}

/// To five significant digits.
fn rounded(scale: f32) -> f32 {
    format!("{scale:.4e}").parse().unwrap_or(scale)
}

fn exported_rigs<'a>(library: &'a Library, settings: &Settings) -> Vec<&'a Rig> {
    match settings.format.is_for_one_rig() {
        true => vec![settings.rig.and_then(|id| library.rig_by_id(id)).unwrap_or(library.rig())],
        false => library.rigs.iter().collect(),
    }
}

/// What the models' own files mean for an export. It may read them.
pub fn model_warnings(library: &Library, models: &AssetCache, settings: &Settings) -> Vec<String> {
    let Settings { format, output, with_props, .. } = settings;
    let rigs = exported_rigs(library, settings);
    let hands =
        rigs.iter().flat_map(|rig| rig.left.iter().chain(&rig.right)).map(|hand| &hand.model);
    let hands = hands.filter(|_| [Gltf, Godot, GodotAddon, Web].contains(format));
    let props = library
        .props
        .iter()
        .map(|prop| &prop.model)
        .filter(|_| format.has_props() || *with_props && format.takes_props(output));
    let unconverted = hands.chain(props).filter_map(|model| {
        let lost = models.summary(model).ok()?.unconverted.join("; ");
        (!lost.is_empty()).then(|| format!("{model} is converted to glTF without {lost}"))
    });
    let by_name = rigs.iter().filter(|_| [Format::Json, Unity, Fbx].contains(format));
    let namesakes = by_name.filter_map(|rig| {
        let name = Side::ALL.into_iter().find_map(|side| shared_bone_name(models, rig, side))?;
        let what = if *format == Unity {
            "Unity's clips find bones by their paths"
        } else if *format == Fbx {
            "an FBX clip finds bones by their names"
        } else {
            "JSON names each joint's bone"
        };
        Some(format!(
            "{what}, and several bones of the rig {:?} are called {name:?}; give them unique names",
            rig.name
        ))
    });
    let mut export_warnings: Vec<String> = unconverted.chain(namesakes).collect();
    export_warnings.dedup();
    export_warnings
}

fn shared_bone_name(models: &AssetCache, rig: &Rig, side: Side) -> Option<String> {
    let skin = &models.hand(rig, side).ok()?.skin;
    let mut seen = std::collections::HashSet::new();
    let mut names = skin.map.bones.iter().flatten().map(|&bone| &skin.whole.nodes[bone].name);
    names.find(|name| !seen.insert(*name)).cloned()
}
