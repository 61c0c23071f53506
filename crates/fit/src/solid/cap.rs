//! Closes holes in a shell, such as the end of a hand that is open at the wrist.

use glam::Vec3;

use super::orient::Shell;
use crate::geometry::mean;

/// From one corner to the next, as its triangle is wound.
type Edge = [Vec3; 2];

/// Adds a fan over each hole whose whole rim is `within` a region.
pub(super) fn cap_holes(shell: &mut Shell, within: impl Fn(Vec3) -> bool) {
    let mut edges = open_edges(shell);
    while let Some(rim) = take_rim(&mut edges) {
        let corners = rim.iter().map(|edge| edge[0]);
        if rim.len() >= 3 && corners.clone().all(&within) {
            let middle = mean(corners).unwrap_or_default();
            shell.extend(rim.iter().map(|&[from, to]| [to, from, middle]));
        }
    }
}

/// The edges that only one triangle has. A shell is welded, so equal corners have equal bits.
fn open_edges(shell: &Shell) -> Vec<Edge> {
    let keyed = |edge: Edge| {
        let [from, to] = edge.map(|corner| corner.to_array().map(f32::to_bits));
        ((from.min(to), from.max(to)), edge)
    };
    let mut edges: Vec<_> =
        shell.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).map(keyed).collect();
    edges.sort_unstable_by_key(|(key, _)| *key);
    edges.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() == 1).map(|run| run[0].1).collect()
}

/// Removes one chain of edges, each of which starts where the one before ends.
fn take_rim(edges: &mut Vec<Edge>) -> Option<Vec<Edge>> {
    let mut rim = vec![edges.pop()?];
    while let Some(next) = edges.iter().position(|edge| edge[0] == rim[rim.len() - 1][1]) {
        rim.push(edges.swap_remove(next));
    }
    Some(rim)
}
