//! One frame of input, as its change from the frame before.
//!
//! Only whole numbers pass from frame to frame, so a long take does not drift on any processor.

use glam::{Quat, Vec3};
use gripwright_runtime::{Controls, Input, Joint, Transform, internal::Rigid};

use super::Sample;
use crate::bits::{Reader, Writer, steps, unzigzag, vector_of, zigzag};

/// Metres and radians in one step: of the head, a controller or a wrist, and of any other joint.
const FINE: (f32, f32) = (1.0 / 8192.0, 1.0 / 2048.0);
const JOINT: (f32, f32) = (1.0 / 4096.0, 1.0 / 128.0);
const CONTROL: f32 = 1.0 / 1024.0;
const MICROSECOND: f32 = 1e-6;

/// One number over time. Its code adapts to how much it has been changing.
#[derive(Clone, Copy, Debug, Default)]
struct Channel {
    value: i32,
    /// Four times the running mean of its zigzagged changes. `None` before its first value.
    unrest: Option<u32>,
}

impl Channel {
    fn low_bits(self) -> u32 {
        self.unrest.map_or(4, |unrest| (unrest / 4).max(1).ilog2())
    }

    fn take(&mut self, change: u32) -> i32 {
        // One leap, as when tracking comes back, must not make the next frames long.
        let next = |old: u32| old - old.div_ceil(4) + change.min(2 * old + 16).min(1 << 16);
        self.unrest = Some(self.unrest.map_or(8, next));
        self.value = self.value.wrapping_add(unzigzag(change));
        self.value
    }

    fn write(&mut self, out: &mut Writer<'_>, value: i32) -> i32 {
        let change = zigzag(value.wrapping_sub(self.value));
        out.rice(change, self.low_bits());
        self.take(change)
    }

    fn read(&mut self, input: &mut Reader<'_>) -> Option<i32> {
        Some(self.take(input.rice(self.low_bits())?))
    }
}

/// A position, and a rotation as its axis times its angle.
#[derive(Clone, Copy, Debug, Default)]
struct Place([Channel; 6]);

impl Place {
    fn get(&self, (metres, radians): (f32, f32)) -> Rigid {
        let vector = |first: usize| vector_of([0, 1, 2].map(|axis| self.0[first + axis].value));
        let rotation = Quat::from_scaled_axis(vector(3) * radians).normalize();
        Rigid::new(vector(0) * metres, rotation)
    }

    /// Gives the place as it will be read.
    fn write(&mut self, out: &mut Writer<'_>, place: Rigid, step: (f32, f32)) -> Rigid {
        let Rigid { position, rotation } = place;
        let axis = rotation.xyz() * rotation.w.signum();
        let turn: Vec3 = axis.normalize_or_zero() * 2.0 * axis.length().atan2(rotation.w.abs());
        let numbers = [(position, step.0), (turn, step.1)]
            .map(|(vector, step)| vector.to_array().map(|number| steps(number, step)));
        for (channel, &number) in self.0.iter_mut().zip(numbers.as_flattened()) {
            channel.write(out, number);
        }
        self.get(step)
    }

    fn read(&mut self, input: &mut Reader<'_>, step: (f32, f32)) -> Option<Rigid> {
        self.0.iter_mut().try_for_each(|channel| channel.read(input).map(drop))?;
        Some(self.get(step))
    }

    fn write_optional(&mut self, out: &mut Writer<'_>, place: Option<Transform>) {
        let place = place.and_then(Rigid::checked);
        out.flag(place.is_some());
        if let Some(place) = place {
            self.write(out, place, FINE);
        }
    }

    fn read_optional(&mut self, input: &mut Reader<'_>) -> Option<Option<Transform>> {
        input.optional(|input| Some(self.read(input, FINE)?.transform()))
    }
}

/// The joints in the order in which they are stored, each with the one that it is measured from.
fn chain() -> impl Iterator<Item = (usize, usize)> {
    let is_root = |joint: Joint| joint.finger().is_none_or(|finger| finger.joints()[0] == joint);
    let joints = Joint::ALL.into_iter().filter(|&joint| joint != Joint::Wrist);
    joints.map(move |joint| {
        (joint as usize, if is_root(joint) { Joint::Wrist as usize } else { joint as usize - 1 })
    })
}

#[derive(Clone, Debug, Default)]
struct Hand {
    grip: Place,
    aim: Place,
    joints: [Place; Joint::COUNT],
    controls: [Channel; 2],
    stick: [Channel; 2],
}

