//! What an artist's file says of a prop besides its shape. Shape can overrule each hint.

mod category;

use glam::Vec3;
use gripwright_model::Posed;

use crate::geometry::mean;
pub use category::Category;

const HANDLE_WORDS: [&str; 5] = ["handle", "grip", "hilt", "haft", "hold"];
const THUMB_CONTROL_WORDS: [&str; 5] = ["thumbstick", "touchpad", "trackpad", "joystick", "stick"];

/// Points are in prop space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hints {
    /// What the nodes' names say that the prop is.
    pub category: Option<Category>,
    /// The model's origin.
    pub origin: Option<Vec3>,
    /// An empty, or the middle of a node or material, that is named as a handle.
    pub handle: Option<Vec3>,
    pub trigger: Option<Vec3>,
    /// A stick or a pad for the thumb.
    pub thumb_control: Option<Vec3>,
}

impl Hints {
    pub fn read(posed: &Posed) -> Self {
        let model = &posed.model;
        let names = model.nodes.iter().map(|node| &node.name);
        let mut categories = names.filter_map(|name| Category::of_name(name));
        let first = categories.next();
        Self {
            category: first.filter(|first| categories.all(|other| other == *first)),
            origin: Some(Vec3::ZERO),
            handle: mesh_named(posed, &HANDLE_WORDS).or_else(|| empty_named(posed, &HANDLE_WORDS)),
            trigger: mesh_named(posed, &["trigger"]),
            thumb_control: mesh_named(posed, &THUMB_CONTROL_WORDS),
        }
    }

    /// The same with each point moved into another space.
    pub fn map(self, moved: impl Fn(Vec3) -> Vec3) -> Self {
        let [origin, handle, trigger, thumb_control] =
            [self.origin, self.handle, self.trigger, self.thumb_control]
                .map(|point| point.map(&moved));
        Self { origin, handle, trigger, thumb_control, ..self }
    }
}

/// The lower-case words of `SM_WarHammer01`, without its numbers.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut previous = ' ';
    for letter in name.chars() {
        if !letter.is_alphabetic() || letter.is_uppercase() && previous.is_lowercase() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
        previous = letter;
    }
    words.retain(|word| !word.is_empty());
    words
}

fn is_named(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.contains(&word.as_str()))
}

/// The mean of the vertices whose node or material has one of these words, unless all have.
fn mesh_named(posed: &Posed, wanted: &[&str]) -> Option<Vec3> {
    let model = &posed.model;
    let (named, others): (Vec<_>, Vec<_>) = model.primitives().partition(|(node, primitive)| {
        let material = primitive.material.map(|material| &model.materials[material].name);
        is_named(&model.nodes[*node].name, wanted)
            || material.is_some_and(|name| is_named(name, wanted))
    });
    let vertices =
        named.iter().flat_map(|(node, primitive)| posed.deform(*node, primitive).positions);
    mean(vertices).filter(|_| !others.is_empty())
}

fn empty_named(posed: &Posed, wanted: &[&str]) -> Option<Vec3> {
    let mut nodes = posed.model.nodes.iter().zip(&posed.world_from_node);
    let (_, prop_from_node) =
        nodes.find(|(node, _)| node.mesh.is_none() && is_named(&node.name, wanted))?;
    Some(prop_from_node.w_axis.truncate())
}
