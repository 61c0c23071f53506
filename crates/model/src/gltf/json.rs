//! Access to the JSON that the `gltf` crate has no types for, and to what an export copies.

use serde_json::Value;

use super::Result;
use crate::error::damaged;

/// A value, where `null` and an absent member are the same.
#[derive(Clone, Copy)]
pub(super) struct Json<'a>(pub &'a Value);

impl<'a> Json<'a> {
    pub fn get(self, key: &str) -> Self {
        Self(&self.0[key])
    }

    pub fn extension(self, name: &str) -> Self {
        self.get("extensions").get(name)
    }

    pub fn exists(self) -> bool {
        !self.0.is_null()
    }

    pub fn item(self, index: usize) -> Option<Self> {
        self.0.get(index).map(Self)
    }

    pub fn items(self) -> impl ExactSizeIterator<Item = Self> {
        self.0.as_array().map_or(&[][..], Vec::as_slice).iter().map(Self)
    }

    pub fn text(self) -> &'a str {
        self.0.as_str().unwrap_or_default()
    }

    pub fn number(self) -> Option<f32> {
        self.0.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
    }

    pub fn numbers<const N: usize>(self) -> Option<[f32; N]> {
        self.items().map(Self::number).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// A count or an index. Some exporters write `3.0`.
    pub fn whole(self) -> Option<usize> {
        let fits = |number: &f64| (0.0..=f64::from(u32::MAX)).contains(number);
        self.0.as_f64().filter(|number| fits(number) && number.fract() == 0.0).map(|n| n as usize)
    }

    /// A member that is a count or an index, if it is there.
    pub fn optional(self, key: &str) -> Result<Option<usize>> {
        let member = self.get(key);
        member.exists().then(|| member.whole_for(key)).transpose()
    }

    pub fn required(self, key: &str) -> Result<usize> {
        self.optional(key)?.ok_or_else(|| damaged!("a \"{key}\" is missing"))
    }

    fn whole_for(self, key: &str) -> Result<usize> {
        self.whole().ok_or_else(|| {
            damaged!("\"{key}\" holds {:.40}, not a count or an index", self.0.to_string())
        })
    }
}
