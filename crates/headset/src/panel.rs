//! Rows of buttons and text that float in the world. A panel faces along its +Z.

use glam::{Mat3, Mat4, Quat, Vec2, Vec3};
use gripwright_render::{Color, TextRasterizer, UiQuad};
use gripwright_runtime::internal::Rigid;

use crate::tool_kind::ToolKind;

/// Sizes are in metres. A button is wider and taller than a fingertip.
pub(super) const WIDTH: f32 = 0.19;
const BUTTON: f32 = 0.026;
const STEPPER: f32 = 0.034;
const GAP: f32 = 0.004;
const BORDER: f32 = 0.007;
const LINE: f32 = 0.0125;
const NOTE_LINE: f32 = 0.011;

const PLATE: Color = [22, 24, 28, 245];
const RIM: Color = [96, 102, 116, 255];
const KEY: Color = [58, 61, 69, 255];
const KEY_OFF: Color = [36, 38, 43, 255];
const KEY_MAIN: Color = [52, 101, 164, 255];
const KEY_HOVERED: Color = [92, 148, 220, 255];
const INK: Color = [244, 246, 250, 255];
const INK_OFF: Color = [112, 116, 126, 255];
const INK_NOTE: Color = [255, 226, 140, 255];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    StepProp(isize),
    StepGrip(isize),
    StepSteered(isize),
    Begin(ToolKind),
    Mirror,
    Undo,
    Redo,
    Recentre,
    Countdown,
    Keep,
    KeepBoth,
    Reset,
    Cancel,
}

#[derive(Clone, Copy)]
pub(super) struct Button {
    pub label: &'static str,
    pub action: Action,
    pub enabled: bool,
}

impl Button {
    pub fn new(label: &'static str, action: Action) -> Self {
        Self { label, action, enabled: true }
    }

    pub fn when(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }
}

enum Content {
    Button(Button),
    Title(String),
    /// With how many lines it has room for.
    Note(String, usize),
}

struct Cell {
    /// From the middle of the panel's top edge.
    centre: Vec2,
    size: Vec2,
    content: Content,
}

pub(super) struct Panel {
    /// The middle of the top edge.
    pub world_from_panel: Rigid,
    cells: Vec<Cell>,
    /// How far down the next row starts.
    filled: f32,
}

/// An upright frame at a point, whose +Z is towards the eyes.
pub(super) fn facing(position: Vec3, eyes: Vec3) -> Rigid {
    let z = (eyes - position).normalize_or(Vec3::Z);
    let x = Vec3::Y.cross(z).normalize_or(Vec3::X);
    Rigid::new(position, Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)))
}

impl Panel {
    pub fn new(world_from_panel: Rigid) -> Self {
        Self { world_from_panel, cells: Vec::new(), filled: BORDER }
    }

    /// Cells with no width share what is left.
    fn row(mut self, height: f32, cells: Vec<(Option<f32>, Content)>) -> Self {
        let fixed: f32 = cells.iter().map(|cell| cell.0.unwrap_or_default() + GAP).sum();
        let sharing = cells.iter().filter(|cell| cell.0.is_none()).count();
        let share = (WIDTH - 2.0 * BORDER + GAP - fixed) / sharing as f32;
        let mut left = BORDER - WIDTH / 2.0;
        for (width, content) in cells {
            let size = Vec2::new(width.unwrap_or(share), height);
            let centre = Vec2::new(left + size.x / 2.0, -self.filled - height / 2.0);
            self.cells.push(Cell { centre, size, content });
            left += size.x + GAP;
        }
        self.filled += height + GAP;
        self
    }

    pub fn buttons(self, buttons: &[Button]) -> Self {
        self.row(BUTTON, buttons.iter().map(|&button| (None, Content::Button(button))).collect())
    }

    /// A name between buttons that go back and on.
    pub fn stepper(self, name: String, [back, on]: [Button; 2]) -> Self {
        let [back, on] = [back, on].map(|button| (Some(STEPPER), Content::Button(button)));
        self.row(BUTTON, vec![back, (None, Content::Title(name)), on])
    }

    pub fn title(self, text: String) -> Self {
        self.row(1.4 * LINE, vec![(None, Content::Title(text))])
    }

