//! Lines of text as masks, for the headset's panels and the labels on a sheet.

pub(crate) mod fonts;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use ab_glyph::{Font, FontRef, ScaleFont, point};
use image::GrayImage;

use fonts::{find_fonts, is_built_in};

/// A line's height in pixels. A headset shows a panel's line about half as large.
const HEIGHT: f32 = 56.0;
/// Clear pixels at each end, so that shrinking does not smear the first and last letters.
const MARGIN: f32 = 6.0;
/// The first font is struck at these offsets, since so light a face alone shimmers in a headset.
const STRIKES: [[f32; 2]; 3] = [[-0.9, 0.0], [0.9, 0.0], [0.0, -1.0]];
const MAX_KEPT: usize = 128;

pub struct TextRasterizer {
    /// A letter is taken from the first that has it.
    fonts: Vec<FontRef<'static>>,
    /// The letters for which a font has been asked for.
    asked: HashSet<char>,
    masks: HashMap<String, Arc<GrayImage>>,
}

impl Default for TextRasterizer {
    fn default() -> Self {
        Self::new()
    }
}

impl TextRasterizer {
    pub fn new() -> Self {
        Self { fonts: fonts::known(0), asked: HashSet::new(), masks: HashMap::new() }
    }

    /// Has the fonts for `text`, and waits for them if need be.
    pub fn of(text: &str) -> Self {
        find_fonts(text);
        Self::new()
    }

    /// Looks for the fonts for `text` on another thread, and takes up those that have been found.
    pub fn learn_aside(&mut self, text: &str) {
        if text.is_ascii() {
            return;
        }
        let lacking: String = text
            .chars()
            .filter(|&letter| self.asked.insert(letter) && !is_built_in(letter))
            .collect();
        if !lacking.is_empty() {
            std::thread::spawn(move || find_fonts(&lacking));
        }
        let found = fonts::known(self.fonts.len());
        if !found.is_empty() {
            self.fonts.extend(found);
            self.masks.clear();
        }
    }

    /// Which font has a letter, and the scale at which its em matches the first's in a line of 1.
    fn font_of(&self, letter: char) -> (usize, f32) {
        let index = self.fonts.iter().position(|font| fonts::has(font, letter)).unwrap_or(0);
        let ems = |font: &FontRef<'_>| font.height_unscaled() / font.units_per_em().unwrap_or(1e3);
        (index, ems(&self.fonts[index]) / ems(&self.fonts[0]))
    }

    /// In units of a line's height.
    fn advance(&self, letter: char) -> f32 {
        let (index, scale) = self.font_of(letter);
        self.fonts[index].as_scaled(scale).h_advance(self.fonts[index].glyph_id(letter))
    }

    /// In units of a line's height.
    pub fn width(&self, line: &str) -> f32 {
        line.chars().map(|letter| self.advance(letter)).sum()
    }

    /// Breaks `text` into at most `max` lines, each `room` times as wide as it is high. What does not
    /// fit becomes an ellipsis.
    pub fn wrap(&self, text: &str, room: f32, max: usize) -> Vec<String> {
        let mut rest = text.trim();
        let mut lines = Vec::new();
        while !rest.is_empty() && lines.len() < max {
            let is_last = lines.len() + 1 == max;
            let overflow = |room: f32| {
                let mut width = 0.0;
                let beyond = rest.char_indices().find(|&(at, letter)| {
                    width += self.advance(letter);
                    at > 0 && width > room
                });
                beyond.map(|(at, _)| at)
            };
            let (end, mark) = match overflow(room) {
                None => (rest.len(), ""),
                Some(end) if is_last => (overflow(room - self.advance('…')).unwrap_or(end), "…"),
                Some(end) => (rest[..end].rfind(' ').unwrap_or(end), ""),
            };
            lines.push(rest[..end].replace(char::is_control, " ") + mark);
            rest = rest[end..].trim_start();
        }
        lines
    }

    pub fn mask(&mut self, line: &str) -> Arc<GrayImage> {
        if let Some(mask) = self.masks.get(line) {
            return mask.clone();
        }
        if self.masks.len() >= MAX_KEPT {
            self.masks.clear();
        }
        let mask = Arc::new(self.strike(line));
        self.masks.insert(line.into(), mask.clone());
        mask
    }

    fn strike(&self, line: &str) -> GrayImage {
        let width = HEIGHT * self.width(line) + 2.0 * MARGIN;
        let mut mask = GrayImage::new(width.ceil() as u32, HEIGHT as u32);
        let mut pen = MARGIN;
        let baseline = self.fonts[0].as_scaled(HEIGHT).ascent() - 2.0;
        for letter in line.chars() {
            let (index, scale) = self.font_of(letter);
            let font = &self.fonts[index];
            let strikes = if index == 0 { &STRIKES[..] } else { &[[0.0; 2]] };
            let outlines = strikes.iter().filter_map(|[x, y]| {
                let at = point(pen + x, baseline + y);
                font.outline_glyph(
                    font.glyph_id(letter).with_scale_and_position(HEIGHT * scale, at),
                )
            });
            for outline in outlines {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, coverage| {
                    let at = (x.checked_add_signed(corner.x as i32))
                        .zip(y.checked_add_signed(corner.y as i32));
                    if let Some(pixel) = at.and_then(|(x, y)| mask.get_pixel_mut_checked(x, y)) {
                        pixel[0] = pixel[0].max((coverage * 255.0) as u8);
                    }
                });
            }
            pen += HEIGHT * self.advance(letter);
        }
        mask
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_breaks_between_words_and_never_leaves_its_room() {
        let mut text_rasterizer = TextRasterizer::new();
        assert_eq!(text_rasterizer.wrap("Captured the pistol", 6.5, 2), ["Captured the", "pistol"]);
        assert!(text_rasterizer.wrap(" ", 6.0, 2).is_empty());
        for text in ["ü".repeat(900), "a\nb ".repeat(90), "刀".repeat(50)] {
            let lines = text_rasterizer.wrap(&text, 6.0, 2);
            assert!(lines.len() == 2 && lines[1].ends_with('…'), "{lines:?}");
            for line in lines {
                assert!(
                    text_rasterizer.mask(&line).width() as f32 <= 6.0 * HEIGHT + 2.0 * MARGIN + 1.0
                );
            }
        }
        assert!(text_rasterizer.mask("Undo").iter().filter(|&&ink| ink == 255).count() > 500);
    }

    #[test]
    #[ignore = "needs a CJK font"]
    fn a_sign_takes_up_a_cjk_font_without_waiting_for_it() {
        let mut text_rasterizer = TextRasterizer::new();
        for pair in [["剑", "杯"], ["け", "ん"], ["검", "컵"]] {
            // Until then both are the same box.
            let differ = (0..6000).any(|_| {
                std::thread::sleep(std::time::Duration::from_millis(10));
                text_rasterizer.learn_aside(&pair.concat());
                text_rasterizer.mask(pair[0]) != text_rasterizer.mask(pair[1])
            });
            assert!(differ, "{pair:?}");
        }
    }
}
