//! The command line's spellings. Scripts depend on them: add, and never change.

use std::{net::SocketAddr, path::PathBuf};

use clap::{Parser, Subcommand, ValueEnum, builder::TypedValueParser, error::ErrorKind};
use glam::Vec3;
use gripwright_export::Format;
use gripwright_fit::GraspKind;
use gripwright_library::ItemName;
use gripwright_review::{Code, listening_address};
use gripwright_runtime::{Side, internal::ControllerKind};

/// Author how a VR hand holds each prop, once, for any rig and any engine.
///
/// With no command, opens the editor. ITEM is NAME for a free pose or PROP/GRIP for a grip; a slash
/// within a name is written \/.
#[derive(Parser)]
#[command(name = "gripwright", version, args_conflicts_with_subcommands = true)]
pub struct Args {
    /// The library to edit. The default is an unsaved copy of the starter library
    #[arg(value_parser = library_path)]
    pub library: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

impl Args {
    /// Exits on wrong usage. Left to itself, the parser blames a mistyped command on the next word.
    pub fn read() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            let first = Self::try_parse_from(std::env::args_os().take(2)).err();
            first.filter(|error| error.kind() == ErrorKind::ValueValidation).unwrap_or(error).exit()
        })
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Say what is in a model file or a take
    Inspect(Inspect),
    /// Make a library that holds only the free hand's poses
    New(New),
    /// Add a prop to a library
    AddProp(AddProp),
    /// Add a further pair of hands to a library
    AddRig(AddRig),
    /// Add an animated character to a library, and list its clips
    AddCharacter(AddCharacter),
    /// Read poses or a grip off any rigged hand, or out of a joint capture
    Import(Import),
    /// Make the other side of a grip or pose, and link it
    Mirror(Mirror),
    /// Make a grasp on a prop, or refit an existing grip
    Fit(Fit),
    /// Refit every grip that fails its check and is not approved
    Refit(Refit),
    /// Find the aim of every grip, or find, set or clear that of one
    Aim(Aim),
    /// Drop a further rig's corrections, so that it plays automatic refits again
    Reset(Reset),
    /// Find the models and scripts that have moved
    Relink(Relink),
    /// Merge two edits of a library into OURS, as git's merge driver, and exit with 1 on a conflict
    Merge(Merge),
    /// Measure every grip and check every behaviour, and exit with 1 if any fails
    Check(Check),
    /// Play one item and write it as a glTF scene
    Bake(Bake),
    /// Draw one item, or a labelled sheet of all
    Render(Render),
    /// Compile a library for a game
    Export(Export),
    /// Try a library in an OpenXR headset, without the editor
    Xr(Xr),
    /// Play a take with no headset or window, and list its grabs
    Replay(Replay),
    /// Check OpenGL and OpenXR, and say how to fix them
    Doctor,
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
pub struct Inspect {
    pub model: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct New {
    pub library: PathBuf,
    /// A model with one hand or both. A side that no model holds is the other one reflected
    #[arg(long = "hand", value_name = "MODEL")]
    pub hands: Vec<PathBuf>,
    /// Resize the hands to this length from wrist to fingertip
    #[arg(long, value_name = "METRES", value_parser = positive)]
    pub hand_size: Option<f32>,
    #[command(flatten)]
    pub parts: Parts,
}

#[derive(clap::Args)]
pub struct AddProp {
    pub library: PathBuf,
    pub model: PathBuf,
    /// The prop's name. The default is the file's
    #[arg(long, value_name = "PROP")]
    pub name: Option<String>,
    /// Resize the prop so that its longest side is this long
    #[arg(long, value_name = "METRES", value_parser = positive)]
    pub size: Option<f32>,
    #[command(flatten)]
    pub parts: Parts,
}

#[derive(clap::Args)]
pub struct Parts {
    /// A node of the model that is neither drawn nor touched
    #[arg(long, value_name = "NODE")]
    pub leave_out: Vec<String>,
    /// A collider, lower level of detail or hidden node that counts after all
    #[arg(long, value_name = "NODE")]
    pub take_back: Vec<String>,
}

#[derive(clap::Args)]
pub struct Merge {
    /// The common ancestor, which is git's %O
    pub base: PathBuf,
    /// Our version, %A. It gets the result
    pub ours: PathBuf,
    /// Their version, %B
    pub theirs: PathBuf,
}

#[derive(clap::Args)]
pub struct AddRig {
    pub library: PathBuf,
    /// A model with one hand or both. A side that no model holds is the other one reflected
    #[arg(required = true, num_args = 1..=2, value_name = "MODEL")]
    pub hands: Vec<PathBuf>,
    /// The rig's name. The default is the file's
    #[arg(long, value_name = "NAME")]
    pub name: Option<String>,
    /// Resize the hands to this length from wrist to fingertip
    #[arg(long, value_name = "METRES", value_parser = positive)]
    pub hand_size: Option<f32>,
    #[command(flatten)]
    pub parts: Parts,
}

#[derive(clap::Args)]
pub struct AddCharacter {
    pub library: PathBuf,
    pub model: PathBuf,
    /// The character's name. The default is the file's
    #[arg(long, value_name = "CHARACTER")]
    pub name: Option<String>,
    /// Further files of clips, whose bones are named as the model's are
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub clips: Vec<PathBuf>,
    /// Resize the character to this height
    #[arg(long, value_name = "METRES", value_parser = positive)]
    pub height: Option<f32>,
    /// The bone whose travel in a clip moves the character. The default is found in the clips
    #[arg(long, value_name = "BONE")]
    pub root_bone: Option<String>,
    /// The library's behaviour that it plays. The default is a new one, made from its clips
    #[arg(long, value_name = "NAME")]
    pub behavior: Option<String>,
}

#[derive(clap::Args)]
pub struct Import {
    pub library: PathBuf,
    /// A rigged hand, or WebXR or OpenXR joints in JSON. For a grip, its world space is prop space
    pub model: PathBuf,
    #[arg(required_unless_present = "all")]
    pub item: Option<ItemName>,
    /// Add every animation or captured pose as a new pose, and print their names
    #[arg(long, conflicts_with_all = ["item", "animation"])]
    pub all: bool,
    /// Which hand to read. The default is the only one that is there or moves, or else the right
    #[arg(long, value_parser = side())]
    pub side: Option<Side>,
    /// Read the last frame of this animation or captured pose, instead of the nodes as they stand
    #[arg(long, value_name = "NAME")]
    pub animation: Option<String>,
    /// Change the grip even if it is approved
    #[arg(long)]
    pub force: bool,
}

#[derive(clap::Args)]
pub struct Mirror {
    pub library: PathBuf,
    pub item: ItemName,
    /// The side to keep
    #[arg(long, value_name = "SIDE", value_parser = side())]
    pub from: Side,
    /// x is the plane x = 0 of prop space. The default is the prop's own plane of symmetry
    #[arg(long)]
    pub plane: Option<PlaneName>,
    /// Change the grip even if it is approved
    #[arg(long)]
    pub force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum PlaneName {
    X,
    Y,
    Z,
}

#[derive(clap::Args)]
pub struct Fit {
    pub library: PathBuf,
    #[arg(value_name = "PROP/GRIP", value_parser = grip_name)]
    pub grip: ItemName,
    /// Fit only this hand. The default is both
    #[arg(long, value_parser = side())]
    pub side: Option<Side>,
    /// Grasp the surface nearest to this point of prop space, in metres
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub at: Option<Vec3>,
    /// The type of grasp. The default goes by the prop's shape
    #[arg(long, value_parser = kind())]
    pub kind: Option<GraspKind>,
    /// Put the thumb towards the other end
    #[arg(long)]
    pub flip: bool,
    /// Turn the hand about the handle
    #[arg(long, value_name = "DEGREES", value_parser = finite, allow_hyphen_values = true)]
    pub roll: Option<f32>,
    /// Make it the supporting grip that goes with this grip of the same prop. Without --side, --at is
    /// where the left hand goes
    #[arg(long, value_name = "GRIP")]
    pub with: Option<String>,
    /// Fit it on this rig. On any but the first, the result is that rig's own version
    #[arg(long, value_name = "NAME")]
    pub rig: Option<String>,
    /// Change the grip even if it is approved, and replace another hand that was made to differ
    #[arg(long)]
    pub force: bool,
}

#[derive(clap::Args)]
pub struct Refit {
    pub library: PathBuf,
    /// Refit this rig's versions. The default is the first rig's source grips
    #[arg(long, value_name = "NAME")]
    pub rig: Option<String>,
}

#[derive(clap::Args)]
pub struct Aim {
    pub library: PathBuf,
    /// The default is every grip whose aim was not set or cleared by its author
    #[arg(value_name = "PROP/GRIP", value_parser = grip_name)]
    pub grip: Option<ItemName>,
    /// The direction of prop space that follows the controller's ray
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "grip", group = "change")]
    pub forward: Option<Vec3>,
    /// The direction of prop space that is then up. The default is 0,1,0
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "forward")]
    pub up: Option<Vec3>,
    /// The only hand that --forward or --clear is for
    #[arg(long, value_parser = side(), requires = "change")]
    pub side: Option<Side>,
    /// Let the prop sit in the hand as it was fitted
    #[arg(long, requires = "grip", group = "change", conflicts_with = "up")]
    pub clear: bool,
}