impl Hand {
    fn write(&mut self, out: &mut Writer<'_>, input: &Input, stick: [f32; 2]) {
        self.grip.write_optional(out, input.world_from_grip);
        self.aim.write_optional(out, input.world_from_aim);

        let controls = input
            .controls
            .filter(|controls| controls.squeeze.is_finite() && controls.trigger.is_finite());
        out.flag(controls.is_some());
        if let Some(Controls { squeeze, trigger, thumb_touch, primary, secondary, .. }) = controls {
            for (channel, value) in self.controls.iter_mut().zip([squeeze, trigger]) {
                channel.write(out, steps(value.clamp(0.0, 1.0), CONTROL));
            }
            for button in [thumb_touch, primary, secondary] {
                out.flag(button);
            }
        }
        let stick = stick.map(|value| steps(value.clamp(-1.0, 1.0), CONTROL));
        if out.flag(stick != [0; 2]) {
            self.stick
                .iter_mut()
                .zip(stick)
                .for_each(|(channel, value)| _ = channel.write(out, value));
        }
        out.flag(input.grab.is_some());
        if let Some(grab) = input.grab {
            out.flag(grab);
        }

        // The runtime does not read the palm, so WebXR's hands need none.
        let joints = input.joints.map(|joints| joints.map(Rigid::checked));
        let joints = joints.filter(|joints| joints[1..].iter().all(Option::is_some));
        out.flag(joints.is_some());
        if let Some(joints) = joints {
            let wrist = joints[Joint::Wrist as usize].unwrap_or_default();
            let mut read =
                [self.joints[Joint::Wrist as usize].write(out, wrist, FINE); Joint::COUNT];
            for (joint, before) in chain() {
                let local = read[before].inverse() * joints[joint].unwrap_or(wrist);
                read[joint] = read[before] * self.joints[joint].write(out, local, JOINT);
            }
        }
    }

    fn read(&mut self, input: &mut Reader<'_>) -> Option<(Input, [f32; 2])> {
        let grip = self.grip.read_optional(input)?;
        let aim = self.aim.read_optional(input)?;
        let pair = |input: &mut Reader<'_>, [first, second]: &mut [Channel; 2]| {
            Some([first.read(input)?, second.read(input)?].map(|value| value as f32 * CONTROL))
        };
        let controls = input.optional(|input| {
            let [squeeze, trigger] = pair(input, &mut self.controls)?;
            Some(
                Controls::new(squeeze, trigger, input.flag()?)
                    .with_buttons(input.flag()?, input.flag()?),
            )
        })?;
        let stick = input.optional(|input| pair(input, &mut self.stick))?;
        let mut hand = Input::new(grip, controls).with_aim(aim);
        hand.grab = input.optional(Reader::flag)?;
        hand.joints = input.optional(|input| {
            let mut read = [self.joints[Joint::Wrist as usize].read(input, FINE)?; Joint::COUNT];
            for (joint, before) in chain() {
                read[joint] = read[before] * self.joints[joint].read(input, JOINT)?;
            }
            Some(read.map(Rigid::transform))
        })?;
        Some((hand, stick.unwrap_or_default()))
    }
}

/// The last frame's numbers.
#[derive(Clone, Debug, Default)]
pub struct Motion {
    time: Channel,
    head: Place,
    hands: [Hand; 2],
}

impl Motion {
    pub fn write(&mut self, sample: &Sample, body: &mut Vec<u8>) {
        let out = &mut Writer::new(body);
        let seconds = if sample.seconds.is_finite() { sample.seconds.max(0.0) } else { 0.0 };
        self.time.write(out, steps(seconds, MICROSECOND));
        self.head.write_optional(out, sample.head);
        for (side, hand) in self.hands.iter_mut().enumerate() {
            hand.write(out, &sample.inputs[side], sample.sticks[side]);
        }
        let touches = sample
            .inputs
            .map(|input| input.controls.is_some_and(|controls| controls.trigger_touch));
        if touches != [false; 2] {
            for touch in touches {
                out.flag(touch);
            }
        }
    }

    /// Bits after the triggers' touches are left for later versions.
    pub fn read(&mut self, body: &[u8]) -> Option<Sample> {
        let input = &mut Reader::new(body);
        let seconds = self.time.read(input)?.max(0) as f32 * MICROSECOND;
        let head = self.head.read_optional(input)?;
        let left = self.hands[0].read(input)?;
        let right = self.hands[1].read(input)?;
        let mut inputs = [left.0, right.0];
        for hand_input in &mut inputs {
            let touch = input.flag().unwrap_or(false);
            hand_input.controls =
                hand_input.controls.map(|controls| controls.with_trigger_touch(touch));
        }
        Some(Sample { seconds, head, inputs, sticks: [left.1, right.1] })
    }
}
