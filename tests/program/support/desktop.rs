//! The editor's real window, worked with xdotool and watched through screenshots.

use std::{fs, path::Path, process::Command};

use image::{Rgb, RgbImage};

use super::{
    Folder, Ran,
    monado::{Running, eventually},
};

/// Where the window is put. The compositor's then covers only its top left corner.
const ORIGIN: [u32; 2] = [520, 220];

fn xdotool(line: &str) -> Option<String> {
    let ran = Ran::of(Command::new("xdotool").args(line.split_whitespace()));
    (ran.code == Some(0)).then(|| ran.stdout.trim().into())
}

fn window_named(pattern: &str) -> Option<String> {
    Some(xdotool(&format!("search --onlyvisible --name {pattern}"))?.lines().next()?.into())
}

/// Cut from the whole screen: asked for a window that has gone, `import` waits for a click.
fn picture_of(window: &str) -> Option<RgbImage> {
    let geometry = xdotool(&format!("getwindowgeometry --shell {window}"))?;
    let field = |name| geometry.lines().find_map(|line| line.strip_prefix(name)?.parse().ok());
    let x: u32 = field("X=")?;
    let y = field("Y=")?;
    let width = field("WIDTH=")?;
    let height = field("HEIGHT=")?;
    let crop = format!("{width}x{height}+{x}+{y}");
    let arguments = ["-silent", "-window", "root", "-crop", &crop, "-depth", "8", "rgb:-"];
    RgbImage::from_raw(width, height, Command::new("import").args(arguments).output().ok()?.stdout)
}

/// Both eyes, side by side.
pub fn compositor() -> Option<RgbImage> {
    picture_of(&window_named("^Monado$")?)
}

/// How many pixels differ plainly.
pub fn difference(a: &RgbImage, b: &RgbImage) -> usize {
    let differ = |(a, b): &(&Rgb<u8>, &Rgb<u8>)| (0..3).any(|i| a[i].abs_diff(b[i]) > 20);
    a.pixels().zip(b.pixels()).filter(differ).count()
}

/// Leaves a picture in the target folder, for people to look at.
pub fn keep(name: &str, picture: &RgbImage) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("screenshots");
    fs::create_dir_all(&folder).unwrap();
    picture.save(folder.join(format!("{name}.png"))).unwrap();
}

pub struct Editor {
    process: Running,
    window: String,
}

impl Editor {
    pub fn start(folder: &Folder, arguments: &str) -> Self {
        let process = Running(folder.command(arguments).spawn().unwrap());
        let window = eventually("the editor's window", || window_named("Gripwright$"));
        let [x, y] = ORIGIN;
        xdotool(&format!("windowmove --sync {window} {x} {y} windowfocus --sync {window}"))
            .unwrap();
        let editor = Self { process, window };
        editor.point_at([0, 0]);
        editor
    }

    pub fn press(&self, keys: &str) {
        xdotool(&format!("key {keys}")).unwrap();
    }

    pub fn point_at(&self, [x, y]: [u32; 2]) {
        xdotool(&format!("mousemove {} {}", ORIGIN[0] + x, ORIGIN[1] + y)).unwrap();
    }

    pub fn picture(&self) -> RgbImage {
        picture_of(&self.window).expect("the editor's window is gone")
    }

    /// Polls the window's picture until `find` gives something.
    #[track_caller]
    pub fn look_for<T>(&self, what: &str, find: impl Fn(&RgbImage) -> Option<T>) -> T {
        eventually(what, || find(&self.picture()))
    }

    fn title(&self) -> String {
        xdotool(&format!("getwindowname {}", self.window)).expect("the editor's window is gone")
    }

    #[track_caller]
    pub fn await_title(&self, document: &str) {
        let title = format!("{document} - Gripwright");
        eventually(&title, || (self.title() == title).then_some(()));
    }

    pub fn is_unsaved(&self) -> bool {
        self.title().contains('*')
    }

    /// Waits for an edit, and saves it.
    #[track_caller]
    pub fn save_the_edit(&self) {
        eventually("an edit", || self.is_unsaved().then_some(()));
        // Keys do nothing in the frame in which a drag ends.
        eventually("the save", || {
            self.press("ctrl+s");
            (!self.is_unsaved()).then_some(())
        });
    }

    /// Drags from a point of a saved library's window, until that has made an edit.
    #[track_caller]
    pub fn drag(&self, [x, y]: [u32; 2], right: u32) {
        assert!(!self.is_unsaved());
        self.point_at([x, y]);
        xdotool("mousedown 1").unwrap();
        self.point_at([x + right, y]);
        eventually("the drag's edit", || self.is_unsaved().then_some(()));
        xdotool("mouseup 1").unwrap();
    }

    /// Opens the editor's own file chooser with `keys`, and gives it a path.
    #[track_caller]
    pub fn choose_file(&self, keys: &str, path: &Path) {
        self.press(keys);
        self.look_for("the file chooser", |picture| shows_file_list(picture).then_some(()));
        self.press("ctrl+a");
        let typed = Command::new("xdotool").args(["type", "--delay", "2"]).arg(path).status();
        assert!(typed.unwrap().success());
        self.press("Return");
        self.look_for("the chooser to close", |picture| (!shows_file_list(picture)).then_some(()));
    }

    #[track_caller]
    pub fn quit(mut self) {
        self.press("ctrl+q");
        assert_eq!(self.process.exit_code(), Some(0));
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if let (true, Some(picture)) = (std::thread::panicking(), picture_of(&self.window)) {
            keep("failed-editor", &picture);
            compositor().inspect(|picture| keep("failed-headset", picture));
        }
    }
}

/// The list is the only tall field of one dark colour near the middle, where the viewport has a gradient.
fn shows_file_list(picture: &RgbImage) -> bool {
    let x = picture.width() / 2 + 170;
    let height = picture.height();
    let column: Vec<_> = (height / 4..height * 3 / 4).map(|y| picture[(x, y)]).collect();
    column.chunk_by(PartialEq::eq).any(|run| run.len() > 170 && run[0][0] < 40)
}

/// The top left corner of the first block of this size, in reading order, whose pixels are all
/// `wanted`.
fn block(
    picture: &RgbImage,
    columns: std::ops::Range<u32>,
    wanted: impl Fn(u32, u32) -> bool,
    [width, height]: [u32; 2],
) -> Option<[u32; 2]> {
    let mut corners =
        (16..picture.height() - 16).flat_map(|y| columns.clone().map(move |x| [x, y]));
    corners.find(|[x, y]| (0..height).all(|dy| (0..width).all(|dx| wanted(x + dx, y + dy))))
}

/// The left end of the inspector's first slider, which is Curl: a thin blue bar.
pub fn curl_slider(picture: &RgbImage) -> Option<[u32; 2]> {
    let blue = |x, y| picture[(x, y)][2].saturating_sub(picture[(x, y)][0]) > 50;
    let thin = |x, y| blue(x, y) && !blue(x, y - 10) && !blue(x, y + 10);
    block(picture, picture.width() - 340..picture.width() - 40, thin, [30, 3])
        .map(|[x, y]| [x, y + 2])
}

/// The Move tool's middle handle: a flat white dot in the viewport.
pub fn move_handle(picture: &RgbImage) -> Option<[u32; 2]> {
    let flat_white = |x, y| {
        picture[(x, y)].0.iter().all(|&level| level > 225) && picture[(x, y)] == picture[(x + 1, y)]
    };
    block(picture, picture.width() / 4..picture.width() * 3 / 4, flat_white, [7, 7])
        .map(|[x, y]| [x + 4, y + 4])
}
