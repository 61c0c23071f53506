//! Textures, which stay in their files until they are drawn or converted.

use std::{error::Error, sync::Arc};

use image::{DynamicImage, ImageFormat, ImageReader, Rgba, RgbaImage};

use crate::{
    Blob, Cause, LFS_POINTER_START,
    error::damaged,
    limits::{PIXELS, TEXTURE_SIDE, Tally},
    memory,
};

/// What a decoder may allocate beside the picture itself, as for a colour profile.
const SPARE_BYTES: u64 = 64 << 20;
pub(crate) const LFS_POINTER: &str = "it is a Git LFS pointer: run `git lfs pull`";

#[derive(Clone, Debug)]
pub struct Image {
    /// For messages.
    pub name: String,
    pub width: u32,
    pub height: u32,
    pixels: Pixels,
}

#[derive(Clone, Debug)]
enum Pixels {
    File(Blob, ImageFormat),
    /// FBX has a grey picture for each, where glTF has metalness in blue and roughness in green.
    Packed {
        metal: Option<Arc<Image>>,
        rough: Option<Arc<Image>>,
    },
}

fn reader(
    file: &Blob,
    format: ImageFormat,
    bytes: u64,
) -> ImageReader<impl std::io::BufRead + std::io::Seek> {
    let mut reader = ImageReader::with_format(file.reader(), format);
    let mut limits = image::Limits::no_limits();
    limits.max_alloc = Some(bytes + SPARE_BYTES);
    reader.limits(limits);
    reader
}

/// A picture as a PNG file.
pub fn png(picture: &RgbaImage) -> image::ImageResult<Vec<u8>> {
    let mut file = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut file, ImageFormat::Png)?;
    Ok(file.into_inner())
}

pub(crate) fn png_blob(picture: &RgbaImage) -> Result<Blob, Cause> {
    png(picture).map(Blob::from).map_err(|error| damaged!("{error}"))
}

/// Fails for a Git LFS pointer, an empty file, or a truncated PNG or JPEG.
pub(crate) fn check_whole(name: &str, file: &Blob) -> Result<(), Cause> {
    let bytes = file.read()?;
    let lacks = |end: &[u8]| memchr::memmem::rfind(&bytes, end).is_none();
    let cause = match image::guess_format(&bytes) {
        _ if bytes.starts_with(LFS_POINTER_START.as_bytes()) => LFS_POINTER,
        _ if bytes.is_empty() => "it is empty",
        Ok(ImageFormat::Png) if lacks(b"IEND") => "it is cut short",
        Ok(ImageFormat::Jpeg) if lacks(b"\xff\xd9") => "it is cut short",
        _ => return Ok(()),
    };
    Err(damaged!("the texture {name:?} cannot be copied: {cause}"))
}

impl Image {
    pub fn from_pixels(picture: &RgbaImage) -> Result<Self, Box<dyn Error>> {
        Self::open("", png_blob(picture)?, &Tally::new(PIXELS))
    }

    /// Reads only the picture's size. `pixels` counts all of a model's.
    pub(crate) fn open(name: &str, file: Blob, pixels: &Tally) -> Result<Self, Box<dyn Error>> {
        let format = format_of(&file.at_most(0, 32).read()?)?;
        let (width, height) = reader(&file, format, 0).into_dimensions()?;
        TEXTURE_SIDE.check(width.max(height) as usize)?;
        let count = width as usize * height as usize;
        if !(1..=max_pixels(format, file.len())).contains(&count) {
            return Err(
                format!("it cannot hold the {width} × {height} pixels that it declares").into()
            );
        }
        // The file is exported too, and many textures can be the same large one.
        pixels.add(count.max(file.len() / 4))?;
        Ok(Self { name: name.into(), width, height, pixels: Pixels::File(file, format) })
    }

