//! ASCII STL: one or more solids, each a list of facets. Line breaks only matter after a name.

use std::iter::Peekable;

use crate::{
    Cause, Model,
    facets::{Corner, Facet, Part, triangulate},
    limits::{FACE_CORNERS, NODES, TRIANGLES, Tally},
    text::{self, fault, quoted},
};

/// Binary files also start with "solid", but hold control characters and no keywords.
pub(crate) fn is_in(text: &str) -> bool {
    let first = text::lines(text).next().and_then(|(_, line)| text::words(line).next());
    first.is_some_and(|word| is(word, "solid") || is(word, "facet"))
        && (text.contains("endfacet") || !text.contains(|c| c < '\t'))
}

pub(crate) fn read(text: &str) -> Result<Model, Cause> {
    // Far quicker than reading them, and exact for any file that an exporter wrote.
    TRIANGLES.check(text.matches("endfacet").count())?;
    let words = text::lines(text)
        .flat_map(|(number, line)| line.split_whitespace().map(move |word| (number, word)));
    let mut words = Words { rest: words.peekable(), line: 1 };
    let mut solids = Vec::new();
    let mut solid = Part::default();
    let mut closed = false;
    let tally = Tally::new(TRIANGLES);
    while let Some(word) = words.next() {
        if is(word, "facet") {
            let triangles = triangulate(&words.facet()?).into_iter();
            tally.add(triangles.len())?;
            solid.facets.extend(triangles.map(|corners| Facet { corners, material: None }));
            closed = false;
        } else if is(word, "solid") {
            let next = Part { name: words.name(), facets: Vec::new() };
            solids.push(std::mem::replace(&mut solid, next));
            NODES.check(solids.len())?;
            closed = false;
        } else if is(word, "endsolid") {
            words.name();
            closed = true;
        } else if is(word, "color") {
            while words.next_on_line(|word| text::number(word).is_some()).is_some() {}
        } else {
            return Err(words.misplaced(word, "\"facet\" or \"endsolid\""));
        }
    }
    solids.push(solid);
    let warning = "The file ends without \"endsolid\", so it may be cut short.";
    super::model(solids, (!closed).then(|| warning.to_owned()).into_iter().collect())
}

fn is(word: &str, keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword)
}

struct Words<I: Iterator> {
    rest: Peekable<I>,
    /// The line of the last word.
    line: usize,
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> Iterator for Words<I> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let word;
        (self.line, word) = self.rest.next()?;
        Some(word)
    }
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> Words<I> {
    fn next_on_line(&mut self, wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        self.rest.next_if(|&(line, word)| line == self.line && wanted(word)).map(|(_, word)| word)
    }

    /// The rest of the line, or up to the first facet if the file is all one line.
    fn name(&mut self) -> String {
        let words = std::iter::from_fn(|| self.next_on_line(|word| word != "facet"));
        let name = words.fold(String::new(), |name, word| name + " " + word);
        name.trim_start().replace(char::is_control, "")
    }

    /// The corners, from after "facet" to "endfacet".
    fn facet(&mut self) -> Result<Vec<Corner>, Cause> {
        const PASSED_OVER: [&str; 3] = ["outer", "loop", "endloop"];
        let mut corners = Vec::new();
        loop {
            let word = self.next().ok_or_else(|| fault(self.line, "it ends within a facet"))?;
            if is(word, "vertex") {
                let line = self.line;
                corners.push(Corner::at(text::position(self).map_err(|why| fault(line, why))?));
                FACE_CORNERS.check(corners.len())?;
            } else if is(word, "normal") {
                while self.next_on_line(|word| !is(word, "outer") && !is(word, "vertex")).is_some()
                {
                }
            } else if is(word, "endfacet") {
                let too_few = || fault(self.line, "a facet has fewer than three vertices");
                return Some(corners).filter(|corners| corners.len() >= 3).ok_or_else(too_few);
            } else if !PASSED_OVER.iter().any(|keyword| is(word, keyword)) {
                return Err(self.misplaced(word, "\"vertex\" or \"endfacet\""));
            }
        }
    }

    fn misplaced(&self, word: &str, expected: &str) -> Cause {
        fault(self.line, format!("{} stands where {expected} should be", quoted(word)))
    }
}
