//! A simulated network, for the editor's loopback and for tests.

/// How bad a network is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct NetworkConditions {
    /// A packet takes `delay ± jitter` seconds, evenly spread.
    pub delay: f64,
    pub jitter: f64,
    /// The shares of packets that never arrive, and that arrive twice.
    pub loss: f64,
    pub doubling: f64,
}

/// Packets on their way. The same seed treats them the same.
#[derive(Clone, Debug)]
pub struct SimulatedLink {
    seed: u64,
    flying: Vec<(f64, Vec<u8>)>,
}

#[allow(missing_docs)]
impl SimulatedLink {
    pub fn new(seed: u64) -> Self {
        Self { seed, flying: Vec::new() }
    }

    /// From 0 to 1, by Knuth's linear congruence.
    fn chance(&mut self) -> f64 {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.seed >> 32) as f64 / (1u64 << 32) as f64
    }

    pub fn send(&mut self, now: f64, packet: &[u8], conditions: NetworkConditions) {
        if self.chance() < conditions.loss {
            return;
        }
        for _ in 0..1 + usize::from(self.chance() < conditions.doubling) {
            let delay = conditions.delay + conditions.jitter * (2.0 * self.chance() - 1.0);
            let due = now + delay.max(0.0);
            self.flying.insert(
                self.flying.partition_point(|packet| packet.0 <= due),
                (due, packet.into()),
            );
        }
    }

    /// The packets that have arrived by now, each with its time.
    pub fn receive(&mut self, now: f64) -> impl Iterator<Item = (f64, Vec<u8>)> {
        self.flying.drain(..self.flying.partition_point(|packet| packet.0 <= now))
    }
}
