//! Wavefront OBJ. It is read here so that every fault can name its line.

mod mtl;
mod statement;
mod vertices;

use std::collections::HashMap;

use self::{
    mtl::Materials,
    statement::{Statement, statements},
    vertices::Vertices,
};
use crate::{
    Cause, Model,
    error::warn,
    facets::{Corner, Facet, Part, triangulate},
    files::Folder,
    limits::{NODES, Tally, shortened},
    text::{fault, quoted},
};

/// OBJ has no signature, but every file has a vertex or a face.
pub(crate) fn is_in(text: &str) -> bool {
    !text.contains('\0') && statements(text).any(|it| matches!(it.keyword().as_str(), "v" | "f"))
}

pub(crate) fn read(text: &str, folder: Option<Folder<'_>>) -> Result<Model, Cause> {
    let mut vertices = Vertices::read(text)?;
    let mut materials = Materials::read(text, folder)?;
    let nodes = Tally::new(NODES);
    let mut parts = Vec::new();
    let mut object = Object::default();
    let mut warnings = Vec::new();
    for statement in statements(text) {
        match statement.keyword().as_str() {
            keyword if vertices.pass(keyword) => {}
            "f" | "fo" => {
                let mut corners = face(&statement, &vertices)?;
                if corners.len() < 3 {
                    warn(&mut warnings, "Points and lines are left out.".to_owned());
                }
                let material = materials.apply(&mut corners);
                let triangles = triangulate(&corners).into_iter();
                object.add(triangles.map(|corners| Facet { corners, material }), &nodes)?;
            }
            "o" => parts.extend(
                std::mem::replace(&mut object, Object::named(statement.name())).into_parts(),
            ),
            "g" => shortened(statement.name()).clone_into(&mut object.group),
            "usemtl" => materials.choose(statement.name()),
            keyword => {
                if let Some(it) = omission(keyword, statement.line) {
                    warn(&mut warnings, it);
                }
            }
        }
    }
    parts.extend(object.into_parts());
    let mut model = materials.into_model().with_parts(parts);
    model.warnings.extend(warnings);
    if model.nodes.is_empty() { Err(Cause::Format("an OBJ file with no faces")) } else { Ok(model) }
}

fn face(statement: &Statement, vertices: &Vertices) -> Result<Vec<Corner>, Cause> {
    let corners = statement.words().map(|word| vertices.corner(word));
    corners.collect::<Result<_, _>>().map_err(|why| fault(statement.line, why))
}

/// What to say of a statement that makes no faces.
fn omission(keyword: &str, line: usize) -> Option<String> {
    match keyword {
        "mtllib" | "s" | "mg" | "lod" | "bevel" | "c_interp" | "d_interp" | "maplib" | "usemap"
        | "shadow_obj" | "trace_obj" => None,
        "p" | "l" => Some("Points and lines are left out.".to_owned()),
        "vp" | "cstype" | "deg" | "bmat" | "step" | "curv" | "curv2" | "surf" | "parm" | "trim"
        | "hole" | "scrv" | "sp" | "end" | "con" | "ctech" | "stech" => {
            Some("Free-form curves and surfaces are left out: export them as polygons.".to_owned())
        }
        _ => Some(format!("Line {line} is left out: {} is not OBJ.", quoted(keyword))),
    }
}

/// What stands between one `o` and the next.
#[derive(Default)]
struct Object {
    name: String,
    /// The name of the group that new faces go to. A group can be opened again.
    group: String,
    groups: Vec<Part>,
    index_of_group: HashMap<String, usize>,
}

impl Object {
    fn named(name: &str) -> Self {
        Self { name: shortened(name).to_owned(), ..Self::default() }
    }

    fn add(&mut self, facets: impl Iterator<Item = Facet>, nodes: &Tally) -> Result<(), Cause> {
        let known = self.groups.len();
        let index = *self.index_of_group.entry(self.group.clone()).or_insert_with(|| {
            self.groups.push(Part { name: self.group.clone(), facets: Vec::new() });
            self.groups.len() - 1
        });
        self.groups[index].facets.extend(facets);
        Ok(nodes.add(self.groups.len() - known)?)
    }

    /// An object in one piece goes by its own name, and its groups otherwise by `object/group`.
    fn into_parts(mut self) -> Vec<Part> {
        let whole = self.groups.len() == 1;
        for part in self.groups.iter_mut().filter(|_| !self.name.is_empty()) {
            part.name = if whole || part.name.is_empty() {
                self.name.clone()
            } else {
                format!("{}/{}", self.name, part.name)
            };
        }
        self.groups
    }
}
