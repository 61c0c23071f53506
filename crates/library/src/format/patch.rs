//! Carries edits into a file's own text, so that all else stays as its author left it.
//!
//! Three texts are walked together: `own` is the file, `base` is what Gripwright would write for
//! the library in that file, and `new` is what it would write for the edited one. Where the last two
//! agree, the file's text is kept, however it is spaced, ordered, spelled or abridged.

use std::collections::{HashMap, VecDeque};

use super::spans::{Member, is_container, members};

pub fn patched(existing: &str, base: &str, new: &str) -> String {
    Writer::around(existing, |writer, root| {
        writer.merge(root, Some(base.trim_ascii()), new.trim_ascii(), false);
    })
}

/// All of `new`, laid out as `own` is.
pub fn restyled(existing: &str, new: &str) -> String {
    Writer::around(existing, |writer, root| writer.fresh(new.trim_ascii(), !root.contains('\n')))
}

/// A file's formatting, which new entries follow.
struct Style<'a> {
    line_end: &'a str,
    indent: &'a str,
    colon: &'a str,
    sorts_keys: bool,
    /// Whether each number of a list has its own line, as most JSON tools have it.
    spreads_numbers: bool,
}

impl<'a> Style<'a> {
    fn of(root: &'a str) -> Self {
        let top: Vec<_> = members(root).collect();
        let mut lists = root.split('[').skip(1);
        let numbers = lists.find(|list| {
            list.trim_ascii_start()
                .starts_with(|letter: char| letter == '-' || letter.is_ascii_digit())
        });
        let first_line = root.split('\n').next().unwrap_or_default();
        Self {
            line_end: if first_line.ends_with('\r') { "\r\n" } else { "\n" },
            indent: top
                .iter()
                .find_map(|member| Some(member.before.rsplit_once('\n')?.1))
                .unwrap_or("  "),
            colon: top.last().map_or(": ", |member| member.colon),
            sorts_keys: top.is_sorted_by_key(Member::key),
            spreads_numbers: numbers.is_some_and(|list| list.starts_with(['\r', '\n'])),
        }
    }

    /// What follows a comma within a line.
    fn space(&self) -> &'static str {
        if self.colon.ends_with(' ') { " " } else { "" }
    }
}

/// A member of the result.
enum Entry<'a> {
    /// The file has it, at this index.
    Own {
        index: usize,
        base: Option<&'a str>,
        new: &'a str,
    },
    Added(Member<'a>),
}

struct Writer<'a> {
    style: Style<'a>,
    text: String,
}

