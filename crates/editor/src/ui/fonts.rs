//! Adds the system's fonts once a letter is drawn that the built-in ones lack.

use std::collections::HashSet;

use egui::{
    Context, FontData, FontFamily, FullOutput, Shape,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
};
use gripwright_render::{find_fonts, is_built_in};

/// Reads what each frame has drawn, so names, paths, errors and half-composed text all count.
#[derive(Default)]
pub struct Fallback {
    seen: HashSet<char>,
}

impl Fallback {
    fn read(&mut self, shape: &Shape, lacking: &mut String) {
        match shape {
            Shape::Vec(shapes) => shapes.iter().for_each(|shape| self.read(shape, lacking)),
            Shape::Text(text) if !text.galley.text().is_ascii() => {
                let letters = text.galley.text().chars();
                lacking.extend(
                    letters.filter(|&letter| self.seen.insert(letter) && !is_built_in(letter)),
                );
            }
            _ => {}
        }
    }
}

impl egui::Plugin for Fallback {
    fn debug_name(&self) -> &'static str {
        "system fonts"
    }

    fn output_hook(&mut self, ctx: &Context, output: &mut FullOutput) {
        let mut lacking = String::new();
        for shape in &output.shapes {
            self.read(&shape.shape, &mut lacking);
        }
        if !lacking.is_empty() {
            let ctx = ctx.clone();
            std::thread::spawn(move || add(&ctx, &lacking));
        }
    }
}

fn add(ctx: &Context, letters: &str) {
    for font in find_fonts(letters) {
        let data = FontData { index: font.index, ..FontData::from_static(font.bytes) };
        let families = [FontFamily::Proportional, FontFamily::Monospace]
            .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
        ctx.add_font(FontInsert::new(&font.name, data, families.into()));
        ctx.request_repaint();
    }
}
