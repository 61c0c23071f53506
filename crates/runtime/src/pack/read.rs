//! Bytes into a pack's contents. Nothing is allocated for what a file merely declares.

use alloc::{string::String, vec::Vec};
use core::cell::Cell;

use glam::{Quat, Vec2, Vec3};

use super::{
    CONTACT_RANGE, ControllerEntry, GripEntry, Id, LayerEntry, MAGIC, PACK_VERSION, PackData,
    PackError, PartEntry, PoseEntry, PropEntry, RigEntry, checksum,
};
use crate::{
    Easing, Joint, Mass, Transform, Transition,
    grip::{
        AimAxes, Curve, Driver, FingerMode, Follows, GrabSettings, Layer, MAX_LAYERS, MAX_PARTS,
        Mechanism, PartMotion, PropSettings, Surface, SurfaceShape, Tracking, are_valid_parts,
    },
    hold::Hold,
    pose::HandPose,
    rig::{BindOptions, Helper, Outline, PackedHand, TipHint},
    rigid::Rigid,
};

const MAX_SECTIONS: usize = 256;
/// A few bytes can stand for a record of kilobytes, so the limit is on what the lists take in memory.
const MAX_MEMORY: usize = 1 << 30;

pub(super) fn pack(bytes: &[u8]) -> Result<PackData, PackError> {
    let mut data = PackData::default();
    let mut fits = Vec::new();
    let mut aims = Vec::new();
    let mut pairs = Vec::new();
    let mut masses = Vec::new();
    let mut mechanisms = Vec::new();
    let mut drivers = Vec::new();
    let memory = Cell::new(0);
    for (tag, mut section) in sections(checked_body(bytes, &memory)?)? {
        let read = match &tag {
            b"RIGS" => section.list(Reader::rig).map(|rigs| data.rigs = rigs),
            b"POSE" => section.poses().map(|poses| (data.poses, data.input) = poses),
            b"PROP" => section.list(Reader::prop).map(|props| data.props = props),
            b"ctrl" => section.list(Reader::controller).map(|list| data.controllers = list),
            b"fits" => section.list(Reader::fit).map(|list| fits = list),
            b"aims" => section.list(Reader::aims).map(|list| aims = list),
            b"pair" => section.list(Reader::pair).map(|list| pairs = list),
            b"mass" => section.list(Reader::mass).map(|list| masses = list),
            b"mech" => section.list(Reader::mechanism).map(|list| mechanisms = list),
            b"drvr" => section.list(Reader::driver).map(|list| drivers = list),
            _ => {
                data.sections.push((tag, section.0.into()));
                continue;
            }
        };
        if memory.get() > MAX_MEMORY {
            return Err(PackError::TooLarge);
        }
        read.filter(|()| section.0.is_empty()).ok_or(PackError::Malformed)?;
    }
    if data.input.iter().any(|&index| index >= data.poses.len()) {
        return Err(PackError::Malformed);
    }
    for (prop, mass) in masses {
        data.props.get_mut(prop).ok_or(PackError::Malformed)?.mass = Some(mass);
    }
    let mut parts: Vec<_> = data.props.iter_mut().flat_map(|prop| &mut prop.parts).collect();
    for (part, mechanism, parent) in mechanisms {
        let part = parts.get_mut(part).ok_or(PackError::Malformed)?;
        part.mechanism = mechanism;
        part.parent = parent;
    }
    let mut grips: Vec<_> = data.props.iter_mut().flat_map(|prop| &mut prop.grips).collect();
    for Fit { grip, rig, holds, layers } in fits {
        let grip = grips.get_mut(grip).filter(|grip| grip.layers.len() == layers.len());
        let grip = grip.ok_or(PackError::Malformed)?;
        grip.fitted.push((rig, holds));
        for (layer, poses) in
            grip.layers.iter_mut().zip(layers).filter(|(_, poses)| *poses != [None; 2])
        {
            layer.fitted.push((rig, poses));
        }
    }
    for (grip, sides) in aims {
        grips.get_mut(grip).ok_or(PackError::Malformed)?.aims = sides;
    }
    for (grip, partner) in pairs {
        grips.get_mut(grip).ok_or(PackError::Malformed)?.partner = Some(partner);
    }
    for (grip, layer, driver) in drivers {
        let layer = grips.get_mut(grip).and_then(|grip| grip.layers.get_mut(layer));
        layer.ok_or(PackError::Malformed)?.layer.driver = driver;
    }
    let is_valid = |prop: &PropEntry| has_valid_pairs(prop) && are_valid_parts(&prop.parts);
    data.props.iter().all(is_valid).then_some(data).ok_or(PackError::Malformed)
}

