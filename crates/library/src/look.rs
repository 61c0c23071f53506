//! Look-at as the library keeps it.

use gripwright_behavior::internal::Look;
use serde::{Deserialize, Deserializer, de::Error};

use crate::EditError;

pub(crate) fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Look>, D::Error> {
    let look = Option::<Look>::deserialize(input)?;
    check(look.as_ref()).map(|()| look).map_err(Error::custom)
}

pub(crate) fn check(look: Option<&Look>) -> Result<(), EditError> {
    look.and_then(Look::flaw).map_or(Ok(()), |flaw| Err(EditError::BadLook(flaw)))
}
