//! The normal equations of one least-squares step.

use crate::body::angles::ANGLES;

/// The unknowns are the angles, then the palm's three moves, then its three turns in degrees.
pub(super) const MOVES: usize = ANGLES;
pub(super) const TURNS: usize = ANGLES + 3;
pub(super) const UNKNOWNS: usize = ANGLES + 6;

/// The places of a word's set bits, lowest first.
pub(super) fn bits(mut word: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(place)
    })
}

/// How one residual changes with each unknown.
#[derive(Default)]
pub(super) struct Row {
    jacobian_row: [f32; UNKNOWNS],
    used: u32,
}

impl Row {
    pub fn add(&mut self, unknown: usize, slope: f32) {
        self.jacobian_row[unknown] += slope;
        self.used |= 1 << unknown;
    }

    pub fn of(jacobian_row: &[(usize, f32)]) -> Self {
        let mut row = Self::default();
        for &(unknown, slope) in jacobian_row {
            row.add(unknown, slope);
        }
        row
    }
}

#[derive(Default)]
pub(crate) struct NormalEquations {
    pub energy: f32,
    pub(super) neg_gradient: [f32; UNKNOWNS],
    /// Only the lower triangle is kept.
    hessian: [[f32; UNKNOWNS]; UNKNOWNS],
}

impl NormalEquations {
    /// Adds a residual whose cost is `energy`, and which near here is a spring of this weight.
    pub(super) fn add(&mut self, row: &Row, residual: f32, weight: f32, energy: f32) {
        self.energy += energy;
        for column in bits(row.used) {
            let slope = weight * row.jacobian_row[column];
            self.neg_gradient[column] -= slope * residual;
            for other in bits(row.used & ((2 << column) - 1)) {
                self.hessian[column][other] += slope * row.jacobian_row[other];
            }
        }
    }

    pub(super) fn add_spring(&mut self, row: &Row, residual: f32, weight: f32) {
        self.add(row, residual, weight, weight * residual * residual);
    }

    /// The damped step of the unlocked unknowns, by Cholesky's method.
    pub(super) fn solve(&self, damping: f32, unlocked: u32) -> [f32; UNKNOWNS] {
        let mut lower = [[0.0f32; UNKNOWNS]; UNKNOWNS];
        let mut solved = [0.0f32; UNKNOWNS];
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        for (row, variable) in bits(unlocked).enumerate() {
            for (column, other) in bits(unlocked).enumerate().take(row) {
                let rest =
                    self.hessian[variable][other] - dot(&lower[row][..column], &lower[column]);
                lower[row][column] = rest / lower[column][column];
            }
            let diagonal = 1.0001 * self.hessian[variable][variable]
                + damping * if variable < MOVES { 1.0 } else { 3.5 };
            lower[row][row] = (diagonal - dot(&lower[row][..row], &lower[row])).max(1e-6).sqrt();
            solved[row] =
                (self.neg_gradient[variable] - dot(&lower[row][..row], &solved)) / lower[row][row];
        }
        for row in (0..unlocked.count_ones() as usize).rev() {
            solved[row] /= lower[row][row];
            for earlier in 0..row {
                solved[earlier] -= lower[row][earlier] * solved[row];
            }
        }
        let mut step = [0.0; UNKNOWNS];
        bits(unlocked).zip(solved).for_each(|(unknown, change)| step[unknown] = change);
        step
    }
}
