//! The secret that a host reads out.

use std::{fmt, str::FromStr};

use renetcode::{NETCODE_KEY_BYTES, generate_random_bytes};

use crate::ReviewError;

/// Crockford's: no I, L, O or U.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH: usize = 16;

/// 75 random bits and a check, as in `7K3M-Q9XA-0C4T-HW2E`. A host answers nothing to a wrong code, so
/// only the check can report a typing mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code([u8; LENGTH]);

impl Code {
    /// From the operating system's generator.
    pub fn random() -> Self {
        let mut digits = generate_random_bytes::<LENGTH>().map(|byte| byte % 32);
        digits[LENGTH - 1] = check(&digits[..LENGTH - 1]);
        Self(digits)
    }

    /// netcode's private key, which seals each guest's request to join.
    pub(crate) fn key(self) -> [u8; NETCODE_KEY_BYTES] {
        let mut key = [0; NETCODE_KEY_BYTES];
        key[..LENGTH].copy_from_slice(&self.0);
        key
    }
}

/// A CRC with x⁵ + x² + 1, which catches any one wrong digit and any swap of two.
fn check(digits: &[u8]) -> u8 {
    digits.iter().fold(0, |sum, digit| {
        let doubled = (sum ^ digit) << 1;
        if doubled < 32 { doubled } else { doubled ^ 0b10_0101 }
    })
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, &digit)| {
            let dash = if index > 0 && index % 4 == 0 { "-" } else { "" };
            write!(f, "{dash}{}", char::from(ALPHABET[usize::from(digit)]))
        })
    }
}

impl FromStr for Code {
    type Err = ReviewError;

    /// Case, spaces and dashes do not count, and O, I and L are read as the digits that they look like.
    fn from_str(text: &str) -> Result<Self, ReviewError> {
        let digit = |letter: char| {
            let letter = match letter.to_ascii_uppercase() {
                'O' => '0',
                'I' | 'L' => '1',
                other => other,
            };
            ALPHABET
                .iter()
                .position(|&symbol| char::from(symbol) == letter)
                .map(|digit| digit as u8)
        };
        let digits: Option<Vec<u8>> =
            text.chars().filter(|letter| letter.is_alphanumeric()).map(digit).collect();
        let code = digits.and_then(|digits| digits.try_into().ok()).map(Self);
        code.filter(|code| check(&code.0) == 0).ok_or(ReviewError::Code)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_back_however_it_is_typed_and_a_slip_is_caught() {
        let code = Code::random();
        assert_ne!(code, Code::random());
        let loosely = code.to_string().to_lowercase().replace('-', " – ").replace('0', "O");
        assert_eq!(format!(" {}\n", loosely.replace('1', "l")).parse(), Ok(code));
        for (place, other) in (0..LENGTH).flat_map(|place| (0..32).map(move |other| (place, other)))
        {
            let mut wrong = code;
            let mut swapped = code;
            wrong.0[place] = other;
            swapped.0.swap(place, usize::from(other) % LENGTH);
            for slip in [wrong, swapped] {
                assert_eq!(slip.to_string().parse::<Code>().is_ok(), slip == code);
            }
        }
        assert!(
            ["", "1234", "ÄÄÄÄ-ÄÄÄÄ-ÄÄÄÄ-ÄÄÄÄ"].iter().all(|text| text.parse::<Code>().is_err())
        );
    }
}
