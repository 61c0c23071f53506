//! Who has which prop.

/// Somebody who sends no frame for so many seconds lets go.
const CLAIM_TIMEOUT: f64 = 1.0;

/// The first whose frame holds a prop has it, until a frame of theirs no longer does.
#[derive(Debug, Default)]
pub struct PropOwnership {
    /// A prop's key, its owner's id, and when they last said so.
    claims: Vec<(u64, u32, f64)>,
}

impl PropOwnership {
    /// Takes what a member's newest frame holds.
    pub fn receive(&mut self, now: f64, member: u32, held: [Option<u64>; 2]) {
        self.claims.retain(|&(key, owner, _)| owner != member || held.contains(&Some(key)));
        for key in held.into_iter().flatten() {
            match self.claims.iter_mut().find(|claim| claim.0 == key) {
                Some((_, owner, heard)) if *owner == member => *heard = now,
                Some(_) => {}
                None => self.claims.push((key, member, now)),
            }
        }
    }

    pub fn owners(&mut self, now: f64) -> Vec<(u64, u32)> {
        self.claims.retain(|claim| now - claim.2 < CLAIM_TIMEOUT);
        self.claims.iter().map(|&(key, owner, _)| (key, owner)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_claim_stands_until_its_owner_lets_go_or_falls_silent() {
        let mut ownership = PropOwnership::default();
        ownership.receive(0.0, 1, [Some(7), Some(7)]);
        ownership.receive(0.1, 2, [Some(8), Some(7)]);
        assert_eq!(ownership.owners(0.1), [(7, 1), (8, 2)]);
        ownership.receive(0.2, 1, [None, None]);
        ownership.receive(0.3, 2, [None, Some(7)]);
        assert_eq!(ownership.owners(1.2), [(7, 2)]);
        assert_eq!(ownership.owners(1.4), []);
    }
}
