//! Reads animations of node transforms. A bad channel is only a warning.

use glam::{Vec3, Vec4};
use gltf::json::{
    animation::{Interpolation, Property, Sampler},
    validation::Checked::Valid,
};

use super::{Result, Source, json::Json, nodes::unit_rotation, typed::parse};
use crate::{Animation, Channel, Keys, error::damaged, limits::shortened};

/// How many straight pieces stand in for one piece of a cubic spline.
const PIECES: usize = 8;

/// `kept` is the model's index for each of the file's nodes.
pub(super) fn read(source: &Source, kept: &[Option<usize>]) -> Vec<Animation> {
    let animation = |(index, json): (usize, Json)| {
        let name = match json.get("name").text() {
            "" => format!("animation {index}"),
            name => name.to_owned(),
        };
        let title = shortened(&name);
        let read = |channel| {
            let warn = |why| source.warn(format!("Part of \"{title}\" is left out: {why}."));
            read_channel(source, json, channel, kept).map_err(warn).ok()?
        };
        Animation { channels: json.get("channels").items().filter_map(read).collect(), name }
    };
    source.root.get("animations").items().enumerate().map(animation).collect()
}

fn read_channel(
    source: &Source,
    animation: Json,
    json: Json,
    kept: &[Option<usize>],
) -> Result<Option<Channel>> {
    // A channel of `KHR_animation_pointer` has no node.
    if !json.get("target").get("node").exists() {
        return Ok(None);
    }
    let channel: gltf::json::animation::Channel = parse(json)?;
    let Some(node) = kept.get(channel.target.node.value()).copied().flatten() else {
        return Ok(None);
    };
    let Valid(path @ (Property::Translation | Property::Rotation | Property::Scale)) =
        channel.target.path
    else {
        return Ok(None);
    };
    let sampler = animation.get("samplers").item(channel.sampler.value());
    let sampler = sampler.ok_or_else(|| damaged!("a channel's sampler does not exist"))?;
    let declared = source.declared_count(sampler.get("input")).unwrap_or(0);
    let Sampler { input, output, interpolation, .. } = parse(sampler)?;
    let cubic = interpolation == Valid(Interpolation::CubicSpline);
    source.keys.add(declared.saturating_mul(if cubic { PIECES } else { 1 }))?;
    let mut times = source.accessor(input.value())?.finite()?.arrays::<1>()?.concat();
    let output = source.accessor(output.value())?.finite()?;
    let mut values: Vec<Vec4> = if path == Property::Rotation {
        output.arrays()?.into_iter().map(Vec4::from_array).collect()
    } else {
        output.arrays()?.into_iter().map(|xyz| Vec3::from_array(xyz).extend(0.0)).collect()
    };
    if times.is_empty() || values.len() != times.len() * if cubic { 3 } else { 1 } {
        return Err(damaged!("a channel has {} values for {} times", values.len(), times.len()));
    }
    if !times.is_sorted() {
        return Err(damaged!("a channel's times do not ascend"));
    }
    if cubic {
        (times, values) = flatten_spline(&times, values.as_chunks().0).into_iter().unzip();
    }
    if !(values.iter().all(|value| value.is_finite()) && times.iter().all(|t| t.is_finite())) {
        return Err(damaged!("a channel's curve is not finite"));
    }
    let values = values.into_iter();
    let keys = match path {
        Property::Translation => Keys::Translation(values.map(Vec4::truncate).collect()),
        Property::Scale => Keys::Scale(values.map(Vec4::truncate).collect()),
        _ => Keys::Rotation(values.map(|value| unit_rotation(value.to_array())).collect()),
    };
    Ok(Some(Channel { node, times, keys, stepped: interpolation == Valid(Interpolation::Step) }))
}

/// Samples a Hermite spline whose keys are an incoming tangent, a value and an outgoing tangent.
fn flatten_spline(times: &[f32], keys: &[[Vec4; 3]]) -> Vec<(f32, Vec4)> {
    let mut samples = vec![(times[0], keys[0][1])];
    for (time, key) in times.windows(2).zip(keys.windows(2)) {
        let span = time[1] - time[0];
        let [_, from, leaving] = key[0];
        let [arriving, to, _] = key[1];
        let handles = [from + leaving * span / 3.0, to - arriving * span / 3.0];
        for piece in 1..PIECES {
            let t = piece as f32 / PIECES as f32;
            let [a, b, c] =
                [from.lerp(handles[0], t), handles[0].lerp(handles[1], t), handles[1].lerp(to, t)];
            samples.push(((time[0] + span * t).min(time[1]), a.lerp(b, t).lerp(b.lerp(c, t), t)));
        }
        samples.push((time[1], to));
    }
    samples
}