/// Only a supporting grip has a partner, which is a leading grip of the same prop.
fn has_valid_pairs(prop: &PropEntry) -> bool {
    prop.grips.iter().all(|grip| {
        grip.partner.is_none_or(|index| {
            let leads =
                prop.grips.get(index).is_some_and(|partner| !partner.grab_settings.supports);
            grip.grab_settings.supports && leads
        })
    })
}

/// An unknown section is found before any is read, since it may stand for new values in the others.
fn sections(mut body: Reader<'_>) -> Result<Vec<([u8; 4], Reader<'_>)>, PackError> {
    let mut sections: Vec<([u8; 4], _)> = Vec::new();
    while !body.0.is_empty() {
        let (tag, section) = body.array::<4>().zip(body.sized()).ok_or(PackError::Malformed)?;
        if !tag[0].is_ascii_lowercase() && !matches!(&tag, b"RIGS" | b"POSE" | b"PROP") {
            return Err(PackError::UnknownSection { tag });
        }
        if sections.len() == MAX_SECTIONS || sections.iter().any(|section| section.0 == tag) {
            return Err(PackError::Malformed);
        }
        sections.push((tag, section));
    }
    Ok(sections)
}

/// One rig's refit of the grip with this index among all of the pack's.
struct Fit {
    grip: usize,
    rig: Id,
    holds: [Option<Hold>; 2],
    layers: Vec<[Option<HandPose>; 2]>,
}

fn checked_body<'a>(bytes: &'a [u8], memory: &'a Cell<usize>) -> Result<Reader<'a>, PackError> {
    let Some(rest) = bytes.strip_prefix(MAGIC) else {
        let is_start = !bytes.is_empty() && MAGIC.starts_with(bytes);
        return Err(if is_start { PackError::Truncated } else { PackError::NotAPack });
    };
    let mut file = Reader(rest, memory);
    match file.u32().ok_or(PackError::Truncated)? {
        0 => return Err(PackError::Damaged),
        version if version > PACK_VERSION => return Err(PackError::Newer { version }),
        _ => {}
    }
    let (length, sum) = file.u32().zip(file.u32()).ok_or(PackError::Truncated)?;
    if file.0.len() < length as usize {
        return Err(PackError::Truncated);
    }
    if file.0.len() > length as usize || checksum(file.0) != sum {
        return Err(PackError::Damaged);
    }
    Ok(file)
}

/// Each method gives `None` if the bytes run out or hold nonsense. The cell counts the memory that
/// all lists have taken.
struct Reader<'a>(&'a [u8], &'a Cell<usize>);

