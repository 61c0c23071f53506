//! An OBJ file's lists of positions, texture coordinates and normals, and the indices into them.

use glam::{Vec2, Vec3};

use super::statement::{Statement, statements};
use crate::{
    Cause,
    facets::Corner,
    limits::{FACE_CORNERS, TRIANGLES, Tally, VERTICES},
    primitive::unit,
    text::{self, fault, quoted},
};

#[derive(Default)]
pub(super) struct Vertices {
    /// With their colours.
    positions: List<Corner>,
    uvs: List<Vec2>,
    /// Exporters write zeros or NaN for the normal of a face with no area.
    normals: List<Option<Vec3>>,
}

#[derive(Default)]
struct List<T> {
    items: Vec<T>,
    /// How many stand before the statement that is being read. Negative indices count from here.
    passed: usize,
}

impl Vertices {
    /// Reads all of them first, because a face may stand before the vertices that it uses. The
    /// faces are counted on the way, so that none is built for a file with too many.
    pub fn read(text: &str) -> Result<Self, Cause> {
        let mut vertices = Self::default();
        let triangles = Tally::new(TRIANGLES);
        for statement in statements(text) {
            let at_line = |why| fault(statement.line, why);
            match statement.keyword().as_str() {
                "v" => vertices.positions.items.push(vertex(&statement).map_err(at_line)?),
                "vt" => {
                    let numbers = statement.numbers();
                    let uv = [0, 1].map(|i| numbers.get(i).copied().unwrap_or(0.0));
                    vertices.uvs.items.push(uv.into());
                }
                "vn" => {
                    let normal = text::position(&mut statement.words()).ok();
                    vertices.normals.items.push(normal.and_then(unit));
                }
                "f" | "fo" => {
                    let corners = statement.words().take(FACE_CORNERS.max + 1).count();
                    FACE_CORNERS.check(corners)?;
                    triangles.add(corners.saturating_sub(2))?;
                }
                _ => {}
            }
            let Self { positions, uvs, normals } = &vertices;
            VERTICES.check(positions.items.len().max(uvs.items.len()).max(normals.items.len()))?;
        }
        vertices.make_colors_linear();
        Ok(vertices)
    }

    /// Colours are sRGB, from 0 to 1 or, from some scanners, to 255.
    fn make_colors_linear(&mut self) {
        let corners = &mut self.positions.items;
        let in_bytes = corners.iter().filter_map(|it| it.color).any(|c| c.max_element() >= 2.0);
        for color in corners.iter_mut().filter_map(|corner| corner.color.as_mut()) {
            *color = (*color / if in_bytes { 255.0 } else { 1.0 })
                .map(crate::texture::linear_from_srgb)
                .saturate();
        }
    }

    /// Moves past a statement, and says whether it was one of the lists'.
    pub fn pass(&mut self, keyword: &str) -> bool {
        match keyword {
            "v" => self.positions.passed += 1,
            "vt" => self.uvs.passed += 1,
            "vn" => self.normals.passed += 1,
            _ => return false,
        }
        true
    }

    /// The corner that `1`, `1/2`, `1//3` or `1/2/3` means.
    pub fn corner(&self, word: &str) -> Result<Corner, String> {
        let mut indices = word.splitn(3, '/');
        let corner = self.positions.get(indices.next().unwrap_or(word), "vertex")?;
        let uv = self.uvs.optional(indices.next(), "texture coordinate")?;
        let normal = self.normals.optional(indices.next(), "normal")?.flatten();
        Ok(Corner { uv, normal, ..corner })
    }
}

/// A position, then nothing, a weight that only curves use, or a colour.
fn vertex(statement: &Statement) -> Result<Corner, String> {
    let position = text::position(&mut statement.words())?;
    let mut rest = statement.words().skip(3);
    let color = (statement.words().count() >= 6).then(|| text::position(&mut rest)).transpose()?;
    Ok(Corner { color, ..Corner::at(position) })
}

impl<T: Copy> List<T> {
    fn get(&self, word: &str, what: &str) -> Result<T, String> {
        let number: isize =
            word.parse().map_err(|_| format!("{} is not the number of a {what}", quoted(word)))?;
        let (index, count) = match number {
            0 => return Err(format!("a face uses {what} 0, but they are counted from 1")),
            1.. => (Some(number as usize - 1), self.items.len()),
            _ => (self.passed.checked_add_signed(number), self.passed),
        };
        let item = index.and_then(|index| self.items.get(index));
        item.copied().ok_or_else(|| format!("a face uses {what} {number}, but there are {count}"))
    }

    /// Some exporters write all three indices even when a list is empty.
    fn optional(&self, word: Option<&str>, what: &str) -> Result<Option<T>, String> {
        let word = word.filter(|word| !word.is_empty() && !self.items.is_empty());
        word.map(|word| self.get(word, what)).transpose()
    }
}