#[derive(clap::Args)]
pub struct Reset {
    pub library: PathBuf,
    /// The default is every grip
    #[arg(value_name = "PROP/GRIP", value_parser = grip_name)]
    pub grip: Option<ItemName>,
    #[arg(long, value_name = "NAME")]
    pub rig: String,
    /// Only the versions that are older than their source grip
    #[arg(long)]
    pub outdated: bool,
}

#[derive(clap::Args)]
pub struct Relink {
    pub library: PathBuf,
    /// A folder to search, or where one missing file is now. Those that moved with it follow
    #[arg(value_name = "FOLDER|FILE")]
    pub place: PathBuf,
    /// The end of the path that FILE replaces. The default is the only one, or the one of that name
    #[arg(long, value_name = "PATH")]
    pub missing: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Check {
    pub library: PathBuf,
    /// The controller that each aim is measured against
    #[arg(long, value_parser = controller(), default_value = "touch")]
    pub controller: ControllerKind,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct Bake {
    pub library: PathBuf,
    #[arg(required_unless_present = "grab")]
    pub item: Option<ItemName>,
    /// In place of an item, let the runtime take this prop by its mesh, as if it had no grip
    #[arg(long, value_name = "PROP", requires = "at", conflicts_with_all = ["item", "refit", "controller", "layers"])]
    pub grab: Option<String>,
    /// The point of the prop that the hand goes to, in metres
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "grab")]
    pub at: Option<Vec3>,
    #[arg(long, value_parser = side())]
    pub side: Side,
    /// The hand to play it on. The default is the library's first rig
    #[arg(long, value_name = "MODEL")]
    pub hand: Option<PathBuf>,
    /// The library's rig to play it on
    #[arg(long, value_name = "NAME", conflicts_with = "hand")]
    pub rig: Option<String>,
    /// Refit the grip for this hand first
    #[arg(long)]
    pub refit: bool,
    /// Hold it on this controller, and write the scene in the controller's aim space
    #[arg(long, value_parser = controller())]
    pub controller: Option<ControllerKind>,
    /// Blend in a layer, by a weight from 0 to 1
    #[arg(long = "layer", value_name = "NAME=WEIGHT", value_parser = layer_weight)]
    pub layers: Vec<(String, f32)>,
    #[arg(short, long, value_name = "OUT.glb")]
    pub output: PathBuf,
}