impl<'a> Writer<'a> {
    /// Keeps the white space at both ends of the file.
    fn around(existing: &'a str, write: impl FnOnce(&mut Self, &'a str)) -> String {
        let root = existing.trim_ascii();
        let mut writer =
            Self { style: Style::of(root), text: String::with_capacity(existing.len()) };
        writer.text.push_str(&existing[..existing.len() - existing.trim_ascii_start().len()]);
        write(&mut writer, root);
        writer.text + &existing[existing.trim_ascii_end().len()..]
    }

    /// `base` is `None` where the file spells out what Gripwright leaves unsaid. `inline` is whether
    /// the value's parent is all on one line.
    fn merge(&mut self, existing: &str, base: Option<&str>, new: &str, inline: bool) {
        let is_same_number =
            || existing.parse::<f64>().is_ok_and(|number| new.parse() == Ok(number));
        if base == Some(new) || existing == new && !is_container(new) || is_same_number() {
            return self.text.push_str(existing);
        }
        let owns: Vec<_> = members(existing).collect();
        let entries = match (existing.as_bytes().first(), new.as_bytes().first()) {
            (Some(b'{'), Some(b'{')) => self.of_object(&owns, base, new),
            (Some(b'['), Some(b'[')) => of_list(owns.len(), base, new),
            _ => Vec::new(),
        };
        let (Some(first), Some(last), false) = (owns.first(), owns.last(), entries.is_empty())
        else {
            return self.fresh(new, inline);
        };
        let inline = !existing.contains('\n');
        let count = entries.len();
        let between = match owns.get(1) {
            Some(second) => second.before,
            None if first.before.contains('\n') => first.before,
            None => self.style.space(),
        };
        self.text.push_str(&existing[..1]);
        for (place, entry) in entries.into_iter().enumerate() {
            let kept = if let Entry::Own { index, .. } = entry { index } else { 0 };
            self.text.extend(match (place, kept) {
                (0, _) => ["", first.before],
                (_, 0) => [",", between],
                _ => [",", owns[kept].before],
            });
            match entry {
                Entry::Own { index, base, new } => {
                    self.text.extend([owns[index].quoted_key, owns[index].colon]);
                    self.merge(owns[index].value, base, new, inline);
                    if index + 1 < owns.len() && place + 1 < count {
                        self.text.push_str(owns[index].after);
                    }
                }
                Entry::Added(member) => self.add(member, inline),
            }
        }
        self.text.extend([last.after, &existing[existing.len() - 1..]]);
    }

    /// The file's keys in its order, and each new one after the key that it usually follows.
    fn of_object<'b>(
        &self,
        owns: &[Member<'b>],
        base: Option<&'b str>,
        new: &'b str,
    ) -> Vec<Entry<'b>> {
        let by_key = |object: &'b str| members(object).map(|member| (member.key(), member.value));
        let bases: HashMap<_, _> = by_key(base.unwrap_or_default()).collect();
        let news: Vec<_> = members(new).collect();
        let values: HashMap<_, _> = news.iter().map(|new| (new.key(), new.value)).collect();
        let places: HashMap<_, _> = owns.iter().map(Member::key).zip(0..).collect();

        let mut ranked = Vec::new();
        for (index, existing_member) in owns.iter().enumerate() {
            let entry = match (
                bases.get(&existing_member.key()).copied(),
                values.get(&existing_member.key()),
            ) {
                (base, Some(new)) => Entry::Own { index, base, new },
                (None, None) => Entry::Own {
                    index,
                    base: Some(existing_member.value),
                    new: existing_member.value,
                },
                (Some(_), None) => continue,
            };
            ranked.push((Some(index), existing_member.key(), entry));
        }
        let mut follows = None;
        for member in news {
            match places.get(&member.key()) {
                Some(&index) => follows = Some(index),
                None if bases.get(&member.key()) == Some(&member.value) => {}
                None => ranked.push((follows, member.key(), Entry::Added(member))),
            }
        }
        if self.style.sorts_keys && owns.is_sorted_by_key(Member::key) {
            ranked.sort_by(|a, b| a.1.cmp(&b.1));
        } else {
            ranked.sort_by_key(|entry| entry.0);
        }
        ranked.into_iter().map(|entry| entry.2).collect()
    }

    fn add(&mut self, member: Member<'_>, inline: bool) {
        if !member.quoted_key.is_empty() {
            self.text.extend([member.quoted_key, self.style.colon]);
        }
        self.fresh(member.value, inline);
    }

    /// Writes a value that the file does not have.
    fn fresh(&mut self, new: &str, inline: bool) {
        let mut members: Vec<_> = members(new).collect();
        if members.is_empty() {
            return self.text.push_str(new);
        }
        if self.style.sorts_keys {
            members.sort_by_key(Member::key);
        }
        let inline = inline || !new.contains('\n') && !self.style.spreads_numbers;
        let (outer, inner) = if inline {
            (String::new(), self.style.space().to_owned())
        } else {
            let line = self.text.rsplit('\n').next().unwrap_or_default();
            let margin = &line[..line.len() - line.trim_ascii_start().len()];
            let outer = [self.style.line_end, margin].concat();
            (outer.clone(), outer + self.style.indent)
        };
        self.text.push_str(&new[..1]);
        for (place, member) in members.into_iter().enumerate() {
            self.text.extend(match place {
                0 if inline => ["", ""],
                0 => ["", inner.as_str()],
                _ => [",", inner.as_str()],
            });
            self.add(member, inline);
        }
        self.text.extend([&outer, &new[new.len() - 1..]]);
    }
}

/// Pairs each item with the file's that has the same id or is unchanged, or else with the next that
/// is left over. It gives nothing if the file's items are not one for one with `base`'s.
fn of_list<'a>(own_count: usize, base: Option<&'a str>, new: &'a str) -> Vec<Entry<'a>> {
    let news: Vec<_> = members(new).collect();
    if !news.iter().any(|new| is_container(new.value)) {
        // The file's numbers may have been normalised, and its words put in order.
        let entry = |(index, new): (usize, Member<'a>)| match index < own_count {
            true => Entry::Own { index, base: None, new: new.value },
            false => Entry::Added(new),
        };
        return news.into_iter().enumerate().map(entry).collect();
    }
    let bases: Vec<_> = members(base.unwrap_or_default()).map(|base| base.value).collect();
    if bases.len() != own_count {
        return Vec::new();
    }
    let id =
        |item: &'a str| Some(members(item).next().filter(|member| member.key() == "id")?.value);
    let mut unpaired = HashMap::<&str, VecDeque<usize>>::new();
    for (index, &base) in bases.iter().enumerate() {
        unpaired.entry(id(base).unwrap_or(base)).or_default().push_back(index);
    }
    let pairs: Vec<_> = news
        .iter()
        .map(|new| unpaired.get_mut(id(new.value).unwrap_or(new.value))?.pop_front())
        .collect();
    let mut left_over: Vec<_> = unpaired.into_values().flatten().collect();
    left_over.sort_unstable();
    let mut left_over = left_over.into_iter().filter(|&index| id(bases[index]).is_none());
    let entry = |(new, pair): (Member<'a>, Option<usize>)| match pair.or_else(|| left_over.next()) {
        Some(index) => Entry::Own { index, base: Some(bases[index]), new: new.value },
        None => Entry::Added(new),
    };
    news.into_iter().zip(pairs).map(entry).collect()
}