    /// `None` if there is neither.
    pub(crate) fn packed(metal: Option<Arc<Self>>, rough: Option<Arc<Self>>) -> Option<Self> {
        let Self { name, width, height, .. } = Self::clone(rough.as_ref().or(metal.as_ref())?);
        Some(Self { name, width, height, pixels: Pixels::Packed { metal, rough } })
    }

    /// The picture, shrunk until neither side is over `max_side`.
    pub fn decode(&self, max_side: u32) -> Result<RgbaImage, Cause> {
        let [width, height] = [self.width, self.height].map(|side| side.min(max_side));
        match &self.pixels {
            Pixels::File(file, format) => {
                let picture = self.decode_whole(file, *format)?;
                let is_whole = (width, height) == (self.width, self.height);
                Ok(if is_whole { picture } else { picture.thumbnail_exact(width, height) }
                    .into_rgba8())
            }
            Pixels::Packed { metal, rough } => {
                memory::check(4 * width as usize * height as usize)?;
                let mut packed = RgbaImage::from_pixel(width, height, Rgba([0, 255, 255, 255]));
                for (image, channel) in [(rough, 1), (metal, 2)] {
                    let Some(grey) =
                        image.as_ref().map(|image| image.decode(max_side)).transpose()?
                    else {
                        continue;
                    };
                    for (x, y, pixel) in packed.enumerate_pixels_mut() {
                        pixel[channel] =
                            grey[(x * grey.width() / width, y * grey.height() / height)][channel];
                    }
                }
                Ok(packed)
            }
        }
    }

    fn decode_whole(&self, file: &Blob, format: ImageFormat) -> Result<DynamicImage, Cause> {
        let count = self.width as usize * self.height as usize;
        // A picture of three channels, and its copy with four.
        memory::check(7 * count)?;
        let decoded = reader(file, format, 8 * count as u64).decode();
        decoded.map_err(|error| damaged!("{:?} cannot be decoded: {error}", self.name))
    }

    /// A PNG or JPEG file, which is all that plain glTF may hold.
    pub(crate) fn file(&self) -> Result<Blob, Cause> {
        match &self.pixels {
            Pixels::File(file, ImageFormat::Png | ImageFormat::Jpeg) => {
                check_whole(&self.name, file).map(|()| file.clone())
            }
            _ => png_blob(&self.decode(u32::MAX)?),
        }
    }
}

/// More than a format can pack into so many bytes.
fn max_pixels(format: ImageFormat, bytes: usize) -> usize {
    match format {
        // Deflate's best, at one bit a pixel.
        ImageFormat::Png => bytes.saturating_mul(10_000),
        // It stores a plain colour in a few bytes, whatever its size.
        ImageFormat::WebP => bytes.saturating_mul(10_000).saturating_add(2048 * 2048),
        _ => bytes.saturating_mul(1024),
    }
}

pub(crate) fn linear_from_srgb(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat, String> {
    use ImageFormat::{Bmp, Jpeg, Png, Tga, WebP};
    let name = match (image::guess_format(bytes), bytes) {
        (Ok(format @ (Png | Jpeg | WebP | Bmp)), _) => return Ok(format),
        _ if bytes.starts_with(LFS_POINTER_START.as_bytes()) => return Err(LFS_POINTER.into()),
        // TGA has no signature, only a colour map flag and a picture type.
        (_, [_, 0 | 1, 1..=3 | 9..=11, ..]) => return Ok(Tga),
        (_, [0xab, b'K', b'T', b'X', b' ', b'2', ..]) => "KTX2".to_owned(),
        (_, [b'8', b'B', b'P', b'S', ..]) => "PSD".to_owned(),
        (Ok(format), _) => format!("{format:?}").to_uppercase(),
        (Err(_), _) => return Err("it is not a PNG, JPEG, WebP, TGA or BMP picture".into()),
    };
    Err(format!("{name} pictures are not read; use PNG, JPEG, WebP, TGA or BMP"))
}
