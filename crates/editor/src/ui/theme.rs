//! Colours by role, in the dark and the light theme, and the widgets' look.

use std::{cell::Cell, fmt::Debug};

use egui::{
    Color32, CornerRadius, FontId, Margin, Stroke, Style, TextStyle, Theme,
    epaint::FontColorTransferFunction, vec2,
};
use gripwright_render::Backdrop;

thread_local! {
    /// The theme of the frame that this thread is drawing.
    static SHOWN: Cell<Theme> = const { Cell::new(Theme::Dark) };
}

/// A role's colour in each theme. It converts to that of the frame that is being drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color {
    dark: Color32,
    light: Color32,
}

impl Color {
    const fn new([r, g, b]: [u8; 3], light: [u8; 3]) -> Self {
        let light = Color32::from_rgb(light[0], light[1], light[2]);
        Self { dark: Color32::from_rgb(r, g, b), light }
    }

    fn of(self, theme: Theme) -> Color32 {
        if theme == Theme::Dark { self.dark } else { self.light }
    }

    pub fn now(self) -> Color32 {
        self.of(SHOWN.get())
    }

    pub fn faded(self, opacity: f32) -> Color32 {
        self.now().gamma_multiply(opacity)
    }
}

impl From<Color> for Color32 {
    fn from(color: Color) -> Self {
        color.now()
    }
}

pub const PANEL: Color = Color::new([36, 38, 43], [241, 242, 245]);
pub const WELL: Color = Color::new([26, 27, 31], [255, 255, 255]);
pub const CONTROL: Color = Color::new([58, 61, 69], [217, 220, 227]);
pub const CONTROL_HOVERED: Color = Color::new([74, 78, 88], [197, 202, 212]);
pub const TEXT: Color = Color::new([222, 224, 228], [24, 26, 31]);
pub const TEXT_STRONG: Color = Color::new([255, 255, 255], [0, 0, 0]);
pub const TEXT_DIM: Color = Color::new([168, 172, 181], [84, 89, 100]);
pub const HEADING: Color = Color::new([124, 174, 246], [24, 90, 184]);
/// Behind what is selected or switched on.
pub const ACCENT: Color = Color::new([50, 97, 158], [146, 187, 242]);
/// A message in the status line.
pub const NOTICE: Color = Color::new([255, 232, 120], [20, 78, 168]);
/// Behind text that floats over the viewport.
pub const SCRIM: Color = Color {
    dark: Color32::from_black_alpha(170),
    light: Color32::from_rgba_premultiplied(215, 215, 215, 215),
};

pub const GOOD: Color = Color::new([96, 200, 120], [16, 108, 48]);
pub const CAUTION: Color = Color::new([240, 184, 72], [134, 82, 0]);
pub const BAD: Color = Color::new([255, 138, 128], [184, 28, 28]);
/// A finger that is near the prop and does not touch it.
pub const FLOATING: Color = Color::new([124, 174, 246], [24, 90, 184]);

const SKY: Color = Color::new([72, 77, 87], [226, 230, 236]);
const FLOOR: Color = Color::new([40, 43, 49], [188, 193, 202]);
pub const HANDLE: Color = Color::new([240, 242, 246], [255, 255, 255]);
pub const HANDLE_OUTLINE: Color32 = Color32::from_black_alpha(170);
pub const HANDLE_SELECTED: Color = Color::new([255, 168, 48], [214, 96, 0]);
pub const HANDLE_HOVERED: Color = Color::new([255, 232, 120], [172, 118, 0]);
/// A joint that is past its limits.
pub const HANDLE_STRAINED: Color = Color::new([244, 84, 76], [214, 32, 32]);
pub const FINGERTIP: Color = Color::new([96, 212, 232], [0, 116, 146]);
/// A surface or an axis, and the turn about it.
pub const GUIDE: Color = Color::new([204, 156, 255], [116, 48, 200]);
pub const GUIDE_TURN: Color = Color::new([255, 200, 96], [176, 92, 0]);
/// X, Y and Z; and bend, spread and twist.
pub const AXES: [Color; 3] = [
    Color::new([240, 84, 96], [208, 36, 52]),
    Color::new([128, 204, 72], [44, 128, 16]),
    Color::new([72, 144, 244], [24, 96, 216]),
];
const MIRROR_PLANE: Color = Color::new([120, 190, 255], [24, 110, 230]);

// The skin is lit alike in both themes.
pub const SKIN_SUNK: Color32 = Color32::from_rgb(244, 104, 96);
pub const SKIN_PRESSED: Color32 = Color32::from_rgb(240, 184, 72);
pub const SKIN_TOUCHING: Color32 = Color32::from_rgb(96, 200, 120);
pub const SKIN_FLOATING: Color32 = Color32::from_rgb(104, 160, 240);
pub const SKIN_FAR: Color32 = Color32::from_rgb(200, 196, 190);

