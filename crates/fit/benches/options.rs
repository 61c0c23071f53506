//! The command line of the benchmarks on labelled props.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gripwright_fit::Fitter;
use gripwright_model::Model;
use gripwright_posing::{HandModel, HandSkin};

use super::labels::Labelled;

pub type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Default)]
pub struct Options {
    /// Random placements of each prop, besides the authored one.
    pub turns: u64,
    /// Hides the names of the prop, its nodes and its materials.
    pub no_names: bool,
    pub fit_weights: bool,
    /// One picture of all aims, and a folder for pictures of holds.
    pub sheet: Option<PathBuf>,
    pub sheets: Option<PathBuf>,
    corpus: PathBuf,
    /// A file in the corpus's `hands`. With none, our own hand.
    hand: Option<String>,
    /// Only props whose id or category has one of these in it.
    only: Vec<String>,
    tuning_only: bool,
}

impl Options {
    pub fn parse() -> Outcome<Self> {
        let corpus = std::env::var_os("GRIPWRIGHT_CORPUS");
        let corpus = corpus.ok_or("set GRIPWRIGHT_CORPUS to the corpus's folder")?.into();
        let mut options = Self { turns: 3, corpus, ..Self::default() };
        let mut arguments = std::env::args().skip(1);
        while let Some(name) = arguments.next() {
            let mut value = || arguments.next().ok_or_else(|| format!("{name} needs a value"));
            match name.as_str() {
                "--turns" => options.turns = value()?.parse()?,
                "--hand" => options.hand = Some(value()?),
                "--only" => options.only = value()?.split(',').map(str::to_owned).collect(),
                "--sheet" => options.sheet = Some(value()?.into()),
                "--sheets" => options.sheets = Some(value()?.into()),
                "--tuning-only" => options.tuning_only = true,
                "--no-names" => options.no_names = true,
                "--fit-weights" => options.fit_weights = true,
                "--bench" => {}
                _ => return Err(format!("unknown option {name}").into()),
            }
        }
        Ok(options)
    }

    pub fn props(&self) -> Outcome<Vec<Labelled>> {
        let mut props = Labelled::all(&self.corpus)?;
        props.retain(|prop| {
            let is_named = self.only.is_empty()
                || self.only.iter().any(|part| prop.id.contains(part) || prop.category == *part);
            is_named && !(self.tuning_only && prop.held_out)
        });
        Ok(props)
    }

    pub fn fitter(&self) -> Outcome<Fitter> {
        let ours = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/hand-right.glb");
        let path = self.hand.as_ref().map_or(ours, |file| self.corpus.join("hands").join(file));
        let model = Arc::new(Model::load(&path)?);
        let map = model.hands().pop().ok_or_else(|| format!("{} has no hand", path.display()))?;
        Ok(Fitter::new(Arc::new(HandModel::bind(Arc::new(HandSkin::new(model, map)), 1.0, 0.0)?)))
    }
}
