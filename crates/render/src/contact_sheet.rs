//! Labelled pictures side by side.

use image::{Rgba, RgbaImage, imageops};

use crate::text::TextRasterizer;

const LABEL_HEIGHT: u32 = 30;
const GUTTER: u32 = 2;
const PAPER: Rgba<u8> = Rgba([28, 30, 34, 255]);
const INK: u8 = 240;

/// Lays out pictures of one size in rows, each with its label under it.
pub fn sheet(cells: &[(String, RgbaImage)]) -> RgbaImage {
    let (width, height) = cells.first().map_or((1, 1), |cell| cell.1.dimensions());
    let count = cells.len().max(1) as u32;
    // An even number keeps a grip's two sides together.
    let columns = ((count as f32).sqrt().ceil() as u32).next_multiple_of(2).min(count);
    let step = (width + GUTTER, height + LABEL_HEIGHT + GUTTER);
    let mut sheet = RgbaImage::from_pixel(
        columns * step.0 - GUTTER,
        count.div_ceil(columns) * step.1 - GUTTER,
        PAPER,
    );
    for (index, (label, picture)) in (0..).zip(cells) {
        let x = i64::from(index % columns * step.0);
        let y = i64::from(index / columns * step.1);
        imageops::replace(&mut sheet, picture, x, y);
        imageops::replace(&mut sheet, &strip(label, width), x, y + i64::from(height));
    }
    sheet
}

/// One centred line, made smaller and then cut short if it would not fit.
fn strip(text: &str, width: u32) -> RgbaImage {
    let mut text_rasterizer = TextRasterizer::of(text);
    let room = width as f32 - 12.0;
    let height = (room / text_rasterizer.width(text)).clamp(12.0, 19.0).floor();
    let line = text_rasterizer.wrap(text, room / height, 1).pop().unwrap_or_default();
    let mask = text_rasterizer.mask(&line);
    let size =
        [(mask.width() as f32 * height / mask.height() as f32).round() as u32, height as u32];
    let mask = imageops::resize(&*mask, size[0], size[1], imageops::FilterType::CatmullRom);
    let ink = RgbaImage::from_fn(size[0], size[1], |x, y| Rgba([INK, INK, INK, mask[(x, y)][0]]));
    let mut strip = RgbaImage::from_pixel(width, LABEL_HEIGHT, PAPER);
    let left = (i64::from(width) - i64::from(size[0])) / 2;
    imageops::overlay(&mut strip, &ink, left, i64::from(LABEL_HEIGHT - size[1]) / 2);
    strip.pixels_mut().for_each(|pixel| pixel[3] = 255);
    strip
}
