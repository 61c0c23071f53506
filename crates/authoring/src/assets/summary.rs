//! What is known of a model without reading it again, and results that depend on models' shapes.

use std::{
    fmt::Debug,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

use gripwright_library::{ModelRef, stamp};
use gripwright_model::Model;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::Xxh3Default;

use super::{AssetCache, ResolveError, asset_cache::Entry, disk_cache::FileIdentity};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelSummary {
    /// A hash of its nodes, skins and triangles. No texture or material changes it.
    shape: String,
    pub nodes: Vec<String>,
    /// The nodes that have a mesh, omitted or not.
    pub parts: Vec<String>,
    pub unconverted: Vec<String>,
    warnings: Vec<String>,
}

/// A summary, and the files that it is true of.
type Stored = (Vec<(PathBuf, Option<FileIdentity>)>, Arc<ModelSummary>);

impl ModelSummary {
    fn of(model: &Model) -> Self {
        let parts = model.nodes.iter().filter(|node| node.mesh.or(node.omitted_mesh).is_some());
        Self {
            shape: format!("{:032x}", shape(model)),
            nodes: model.nodes.iter().map(|node| node.name.clone()).collect(),
            parts: parts.map(|node| node.name.clone()).collect(),
            unconverted: model.unconverted.clone(),
            warnings: model.warnings.clone(),
        }
    }
}

fn shape(model: &Model) -> u128 {
    let mut hasher = Xxh3Default::new();
    hasher.update(format!("{:?}", (&model.nodes, &model.skins)).as_bytes());
    for mesh in &model.meshes {
        hasher.update(&mesh.primitives.len().to_le_bytes());
        for primitive in &mesh.primitives {
            let counts =
                [primitive.positions.len(), primitive.triangles.len(), primitive.joints.len()];
            let mut words: Vec<u32> = counts.map(|count| count as u32).into();
            words.extend(
                primitive
                    .positions
                    .iter()
                    .flat_map(|position| position.to_array().map(f32::to_bits)),
            );
            words.extend_from_slice(primitive.triangles.as_flattened());
            for vertex in 0..primitive.joints.len() {
                words.extend(
                    primitive
                        .influences(vertex)
                        .flat_map(|(joint, weight)| [joint.into(), weight.to_bits()]),
                );
                words.push(u32::MAX);
            }
            hasher.update(bytemuck::cast_slice(&words));
        }
    }
    hasher.digest128()
}

/// Whether a further write would surely change a file's time. Some disks count only even seconds.
fn is_settled(file: &FileIdentity, now: SystemTime) -> bool {
    let is_fine = file
        .modified
        .duration_since(SystemTime::UNIX_EPOCH)
        .is_ok_and(|time| time.subsec_nanos() != 0);
    let tick = Duration::from_millis(if is_fine { 50 } else { 2000 });
    now.duration_since(file.modified).is_ok_and(|age| age > tick)
}

impl AssetCache {
    /// Reads the model only if the cache does not know its files as they are now.
    pub fn summary(&self, model: &ModelRef) -> Result<Arc<ModelSummary>, ResolveError> {
        let entry = self.entry(model);
        if entry.model.get().is_none()
            && let Some(path) = model.file()
            && let Some(summary) =
                entry.stored.get_or_init(|| self.stored_summary(model, path, &entry))
            && entry.model.get().is_none()
        {
            return Ok(summary.clone());
        }
        let read = self.model(model)?;
        Ok(entry.summary.get_or_init(|| Arc::new(ModelSummary::of(&read))).clone())
    }

    /// Takes it from the cache, or else reads the model and puts it there.
    fn stored_summary(
        &self,
        model: &ModelRef,
        path: &Path,
        entry: &Entry,
    ) -> Option<Arc<ModelSummary>> {
        let cache = self.cache.as_ref()?;
        let key = cache.key(&("summary", path));
        let start = SystemTime::now();
        if let Some((files, summary)) = cache.get::<Stored>(key) {
            let stamps = files.iter().map(|(file, _)| (file.clone(), stamp(file))).collect();
            if files.iter().all(|(file, then)| FileIdentity::of(file) == *then) {
                entry.sources.get_or_init(|| stamps);
                self.report_once(model, entry, &summary.warnings);
                return Some(summary);
            }
        }
        let read = self.model(model).ok()?;
        let summary = entry.summary.get_or_init(|| Arc::new(ModelSummary::of(&read))).clone();
        let sources = entry.sources.get()?;
        let files: Vec<_> =
            sources.iter().map(|(file, _)| (file.clone(), FileIdentity::of(file))).collect();
        let is_as_read = sources.iter().all(|(file, then)| stamp(file) == *then);
        if is_as_read
            && files
                .iter()
                .filter_map(|(_, file)| file.as_ref())
                .all(|file| is_settled(file, start))
        {
            cache.put::<Stored>(key, &(files, summary.clone()));
        }
        Some(summary)
    }

    /// The hash of a model's shape, which takes the model's place in a key of [`Self::cached`].
    pub fn by_shape(&self, model: &ModelRef) -> Result<ModelRef, ResolveError> {
        Ok(ModelRef::Builtin(self.summary(model)?.shape.clone()))
    }

    /// The result of `work`, from the cache if it was done before for the same `basis`. That must hold all
    /// that the work depends on, with each model [by its shape](Self::by_shape). Errors are not kept.
    pub fn cached<T, B, E>(
        &self,
        basis: impl Fn() -> Result<B, ResolveError>,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E>
    where
        T: Serialize + DeserializeOwned + PartialEq,
        B: Debug,
    {
        let Some(cache) = &self.cache else { return work() };
        let key = || basis().ok().map(|basis| cache.key(&basis));
        let generation = self.generation();
        let before = key();
        if let Some(known) = before.and_then(|key| cache.get(key)) {
            return Ok(known);
        }
        let result = work()?;
        // A file may have changed between its summary and its reading.
        if let Some(key) = before.filter(|_| key() == before && self.generation() == generation) {
            cache.put(key, &result);
        }
        Ok(result)
    }
}
