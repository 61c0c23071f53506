//! Decodes each texture when it is first drawn, and no larger than it is drawn.

use std::collections::HashMap;
use std::sync::{Arc, Weak, mpsc};
use std::thread;

use gripwright_model::{Cause, Image};
use image::RgbaImage;
use three_d::core::{Context, CpuTexture, Texture2D, TextureData};

use crate::framebuffer;

/// What was drawn longest ago is freed beyond this.
const MAX_BYTES: usize = 512 << 20;
const MIN_SIDE: u32 = 128;
/// A texture is wrapped round its mesh, so it needs more texels than the mesh has pixels.
const TEXELS_PER_PIXEL: f32 = 1.5;
/// A picture with no more pixels than this is decoded at once.
const QUICK_PIXELS: u32 = 512 * 512;
/// Each holds a whole picture for a moment. Thumbnails get one, so that the viewport need not wait.
const MAX_DECODERS: usize = 2;
const THUMBNAIL_SIDE: u32 = 256;

struct Entry {
    /// It keeps the address that is the key from being used again.
    image: Weak<Image>,
    texture: Option<Arc<Texture2D>>,
    /// The longest side of the uploaded texture, and of the one that is being decoded.
    side: u32,
    pending_side: u32,
    bytes: usize,
    last_drawn: u64,
}

type Decoded = (Arc<Image>, u32, Result<RgbaImage, Cause>);

pub(crate) struct Textures {
    entries: HashMap<usize, Entry>,
    pictures_drawn: u64,
    pub in_background: bool,
    decoders: usize,
    sender: mpsc::Sender<Decoded>,
    decoded: mpsc::Receiver<Decoded>,
    /// Whether the last picture lacked a texture, or had a blurred one.
    pub is_waiting: bool,
    pub errors: Vec<String>,
}

impl Default for Textures {
    fn default() -> Self {
        let (sender, decoded) = mpsc::channel();
        Self {
            entries: HashMap::new(),
            pictures_drawn: 0,
            in_background: false,
            decoders: 0,
            sender,
            decoded,
            is_waiting: false,
            errors: Vec::new(),
        }
    }
}

impl Textures {
    /// Uploads what has been decoded, and frees what is gone or over the budget.
    pub fn begin_picture(&mut self, gl: &Context) {
        while let Ok(decoded) = self.decoded.try_recv() {
            self.decoders -= 1;
            self.upload(gl, decoded);
        }
        self.entries.retain(|_, entry| entry.image.strong_count() > 0);
        while self.entries.values().map(|entry| entry.bytes).sum::<usize>() > MAX_BYTES {
            // The viewport and a thumbnail take turns.
            let unused =
                self.entries.iter().filter(|(_, entry)| entry.last_drawn + 2 < self.pictures_drawn);
            let Some((&oldest, _)) = unused.min_by_key(|(_, entry)| entry.last_drawn) else {
                break;
            };
            self.entries.remove(&oldest);
        }
        self.pictures_drawn += 1;
        self.is_waiting = false;
    }

    /// For a mesh that is `pixels` across.
    pub fn get(&mut self, gl: &Context, image: &Arc<Image>, pixels: f32) -> Option<Arc<Texture2D>> {
        let key = Arc::as_ptr(image).addr();
        let whole = image.width.max(image.height);
        let side = ((TEXELS_PER_PIXEL * pixels) as u32)
            .min(whole)
            .next_power_of_two()
            .max(MIN_SIDE)
            .min(whole);
        let entry = self.entries.entry(key).or_insert_with(|| Entry {
            image: Arc::downgrade(image),
            texture: None,
            side: 0,
            pending_side: 0,
            bytes: 0,
            last_drawn: 0,
        });
        entry.last_drawn = self.pictures_drawn;
        if entry.side >= side {
            return entry.texture.clone();
        }
        let image = image.clone();
        let limit = framebuffer::longest_side(gl);
        let is_quick = image.width * image.height <= QUICK_PIXELS;
        let side = if is_quick { whole } else { side };
        let decode = move || {
            let picture = image.decode(side.min(limit));
            (image, side, picture)
        };
        if !self.in_background || is_quick {
            self.upload(gl, decode());
            return self.entries[&key].texture.clone();
        }
        let allowed = if side <= THUMBNAIL_SIDE { 1 } else { MAX_DECODERS };
        if entry.pending_side < side && self.decoders < allowed {
            let sender = self.sender.clone();
            if thread::Builder::new().spawn(move || sender.send(decode()).ok()).is_ok() {
                entry.pending_side = side;
                self.decoders += 1;
            }
        }
        self.is_waiting = true;
        entry.texture.clone()
    }

    fn upload(&mut self, gl: &Context, (image, side, picture): Decoded) {
        let entry = self.entries.get_mut(&Arc::as_ptr(&image).addr());
        let Some(entry) = entry.filter(|entry| entry.side < side) else { return };
        match picture {
            Ok(picture) => {
                let (width, height) = picture.dimensions();
                let data = TextureData::RgbaU8(picture.as_chunks().0.to_vec());
                let texture =
                    Texture2D::new(gl, &CpuTexture { data, width, height, ..Default::default() });
                // Its smaller levels add a third.
                entry.texture = Some(Arc::new(texture));
                entry.side = side;
                entry.bytes = picture.len() * 4 / 3;
            }
            Err(cause) => {
                entry.side = u32::MAX;
                self.errors.push(format!("the texture {:?} is not drawn: {cause}", image.name));
            }
        }
    }
}
