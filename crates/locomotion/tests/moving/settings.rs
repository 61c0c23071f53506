//! The pack's section.

use gripwright_locomotion::{
    Settings, SettingsError,
    internal::{SECTION, to_bytes},
};
use gripwright_runtime::{Pack, internal::PackData};

use crate::fixture::data;

fn load(section: Option<&[u8]>) -> Result<Settings, SettingsError> {
    let sections = Vec::from_iter(section.map(|bytes| (SECTION, bytes.into())));
    Settings::from_pack(&Pack::from_bytes(&PackData { sections, ..data() }.to_bytes()).unwrap())
}

#[test]
fn settings_come_back_from_a_pack_and_from_a_later_versions() {
    let mut settings = Settings::default();
    settings.walk_speed = 3.0;
    settings.scale = 0.5;
    settings.climb = false;
    assert_eq!(load(None), Ok(Settings::default()));
    assert_eq!(load(Some(&to_bytes(settings))), Ok(settings));
    assert_eq!(load(Some(&[to_bytes(settings), vec![1, 2]].concat())), Ok(settings));
}

#[test]
fn a_section_that_is_cut_short_or_out_of_range_is_refused() {
    let mut settings = Settings::default();
    let bytes = to_bytes(settings);
    for length in 0..bytes.len() {
        assert_eq!(load(Some(&bytes[..length])), Err(SettingsError::Truncated));
    }
    settings.scale = f32::NAN;
    let error = load(Some(&to_bytes(settings))).unwrap_err();
    assert_eq!(error.to_string(), "the locomotion setting \"scale\" must be from 0.01 to 100");
}
