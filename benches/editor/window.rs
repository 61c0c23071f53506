//! The editor's real window, led frame by frame by a script on another thread.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc,
    },
    thread,
    time::Duration,
};

use eframe::egui::{self, Context, Event};
use gripwright_editor::Editor;
use gripwright_library::LibraryFile;

use super::{embedded, measure::Figures};

type Look = Box<dyn FnOnce(Option<&mut Editor>, &Context) + Send>;

/// A frame's input, and what to do once the editor has had it. With none, the editor is left alone.
type Order = Option<(Vec<Event>, Look)>;

pub struct Window {
    orders: mpsc::Sender<Order>,
    frames: Arc<AtomicU64>,
    ctx: Option<Context>,
}

impl Window {
    /// Makes one frame. `look` runs on the window's thread, before the frame is painted.
    pub fn frame<T: Send + 'static>(
        &mut self,
        events: Vec<Event>,
        look: impl FnOnce(Option<&mut Editor>, &Context) -> T + Send + 'static,
    ) -> T {
        let (sender, answer) = mpsc::channel();
        let look: Look = Box::new(move |editor, ctx| {
            sender.send((look(editor, ctx), ctx.clone())).unwrap();
        });
        self.orders.send(Some((events, look))).unwrap();
        if let Some(ctx) = &self.ctx {
            ctx.request_repaint();
        }
        let (seen, ctx) = answer.recv().unwrap();
        self.ctx = Some(ctx);
        seen
    }

    /// Gives how many frames the window made of its own accord.
    pub fn leave_alone(&mut self, time: Duration) -> u64 {
        let before = self.frames.load(Relaxed);
        self.orders.send(None).unwrap();
        thread::sleep(time);
        self.frames.load(Relaxed) - before
    }
}

struct Led {
    editor: Option<Editor>,
    orders: mpsc::Receiver<Order>,
    frames: Arc<AtomicU64>,
    is_alone: bool,
    look: Option<Look>,
}

impl eframe::App for Led {
    fn raw_input_hook(&mut self, _ctx: &Context, input: &mut egui::RawInput) {
        self.frames.fetch_add(1, Relaxed);
        let order = match self.is_alone {
            true => self.orders.try_iter().flatten().next(),
            false => self.orders.recv().unwrap(),
        };
        self.is_alone = order.is_none();
        if let Some((events, look)) = order {
            input.events = events;
            input.focused = true;
            self.look = Some(look);
        }
    }

    fn logic(&mut self, ctx: &Context, frame: &mut eframe::Frame) {
        if let Some(editor) = &mut self.editor {
            editor.logic(ctx, frame);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        match &mut self.editor {
            Some(editor) => editor.ui(ui, frame),
            None => drop(ui.label("Nothing")),
        }
        if let Some(look) = self.look.take() {
            look(self.editor.as_mut(), ui.ctx());
            ui.ctx().request_repaint();
        }
    }
}

pub enum Shown<'a> {
    /// A window of the same size, with one word in it.
    Nothing,
    Starter,
    Library(&'a Path),
}

/// Prints the script's figures, and ends the process.
pub fn lead(shown: Shown<'_>, script: impl FnOnce(&mut Window) -> Figures + Send + 'static) {
    let (orders, inbox) = mpsc::channel();
    let frames = Arc::<AtomicU64>::default();
    let mut window = Window { orders, frames: frames.clone(), ctx: None };
    thread::spawn(move || {
        println!("{}", serde_json::json!(script(&mut window)));
        std::process::exit(0)
    });
    let led = |editor| Led { editor, orders: inbox, frames, is_alone: false, look: None };
    let opened = match shown {
        Shown::Nothing => {
            let viewport = egui::ViewportBuilder::default().with_inner_size([1400.0, 860.0]);
            let options = eframe::NativeOptions { viewport, ..Default::default() };
            let create = Box::new(|_: &eframe::CreationContext<'_>| Ok(Box::new(led(None)) as _));
            return eframe::run_native("Nothing", options, create).unwrap();
        }
        Shown::Starter => None,
        Shown::Library(path) => Some(LibraryFile::open(path).unwrap()),
    };
    let starter = (embedded::starter().unwrap(), embedded::take().unwrap());
    gripwright_editor::run_in(embedded::tools(), starter, opened, |editor| led(Some(editor)))
        .unwrap();
}
