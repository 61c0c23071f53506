//! Reads takes as animations of node transforms. A bad take is only a warning.

use std::ops::RangeInclusive;

use super::{Memory, cause, convert};
use crate::{
    Animation, Cause, Channel, Keys, Model,
    error::{damaged, warn},
    limits::{KEYS, Tally},
};

/// `kept` is the model's index for each of the file's nodes.
pub(super) fn read(scene: &ufbx::Scene, kept: &[Option<usize>], memory: Memory, model: &mut Model) {
    let keys = Tally::new(KEYS);
    for (index, take) in scene.anim_stacks.iter().enumerate() {
        let name = match &*take.element.name {
            "" => format!("animation {index}"),
            name => name.to_owned(),
        };
        match channels(scene, take, kept, memory, &keys) {
            // Maya and 3ds Max write an empty take into every file.
            Ok(channels) if channels.is_empty() => {}
            Ok(channels) => model.animations.push(Animation { name, channels }),
            Err(why @ Cause::TooLarge(_)) => {
                let text = format!("\"{name}\" and the animations after it are left out: {why}.");
                return warn(&mut model.warnings, text);
            }
            Err(why) => warn(&mut model.warnings, format!("\"{name}\" is left out: {why}.")),
        }
    }
}

fn channels(
    scene: &ufbx::Scene,
    take: &ufbx::AnimStack,
    kept: &[Option<usize>],
    memory: Memory,
    tally: &Tally,
) -> Result<Vec<Channel>, Cause> {
    let options = ufbx::BakeOpts {
        temp_allocator: memory.allocator(),
        result_allocator: memory.allocator(),
        ..ufbx::BakeOpts::default()
    };
    let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(|error| cause(&error))?;
    // Takes are often spans of one long timeline, and then each holds all of its keys.
    let span = match take.time_end > take.time_begin {
        true => take.time_begin..=take.time_end,
        false => baked.key_time_min..=baked.key_time_max.max(baked.key_time_min),
    };
    let mut channels = Vec::new();
    for keys in &baked.nodes {
        let Some(node) = kept[keys.typed_id as usize] else { continue };
        let source = &scene.nodes[keys.typed_id as usize];
        let ends = [span.start(), span.end()]
            .map(|&time| convert::transform(&source.evaluate_transform(&take.anim, time)));
        let vector = |key: &ufbx::BakedVec3| (key.time, convert::vector(key.value));
        let turns = keys.rotation_keys.iter().map(|it| (it.time, convert::rotation(it.value)));
        let moves = keys.translation_keys.iter().map(vector);
        let moves = within(&span, ends.map(|it| it.translation), moves);
        let turns = within(&span, ends.map(|it| it.rotation), turns);
        let scales = within(&span, ends.map(|it| it.scale), keys.scale_keys.iter().map(vector));
        let times = [&moves.0, &turns.0, &scales.0];
        if !(moves.1.iter().chain(&scales.1).all(|value| value.is_finite())
            && times.iter().all(|times| times.is_sorted() && times.iter().all(|t| t.is_finite())))
        {
            return Err(damaged!("a curve is not finite"));
        }
        tally.add(times.iter().map(|times| times.len()).sum())?;
        let channel = |times, keys| Channel { node, times, keys, stepped: false };
        channels.push(channel(moves.0, Keys::Translation(moves.1)));
        channels.push(channel(turns.0, Keys::Rotation(turns.1)));
        channels.push(channel(scales.0, Keys::Scale(scales.1)));
    }
    Ok(channels)
}

/// The keys inside a span and one at each of its ends, timed from its start.
fn within<T: Copy>(
    span: &RangeInclusive<f64>,
    [first, last]: [T; 2],
    keys: impl Iterator<Item = (f64, T)>,
) -> (Vec<f32>, Vec<T>) {
    let start = *span.start();
    let end = *span.end();
    let inside = keys.filter(|(time, _)| start < *time && *time < end);
    let all = [(start, first)].into_iter().chain(inside).chain([(end, last)]);
    all.map(|(time, value)| ((time - start) as f32, value)).unzip()
}
