//! Numbers in and out of a stream of bits, lowest first.

use alloc::vec::Vec;

/// A Rice code's run of this many zeros is followed by the whole number instead.
const ESCAPE: u32 = 14;

/// Small numbers of either sign become small unsigned ones: 0, −1, 1, −2…
pub fn zigzag(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)) as u32
}

pub fn unzigzag(value: u32) -> i32 {
    (value >> 1) as i32 ^ -((value & 1) as i32)
}

/// The whole number of `step`s nearest to a value. One that is not a number gives 0.
pub fn steps(value: f32, step: f32) -> i32 {
    (libm::roundf(value / step) as i32).clamp(-(1 << 29), 1 << 29)
}

pub fn vector_of(steps: [i32; 3]) -> glam::Vec3 {
    steps.map(|number| number as f32).into()
}

/// Appends to a buffer, and fills its last byte with zeros when dropped.
pub struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    pending: u64,
    count: u32,
}

impl<'a> Writer<'a> {
    pub fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes, pending: 0, count: 0 }
    }

    /// The lowest `width` bits, up to 32.
    pub fn bits(&mut self, value: u32, width: u32) {
        self.pending |= (u64::from(value) & ((1 << width) - 1)) << self.count;
        self.count += width;
        while self.count >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.count -= 8;
        }
    }

    /// Gives the flag back, for the `if` that follows it.
    pub fn flag(&mut self, value: bool) -> bool {
        self.bits(value.into(), 1);
        value
    }

    /// `value >> low` zeros, a one, and the `low` bits that are left.
    pub fn rice(&mut self, value: u32, low: u32) {
        match value >> low {
            high @ ..ESCAPE => {
                self.bits(1 << high, high + 1);
                self.bits(value, low);
            }
            _ => {
                self.bits(0, ESCAPE);
                self.wide(value.into());
            }
        }
    }

    /// Any number: its width in six bits, then the bits under its highest.
    pub fn wide(&mut self, value: u64) {
        let width = u64::BITS - value.leading_zeros();
        self.bits(width.min(63), 6);
        let rest = if width >= 63 { 64 } else { width.saturating_sub(1) };
        self.bits(value as u32, rest.min(32));
        self.bits((value >> 32) as u32, rest.saturating_sub(32));
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.bits(0, (8 - self.count) % 8);
    }
}

/// Every method gives `None` at the end of the bytes.
pub struct Reader<'a> {
    bytes: &'a [u8],
    pending: u64,
    count: u32,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, pending: 0, count: 0 }
    }

    /// Whether only the last byte's filling is left.
    pub fn is_done(&self) -> bool {
        self.bytes.is_empty() && self.pending == 0
    }

    pub fn bits(&mut self, width: u32) -> Option<u32> {
        while self.count < width {
            self.pending |= u64::from(*self.bytes.split_off_first()?) << self.count;
            self.count += 8;
        }
        let value = self.pending & ((1 << width) - 1);
        self.pending >>= width;
        self.count -= width;
        Some(value as u32)
    }

    pub fn flag(&mut self) -> Option<bool> {
        Some(self.bits(1)? == 1)
    }

    /// What `read` gives, if a flag says that it is there.
    pub fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        Some(if self.flag()? { Some(read(self)?) } else { None })
    }

    pub fn rice(&mut self, low: u32) -> Option<u32> {
        for high in 0..ESCAPE {
            if self.flag()? {
                return Some(high << low | self.bits(low)?);
            }
        }
        self.wide()?.try_into().ok()
    }

    pub fn wide(&mut self) -> Option<u64> {
        let (top, rest) = match self.bits(6)? {
            0 => (0, 0),
            63 => (0, 64),
            width => (1 << (width - 1), width - 1),
        };
        let low = u64::from(self.bits(rest.min(32))?);
        Some(top | low | u64::from(self.bits(rest.saturating_sub(32))?) << 32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_width_come_back() {
        let numbers = || (0..64).flat_map(|width| [u64::MAX >> width, 1 << width, width]);
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes);
        for number in numbers() {
            writer.wide(number);
            writer.rice(zigzag(number as i32), (number % 20) as u32);
        }
        drop(writer);
        let mut reader = Reader::new(&bytes);
        for number in numbers() {
            assert_eq!(reader.wide(), Some(number));
            assert_eq!(reader.rice((number % 20) as u32).map(unzigzag), Some(number as i32));
        }
        assert!(reader.is_done() && reader.bits(8).is_none());
    }
}