    pub fn note(self, text: String, lines: usize) -> Self {
        self.row(lines as f32 * NOTE_LINE, vec![(None, Content::Note(text, lines))])
    }

    fn size(&self) -> Vec2 {
        Vec2::new(WIDTH, self.filled - GAP + BORDER)
    }

    /// Whether a point of the panel's plane is within `margin` of it.
    pub fn covers(&self, point: Vec2, margin: f32) -> bool {
        let half = self.size() / 2.0;
        (point + Vec2::Y * half.y).abs().cmple(half + margin).all()
    }

    fn each_button(&self) -> impl Iterator<Item = (&Cell, Button)> {
        self.cells.iter().filter_map(|cell| match cell.content {
            Content::Button(button) if button.enabled => Some((cell, button)),
            _ => None,
        })
    }

    pub fn action_at(&self, point: Vec2) -> Option<Action> {
        let is_under =
            |cell: &Cell| (point - cell.centre).abs().cmple((cell.size + GAP) / 2.0).all();
        self.each_button().find(|(cell, _)| is_under(cell)).map(|(_, button)| button.action)
    }

    pub fn world_from_button(&self, label: &str) -> Option<Rigid> {
        let (cell, _) = self.each_button().find(|(_, button)| button.label == label)?;
        Some(self.world_from_panel * Rigid::new(cell.centre.extend(0.0), Quat::IDENTITY))
    }

    /// Its titles and notes.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter_map(|cell| match &cell.content {
            Content::Title(text) | Content::Note(text, _) => Some(text.as_str()),
            Content::Button(_) => None,
        })
    }

    pub fn shape(&self, centre: Vec2, size: Vec2, rounding: f32, color: Color) -> UiQuad {
        let world_from_quad =
            self.world_from_panel.matrix() * Mat4::from_translation(centre.extend(0.0));
        UiQuad { world_from_quad, size, rounding, color, mask: None }
    }

    pub fn ui_quads(
        &self,
        rasterizer: &mut TextRasterizer,
        hovered: &[Option<Action>],
    ) -> Vec<UiQuad> {
        let size = self.size();
        let middle = Vec2::NEG_Y * self.size().y / 2.0;
        let mut ui_quads = vec![
            self.shape(middle, size + 0.0016, 0.0098, RIM),
            self.shape(middle, size, 0.009, PLATE),
        ];
        for cell in &self.cells {
            let (text, height, max, ink) = match &cell.content {
                Content::Title(text) => (text.as_str(), 1.1 * LINE, 1, INK),
                Content::Note(text, lines) => (text.as_str(), NOTE_LINE, *lines, INK_NOTE),
                Content::Button(button) => {
                    ui_quads.push(self.shape(cell.centre, cell.size, 0.005, fill(button, hovered)));
                    let (text, height) = face(button);
                    (text, height, 1, if button.enabled { INK } else { INK_OFF })
                }
            };
            rasterizer.learn_aside(text);
            let lines = rasterizer.wrap(text, cell.size.x / height, max);
            for (index, line) in lines.iter().enumerate() {
                let mask = rasterizer.mask(line);
                let size = Vec2::new(mask.width() as f32 / mask.height() as f32, 1.0) * height;
                let rise = ((lines.len() - 1) as f32 / 2.0 - index as f32) * height;
                let shape = self.shape(cell.centre + Vec2::Y * rise, size, 0.0, ink);
                ui_quads.push(UiQuad { mask: Some(mask), ..shape });
            }
        }
        ui_quads
    }
}

/// What is written on a button, and how high.
fn face(button: &Button) -> (&'static str, f32) {
    match button.action {
        Action::StepProp(by) | Action::StepGrip(by) | Action::StepSteered(by) => {
            (if by < 0 { "‹" } else { "›" }, BUTTON)
        }
        _ => (button.label, LINE),
    }
}

fn fill(button: &Button, hovered: &[Option<Action>]) -> Color {
    match button.action {
        _ if !button.enabled => KEY_OFF,
        action if hovered.contains(&Some(action)) => KEY_HOVERED,
        Action::Begin(ToolKind::Capture) | Action::Countdown | Action::Keep => KEY_MAIN,
        _ => KEY,
    }
}