pub const GRAPH_GRID: Color = Color::new([33, 35, 40], [235, 237, 241]);
pub const ACTIVE_STATE: Color = Color::new([30, 108, 62], [150, 218, 170]);
pub const ANY_STATE: Color = Color::new([44, 76, 96], [192, 222, 238]);

/// Behind the viewport and the thumbnails.
pub fn backdrop() -> Backdrop {
    Backdrop { top: SKY.now().to_array(), bottom: FLOOR.now().to_array() }
}

pub fn mirror_plane() -> gripwright_render::Color {
    let [red, green, blue, _] = MIRROR_PLANE.now().to_array();
    [red, green, blue, 56]
}

/// Comes before anything is drawn.
pub fn begin_frame(ctx: &egui::Context) {
    SHOWN.set(ctx.theme());
}

pub fn install(ctx: &egui::Context) {
    for theme in [Theme::Dark, Theme::Light] {
        ctx.style_mut_of(theme, |style| {
            measure(style);
            paint(style, theme);
        });
    }
}

fn measure(style: &mut Style) {
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.interact_size.y = 21.0;
    style.spacing.menu_margin = Margin::same(6);
    style.spacing.window_margin = Margin::same(10);
    // A bar that is always drawn shows that there is more.
    let scroll = &mut style.spacing.scroll;
    *scroll = egui::style::ScrollStyle::thin();
    scroll.foreground_color = true;
    scroll.floating_width = 3.0;
    scroll.fade.strength = 0.0;
    scroll.dormant_background_opacity = 0.0;
    scroll.active_background_opacity = 0.0;
    scroll.dormant_handle_opacity = 0.25;
    scroll.active_handle_opacity = 0.4;
    style.interaction.selectable_labels = false;
    style.text_styles.insert(TextStyle::Heading, FontId::proportional(16.0));
    style.text_styles.insert(TextStyle::Small, FontId::proportional(11.5));
}

fn paint(style: &mut Style, theme: Theme) {
    let visuals = &mut style.visuals;
    visuals.panel_fill = PANEL.of(theme);
    visuals.window_fill = PANEL.of(theme);
    visuals.extreme_bg_color = WELL.of(theme);
    visuals.selection.bg_fill = ACCENT.of(theme);
    visuals.selection.stroke = Stroke::new(1.0, TEXT_STRONG.of(theme));
    visuals.slider_trailing_fill = true;
    visuals.indent_has_left_vline = false;
    visuals.weak_text_color = Some(TEXT_DIM.of(theme));
    visuals.warn_fg_color = CAUTION.of(theme);
    visuals.error_fg_color = BAD.of(theme);
    visuals.window_shadow = visuals.popup_shadow;
    visuals.window_highlight_topmost = false;
    if theme == Theme::Light {
        // The face is light, and fades on a light panel.
        visuals.text_options.color_transfer_function = FontColorTransferFunction::Gamma(0.75);
    }
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = TEXT.of(theme);
    widgets.inactive.fg_stroke.color = TEXT.of(theme);
    for (widget, fill) in
        [(&mut widgets.inactive, CONTROL), (&mut widgets.hovered, CONTROL_HOVERED)]
    {
        widget.bg_fill = fill.of(theme);
        widget.weak_bg_fill = fill.of(theme);
        widget.corner_radius = CornerRadius::same(4);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ratio that WCAG 2 defines.
    fn contrast(a: Color32, b: Color32) -> f32 {
        let [a, b] = [a, b]
            .map(egui::Rgba::from)
            .map(|color| 0.2126 * color.r() + 0.7152 * color.g() + 0.0722 * color.b() + 0.05);
        a.max(b) / a.min(b)
    }

    #[test]
    fn text_and_guides_stand_out_in_both_themes() {
        let pairs: [(&[Color], &[Color], f32); 4] = [
            (
                &[TEXT_DIM, HEADING, NOTICE, GOOD, CAUTION, BAD, FLOATING, GUIDE],
                &[PANEL, WELL, CONTROL],
                4.5,
            ),
            (&[TEXT], &[PANEL, WELL, CONTROL_HOVERED, ACCENT, ACTIVE_STATE, ANY_STATE, SKY], 4.5),
            (&[GUIDE, GUIDE_TURN, FINGERTIP, HANDLE_SELECTED, HANDLE_HOVERED], &[SKY, FLOOR], 2.0),
            (&AXES, &[SKY, FLOOR], 2.0),
        ];
        for (inks, grounds, least) in pairs {
            for (ink, ground) in inks.iter().flat_map(|a| grounds.iter().map(move |b| (a, b))) {
                for theme in [Theme::Dark, Theme::Light] {
                    let ratio = contrast(ink.of(theme), ground.of(theme));
                    assert!(ratio >= least, "{ink:?} on {ground:?} in {theme:?}: {ratio}");
                }
            }
        }
    }
}