#[derive(clap::Args)]
pub struct Render {
    pub library: PathBuf,
    pub item: Option<ItemName>,
    /// Draw only this hand
    #[arg(long, value_parser = side())]
    pub side: Option<Side>,
    /// The library's rig to draw. The default is the first
    #[arg(long, value_name = "NAME")]
    pub rig: Option<String>,
    #[arg(short, long, value_name = "OUT.png")]
    pub output: PathBuf,
}

#[derive(clap::Args)]
pub struct Export {
    pub library: PathBuf,
    #[arg(long, value_parser = format())]
    pub format: Format,
    /// A hand to refit the grips for. A pack lists it beside the library's rigs, and an engine gets
    /// it in their place
    #[arg(long = "hand", value_name = "MODEL")]
    pub hands: Vec<PathBuf>,
    /// The library's rig that any format but pack and json gets. The default is the first
    #[arg(long, value_name = "NAME", conflicts_with = "hands")]
    pub rig: Option<String>,
    /// Write the props' models too, into a gltf or godot folder
    #[arg(long)]
    pub with_props: bool,
    /// Name the joints of a json export as WebXR does
    #[arg(long)]
    pub webxr: bool,
    /// Write the JSON Schema beside a json export
    #[arg(long)]
    pub with_schema: bool,
    /// Export again whenever the library or one of its models or scripts changes
    #[arg(long)]
    pub watch: bool,
    /// A file for pack and json, a folder, .glb or .gltf for gltf, and a folder for the others
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
}