impl Reader<'_> {
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// The bound keeps later products finite.
    fn float(&mut self) -> Option<f32> {
        self.array().map(f32::from_le_bytes).filter(|value| value.abs() <= 1e9)
    }

    fn positive(&mut self) -> Option<f32> {
        self.float().filter(|&value| value > 0.0)
    }

    fn vector(&mut self) -> Option<Vec3> {
        Some(Vec3::new(self.float()?, self.float()?, self.float()?))
    }

    fn sized(&mut self) -> Option<Self> {
        let length = self.u32()? as usize;
        let (first, rest) = self.0.split_at_checked(length)?;
        self.0 = rest;
        Some(Self(first, self.1))
    }

    fn text(&mut self) -> Option<String> {
        core::str::from_utf8(self.sized()?.0).ok().map(String::from)
    }

    fn list<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let count = Some(self.u32()? as usize).filter(|&count| count <= self.0.len())?;
        self.1.update(|bytes| bytes.saturating_add(count.saturating_mul(size_of::<T>())));
        (self.1.get() <= MAX_MEMORY).then_some(())?;
        (0..count).map(|_| read(self)).collect()
    }

    fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        match self.array()? {
            [0] => Some(None),
            [1] => read(self).map(Some),
            _ => None,
        }
    }

    fn fractions(&mut self) -> Option<Vec3> {
        let mut next =
            || self.array().map(|bytes| f32::from(i16::from_le_bytes(bytes)) / f32::from(i16::MAX));
        Some(Vec3::new(next()?, next()?, next()?))
    }

    fn pose(&mut self) -> Option<HandPose> {
        let mut pose = HandPose::default();
        for joint in HandPose::joints() {
            let rodrigues = self.fractions()?;
            let square = rodrigues.length_squared();
            pose.set_rotation(
                joint,
                Quat::from_vec4((rodrigues * 2.0).extend(1.0 - square) / (1.0 + square)),
            );
        }
        for contact in &mut pose.contacts[1..] {
            *contact = self.option(Self::fractions)?.map(|contact| contact * CONTACT_RANGE);
        }
        Some(pose)
    }

    fn poses(&mut self) -> Option<(Vec<PoseEntry>, [usize; 4])> {
        let poses = self.list(|reader| {
            let id = Id(reader.u32()?);
            let name = reader.text()?;
            let left = reader.pose()?;
            Some(PoseEntry { id, name, sides: [left, reader.option(Self::pose)?.unwrap_or(left)] })
        })?;
        Some((
            poses,
            [self.u32()?, self.u32()?, self.u32()?, self.u32()?].map(|index| index as usize),
        ))
    }

    fn sides<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<[Option<T>; 2]> {
        Some([self.option(&read)?, self.option(&read)?])
    }

    /// One byte, with the first flag in its lowest bit.
    fn flags<const N: usize>(&mut self) -> Option<[bool; N]> {
        let [byte] = self.array()?;
        (byte >> N == 0).then(|| core::array::from_fn(|bit| byte >> bit & 1 == 1))
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(usize::from(self.array::<1>()?[0])).copied()
    }

    fn index(&mut self) -> Option<Option<usize>> {
        self.option(|reader| Some(reader.array::<1>()?[0].into()))
    }

    fn rigid(&mut self) -> Option<Rigid> {
        let position = self.vector()?.into();
        Rigid::checked(Transform {
            position,
            rotation: self.vector()?.extend(self.float()?).into(),
        })
    }

    fn controller(&mut self) -> Option<ControllerEntry> {
        Some(ControllerEntry { profile: self.text()?, offsets: [self.rigid()?, self.rigid()?] })
    }

    fn prop(&mut self) -> Option<PropEntry> {
        let id = Id(self.u32()?);
        let name = self.text()?;
        let scale = self.positive()?;
        let [fixed, two_hands, ray] = self.flags()?;
        let parts = self.list(Self::part)?;
        let grips = self.list(Self::grip)?;
        let layers = grips.iter().flat_map(|grip| &grip.layers).map(|layer| layer.part);
        let mut named = grips.iter().map(|grip| grip.part).chain(layers).flatten();
        (parts.len() <= MAX_PARTS && named.all(|part| part < parts.len())).then_some(())?;
        Some(PropEntry {
            id,
            name,
            scale,
            prop_settings: PropSettings { fixed, two_hands, ray },
            mass: None,
            parts,
            grips: grips.into(),
        })
    }

    fn part(&mut self) -> Option<PartEntry> {
        let node = self.text()?;
        let [by_hand] = self.flags()?;
        let motion = PartMotion {
            pivot: self.vector()?,
            axis: self.vector()?,
            degrees: self.float()?,
            shift: self.vector()?,
            scale: self.vector()?,
        };
        motion.is_valid().then(|| PartEntry::new(&node, motion, by_hand))
    }

    /// The index of a prop, and its mass.
    fn mass(&mut self) -> Option<(usize, Mass)> {
        let prop = self.u32()? as usize;
        let mass =
            Mass { kilograms: self.float()?, centre: self.vector()?.into(), radius: self.float()? };
        mass.is_valid().then_some((prop, mass))
    }

    /// The index of a part among all of the pack's, its mechanism, and the part that it is on.
    fn mechanism(&mut self) -> Option<(usize, Mechanism, Option<usize>)> {
        let part = self.u32()? as usize;
        let mechanism = Mechanism {
            range: self.option(|reader| Some([reader.float()?, reader.float()?]))?,
            follows: self.one_of(&Follows::ALL)?,
            detents: self.array::<1>()?[0],
            spring_seconds: self.float()?,
        };
        Some((part, Some(mechanism).filter(Mechanism::is_valid)?, self.index()?))
    }

    /// The index of a grip among all of the pack's, of one of its layers, and that layer's driver.
    fn driver(&mut self) -> Option<(usize, usize, Driver)> {
        Some((self.u32()? as usize, self.array::<1>()?[0].into(), self.one_of(&Driver::ALL)?))
    }

    fn grip(&mut self) -> Option<GripEntry> {
        Some(GripEntry {
            id: Id(self.u32()?),
            name: self.text()?,
            transition: Transition::new(self.float()?, self.one_of(&Easing::ALL)?),
            sides: self.sides(Self::hold)?,
            grab_settings: self.option(Self::grab_settings)?.unwrap_or_default(),
            part: self.index()?,
            surfaces: self.sides(Self::surface)?,
            layers: self.list(Self::layer).filter(|layers| layers.len() <= MAX_LAYERS)?,
            fitted: Vec::new(),
            aims: [None; 2],
            partner: None,
        })
    }

    /// The index of a grip among all of the pack's, and its aims.
    fn aims(&mut self) -> Option<(usize, [Option<AimAxes>; 2])> {
        let grip = self.u32()? as usize;
        Some((grip, self.sides(|reader| AimAxes::new(reader.vector()?, reader.vector()?))?))
    }

    /// The index of a grip among all of the pack's, and of its partner among its prop's.
    fn pair(&mut self) -> Option<(usize, usize)> {
        Some((self.u32()? as usize, self.u32()? as usize))
    }

    fn grab_settings(&mut self) -> Option<GrabSettings> {
        let [priority] = self.array()?.map(u8::cast_signed);
        let reach = self.float()?;
        let widest_angle = self.float()?;
        let weight = self.float()?;
        let [supports, wrist, root] = self.flags()?;
        let mut finger_modes = [FingerMode::Locked; 5];
        for finger in &mut finger_modes {
            *finger = self.one_of(&FingerMode::ALL)?;
        }
        let tracking = Tracking { weight, wrist, root };
        Some(GrabSettings { priority, reach, widest_angle, supports, finger_modes, tracking })
            .filter(GrabSettings::is_valid)
    }

    fn surface(&mut self) -> Option<Surface> {
        let form = match self.array()? {
            [0] => SurfaceShape::Line([self.vector()?, self.vector()?]),
            [1] => SurfaceShape::Curve {
                points: self.list(Self::vector)?,
                closed: self.flags::<1>()?[0],
            },
            [2] => SurfaceShape::Axis { origin: self.vector()?, direction: self.vector()? },
            [3] => SurfaceShape::Sphere { centre: self.vector()?, swing: self.float()? },
            [4] => SurfaceShape::Box {
                prop_from_box: self.rigid()?,
                size: Vec2::new(self.float()?, self.float()?),
                margin: self.float()?,
            },
            _ => return None,
        };
        let turn = [self.float()?, self.float()?];
        let [slides] = self.flags()?;
        Some(Surface { form, turn, slides }).filter(Surface::is_valid)
    }

    fn layer(&mut self) -> Option<LayerEntry> {
        let name = self.text()?;
        let driver = self.one_of(&Driver::ALL)?;
        let fingers = self.flags()?;
        let curve =
            Curve { from: self.float()?, to: self.float()?, easing: self.one_of(&Easing::ALL)? };
        Some(LayerEntry {
            name,
            layer: Layer { driver, fingers, curve: Some(curve).filter(Curve::is_valid)? },
            part: self.index()?,
            sides: self.sides(Self::pose)?,
            fitted: Vec::new(),
        })
    }

    fn fit(&mut self) -> Option<Fit> {
        Some(Fit {
            grip: self.u32()? as usize,
            rig: Id(self.u32()?),
            holds: self.sides(Self::hold)?,
            layers: self.list(|reader| reader.sides(Self::pose))?,
        })
    }

    fn hold(&mut self) -> Option<Hold> {
        Some(Hold { pose: self.pose()?, prop_from_palm: self.rigid()?, anchor: self.vector()? })
    }

    fn rig(&mut self) -> Option<RigEntry> {
        let id = Id(self.u32()?);
        let name = self.text()?;
        Some(RigEntry { id, name, hands: self.sides(Self::listed_hand)? })
    }

    fn tip(&mut self) -> Option<TipHint> {
        let end = self.vector()?;
        let pad = self.vector()?;
        let radius = self.positive()?;
        Some(TipHint { end, pad, radius, outline: self.option(Self::outline)? })
    }

    fn outline(&mut self) -> Option<Outline> {
        let mut outline = Outline([[0; 3]; _]);
        for corner in &mut outline.0 {
            *corner = self.array()?.map(u8::cast_signed);
        }
        Some(outline)
    }

    fn helper(&mut self) -> Option<Helper> {
        let bone = self.text()?;
        let joint = *Joint::ALL.get(usize::from(self.array::<1>()?[0]))?;
        Some(Helper { bone, joint, weight: self.float()? }).filter(Helper::is_valid)
    }

    fn listed_hand(&mut self) -> Option<PackedHand> {
        let mut bones = [const { None }; Joint::COUNT];
        let mut lengths = [0.0; Joint::COUNT];
        for (bone, length) in bones.iter_mut().zip(&mut lengths) {
            if let Some((name, metres)) = self.option(|reader| reader.text().zip(reader.float()))? {
                *bone = Some(name);
                *length = metres;
            }
        }
        let handedness = self.float()?;
        let mut tuning = BindOptions {
            scale: self.positive()?,
            thumb_roll: self.float()?,
            ..BindOptions::default()
        };
        for tip in &mut tuning.tips {
            *tip = self.option(Self::tip)?;
        }
        tuning.helpers = self.list(Self::helper)?;
        Some(PackedHand { bones, lengths, handedness, tuning })
    }
}
