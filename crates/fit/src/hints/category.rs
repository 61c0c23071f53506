//! What a prop's name says that it is.

/// A kind of prop that is held in a way of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Category {
    /// It has a grip under a barrel: a gun, a drill or a crossbow.
    Gun,
    /// A handle with a blade, head or tip at one end.
    Tool,
    /// A tool whose head strikes with its blunt face.
    Hammer,
    /// A tool whose head or blade cuts with its thin edge.
    Cutter,
    /// A tool with two handles side by side.
    Pliers,
    /// It is carried by a handle on its top.
    Carried,
    /// A handle with a trigger in front, and buttons for the thumb on top.
    Controller,
    /// It is held round its body, with the thumb towards its top.
    Bottle,
    /// An open vessel, with or without a handle.
    Vessel,
    /// It is held by the bar behind it.
    Shield,
    /// It lies in the palm: a phone or a card.
    Slab,
    /// It fills the palm: a ball or a bomb.
    Ball,
    Pen,
}

#[rustfmt::skip]
const WORDS: [(Category, &[&str]); 13] = [
    (Category::Gun, &[
        "gun", "pistol", "revolver", "rifle", "shotgun", "smg", "blaster", "sniper", "carbine", "musket",
        "launcher", "crossbow", "drill", "handgun", "machinegun", "raygun", "uzi", "taser", "dryer",
    ]),
    (Category::Tool, &[
        "sword", "longsword", "greatsword", "dagger", "rapier", "spear", "wand", "staff", "mace", "club", "bat",
        "baton", "torch", "flashlight", "screwdriver", "wrench", "spanner", "chisel", "file", "spatula", "spoon",
        "ladle", "fork", "whisk", "brush", "paddle", "racket", "racquet", "shovel", "spade", "trowel", "broom",
        "crowbar", "microphone",  "rod", "saber", "lightsaber",
    ]),
    (Category::Pliers, &["pliers", "scissors", "shears", "tongs", "secateurs"]),
    (Category::Hammer, &["hammer", "sledgehammer", "warhammer", "mallet", "gavel", "tenderizer"]),
    (Category::Cutter, &[
        "axe", "ax", "hatchet", "battleaxe", "pickaxe", "tomahawk", "knife", "cleaver", "machete", "scimitar",
        "sabre", "katana", "cutlass", "sickle", "scythe", "saw", "hacksaw", "halberd",
    ]),
    (Category::Carried, &[
        "lantern", "bucket", "pail", "basket", "toolbox", "suitcase", "briefcase", "case", "bag", "jerrycan",
        "jerrican", "gascan", "radio", "boombox", "kettlebell", "medkit", "kit", "cauldron",
    ]),
    (Category::Controller, &["controller", "gamepad", "remote", "joystick", "joycon"]),
    (Category::Bottle, &[
        "bottle", "can", "jar", "flask", "potion", "vial", "thermos", "canteen", "soap", "shaker", "grenade",
        "candle", "carton", "spray",
    ]),
    (Category::Vessel, &[
        "mug", "cup", "teacup", "tankard", "stein", "glass", "goblet", "chalice", "pan", "saucepan", "skillet",
        "wok", "pot", "teapot", "kettle", "pitcher", "jug", "bowl",
    ]),
    (Category::Shield, &["shield", "buckler"]),
    (Category::Slab, &["phone", "smartphone", "cellphone", "card", "tablet"]),
    (Category::Ball, &["ball", "bomb", "apple", "orb", "rock", "stone"]),
    (Category::Pen, &["pen", "pencil", "marker", "stylus", "crayon", "quill"]),
];

/// Words that make a can one that is carried.
const FUELS: [&str; 5] = ["gas", "fuel", "petrol", "jerry", "watering"];

impl Category {
    /// By the last word that is known, since that is the noun in `gun case` and in `axe bottle`.
    pub fn of_name(name: &str) -> Option<Self> {
        let words = super::words(name);
        let of_word = |word: &String| {
            WORDS.iter().find(|(_, known)| known.contains(&word.as_str())).map(|(kind, _)| *kind)
        };
        let category = words.iter().rev().find_map(of_word)?;
        let holds_fuel =
            category == Self::Bottle && words.iter().any(|word| FUELS.contains(&word.as_str()));
        Some(if holds_fuel { Self::Carried } else { category })
    }
}
