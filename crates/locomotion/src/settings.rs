//! What the author chose, and the pack's section that carries it.

use std::{fmt, ops::RangeInclusive};

use gripwright_runtime::{Pack, internal::pack_data};

/// The tag of the pack's section.
pub const SECTION: [u8; 4] = *b"move";

/// How a player moves. Speeds and lengths are as the player feels them, so they grow with the scale.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Metres a second at full stick, up to 20. At 0 there is no walking.
    pub walk_speed: f32,
    /// The share of the walking stick's travel that does nothing, up to 0.9.
    pub dead_zone: f32,
    /// Degrees in one snap turn, up to 180. At 0 there are none.
    pub snap_degrees: f32,
    /// The farthest teleport over a level floor in metres, up to 100. At 0 there is none.
    pub teleport_range: f32,
    /// In the world's metres a second squared at any scale, up to 100. At 0 the player does not fall.
    pub gravity: f32,
    /// The world's metres in one real metre, from 0.01 to 100.
    pub scale: f32,
    /// Whether a hand on a fixed grip moves the player.
    pub climb: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            walk_speed: 1.5,
            dead_zone: 0.15,
            snap_degrees: 45.0,
            teleport_range: 8.0,
            gravity: 9.81,
            scale: 1.0,
            climb: true,
        }
    }
}

/// One of the settings' numbers.
pub struct Number {
    /// Its name in a library and in JSON.
    pub key: &'static str,
    /// What it may be.
    pub range: RangeInclusive<f32>,
    /// Finds it.
    pub field: fn(&mut Settings) -> &mut f32,
}

/// In the order of the pack's section.
pub const NUMBERS: [Number; 6] = [
    Number { key: "walk_m_s", range: 0.0..=20.0, field: |settings| &mut settings.walk_speed },
    Number { key: "dead_zone", range: 0.0..=0.9, field: |settings| &mut settings.dead_zone },
    Number { key: "snap_deg", range: 0.0..=180.0, field: |settings| &mut settings.snap_degrees },
    Number {
        key: "teleport_m",
        range: 0.0..=100.0,
        field: |settings| &mut settings.teleport_range,
    },
    Number { key: "gravity_m_s2", range: 0.0..=100.0, field: |settings| &mut settings.gravity },
    Number { key: "scale", range: 0.01..=100.0, field: |settings| &mut settings.scale },
];

impl Number {
    /// Its value in these settings.
    pub fn get(&self, mut settings: Settings) -> f32 {
        *(self.field)(&mut settings)
    }
}

/// Why a pack's locomotion settings cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SettingsError {
    /// The section ends early.
    Truncated,
    /// A number is outside its range.
    OutOfRange {
        /// Its name in the library's file.
        key: &'static str,
    },
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::OutOfRange { key } = self else {
            return f.write_str("the locomotion settings are cut short");
        };
        write!(f, "the locomotion setting \"{key}\" must be")?;
        match NUMBERS.iter().find(|number| number.key == *key) {
            Some(Number { range, .. }) => write!(f, " from {} to {}", range.start(), range.end()),
            None => f.write_str(" within its range"),
        }
    }
}

impl std::error::Error for SettingsError {}

impl Settings {
    /// The settings that were exported with a pack, or the defaults if it has none.
    ///
    /// # Errors
    /// If the pack's section is cut short, or holds a number outside its range.
    pub fn from_pack(pack: &Pack) -> Result<Self, SettingsError> {
        pack_data(pack).section(&SECTION).map_or(Ok(Self::default()), from_bytes)
    }

    /// With each number within its range, and the default for one that is not a number.
    pub(crate) fn clamped(mut self) -> Self {
        for number in &NUMBERS {
            let value = Some(number.get(self)).filter(|value| !value.is_nan());
            let value = value.unwrap_or(number.get(Self::default()));
            *(number.field)(&mut self) = value.clamp(*number.range.start(), *number.range.end());
        }
        self
    }
}

/// Finds the first number that is outside its range.
pub fn check(settings: Settings) -> Result<Settings, SettingsError> {
    let wrong = NUMBERS.iter().find(|number| !number.range.contains(&number.get(settings)));
    wrong.map_or(Ok(settings), |number| Err(SettingsError::OutOfRange { key: number.key }))
}

/// The section's contents.
pub fn to_bytes(settings: Settings) -> Vec<u8> {
    let numbers = NUMBERS.iter().flat_map(|number| number.get(settings).to_le_bytes());
    numbers.chain([settings.climb.into()]).collect()
}

/// Further flags and bytes are left for later versions.
pub fn from_bytes(mut bytes: &[u8]) -> Result<Settings, SettingsError> {
    let mut settings = Settings::default();
    for number in &NUMBERS {
        let (value, rest) = bytes.split_first_chunk().ok_or(SettingsError::Truncated)?;
        bytes = rest;
        *(number.field)(&mut settings) = f32::from_le_bytes(*value);
    }
    settings.climb = bytes.first().ok_or(SettingsError::Truncated)? & 1 == 1;
    check(settings)
}
