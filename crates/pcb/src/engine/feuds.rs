//! Pairs of nets that conflict round after round.
//!
//! Where two tracks cross, the crossing can slide along them and so escape the history of its place. So each of them
//! comes to count the other several times over, wherever they meet, and would sooner cross a third.

use smallvec::SmallVec;

use crate::tuning;

/// For each net, its recent rivals. Each has a count that rises in a round with a conflict and falls in one with
/// other conflicts only.
pub(super) struct Feuds(Vec<SmallVec<[(u32, u8); 2]>>);

impl Feuds {
    pub fn new(nets: usize) -> Self {
        Self(vec![SmallVec::new(); nets])
    }

    /// Counts a round in which a net had these rivals.
    pub fn count(&mut self, net: u32, rivals: &[u32]) {
        let feuds = &mut self.0[net as usize];
        for &rival in rivals.iter().filter(|&&rival| rival != net) {
            if feuds.iter().all(|feud| feud.0 != rival) {
                feuds.push((rival, 0));
            }
        }
        feuds.retain(|(rival, rounds)| {
            *rounds = rounds.saturating_add_signed(if rivals.contains(rival) { 1 } else { -1 });
            *rounds > 0
        });
    }

    /// The nets whose copper counts more than once against a net, each with how many more times.
    pub fn of(&self, net: u32) -> impl Iterator<Item = (u32, i8)> {
        let weighted =
            self.0[net as usize].iter().map(|&(rival, rounds)| (rival, tuning::feud_weight(rounds)));
        weighted.filter(|&(_, weight)| weight > 0)
    }

    pub fn forget(&mut self) {
        self.0.iter_mut().for_each(SmallVec::clear);
    }
}