#[derive(clap::Args)]
pub struct Xr {
    /// The default is the starter library
    pub library: Option<PathBuf>,
    /// End after playing for this long
    #[arg(long, value_name = "N", value_parser = positive)]
    pub seconds: Option<f32>,
    /// Print one JSON event a line
    #[arg(long)]
    pub json: bool,
    /// Record the head and the hands as a take
    #[arg(long, value_name = "FILE.griptake")]
    pub record: Option<PathBuf>,
    /// Start with the sticks steering this character
    #[arg(long, value_name = "CHARACTER")]
    pub drive: Option<String>,
    #[command(flatten)]
    pub review: Review,
}

#[derive(clap::Args)]
pub struct Replay {
    pub take: PathBuf,
    /// The default is the starter library
    pub library: Option<PathBuf>,
    /// End this far in
    #[arg(long, value_name = "N", value_parser = positive)]
    pub seconds: Option<f32>,
    /// Print one JSON event a line
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub review: Review,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Review together")]
pub struct Review {
    /// Host a review, and print its code
    #[arg(long, conflicts_with = "join")]
    pub host: bool,
    /// Where to host: PORT, IP or IP:PORT. The default is 127.0.0.1:27460, which only this computer
    /// reaches; 0.0.0.0 lets other computers join
    #[arg(long, value_name = "ADDRESS", requires = "host", conflicts_with = "join", value_parser = listening_address)]
    pub listen: Option<SocketAddr>,
    /// Join the review at HOST or HOST:PORT
    #[arg(long, value_name = "ADDRESS", requires = "code")]
    pub join: Option<String>,
    /// The host's code
    #[arg(long, requires = "join", conflicts_with = "host")]
    pub code: Option<Code>,
    /// What the others see you as. The default is your login
    #[arg(long)]
    pub name: Option<String>,
}

/// A bare word that is no file is a mistyped command.
fn library_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    if text.contains(['.', '/', '\\']) || path.exists() {
        Ok(path)
    } else {
        Err("there is no such command or library")
    }
}

fn side() -> impl TypedValueParser<Value = Side> {
    clap::builder::PossibleValuesParser::new(Side::ALL.map(Side::name))
        .map(|name| if name == "left" { Side::Left } else { Side::Right })
}

fn kind() -> impl TypedValueParser<Value = GraspKind> {
    clap::builder::PossibleValuesParser::new(GraspKind::ALL.map(GraspKind::name))
        .try_map(|name| GraspKind::from_name(&name).ok_or("unknown"))
}

fn controller() -> impl TypedValueParser<Value = ControllerKind> {
    clap::builder::PossibleValuesParser::new(ControllerKind::ALL.map(ControllerKind::name)).try_map(
        |name| ControllerKind::ALL.into_iter().find(|kind| kind.name() == name).ok_or("unknown"),
    )
}

fn layer_weight(text: &str) -> Result<(String, f32), &'static str> {
    let (name, weight) = text.rsplit_once('=').ok_or("expected NAME=WEIGHT, as in trigger=1")?;
    let weight = finite(weight).ok().filter(|weight| (0.0..=1.0).contains(weight));
    Ok((name.into(), weight.ok_or("expected a weight from 0 to 1")?))
}

fn format() -> impl TypedValueParser<Value = Format> {
    let value =
        |format: Format| clap::builder::PossibleValue::new(format.name()).help(format.purpose());
    clap::builder::PossibleValuesParser::new(Format::ALL.map(value)).try_map(|name| {
        Format::ALL.into_iter().find(|format| format.name() == name).ok_or("unknown")
    })
}

fn grip_name(text: &str) -> Result<ItemName, String> {
    Some(text.parse::<ItemName>()?)
        .filter(|name| name.prop.is_some())
        .ok_or_else(|| "expected PROP/GRIP".into())
}

fn finite(text: &str) -> Result<f32, &'static str> {
    text.trim().parse().ok().filter(|number: &f32| number.abs() <= 1e9).ok_or("expected a number")
}

fn positive(text: &str) -> Result<f32, &'static str> {
    finite(text).ok().filter(|&number| number > 0.0).ok_or("expected a positive number")
}

fn point(text: &str) -> Result<Vec3, &'static str> {
    let numbers = text.split(',').map(finite).collect::<Result<Vec<f32>, _>>().ok();
    numbers
        .and_then(|numbers| <[f32; 3]>::try_from(numbers).ok())
        .map(Vec3::from)
        .ok_or("expected three numbers, as in 0,0.05,-0.02")
}
