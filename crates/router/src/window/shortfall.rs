//! The measure by which two states of a window are compared.

use std::cmp::Ordering;

use smallvec::SmallVec;

/// For each rank, how many more nets lack a wire than when the window was made. The least is the best.
///
/// Every net may have a rank of its own, so only the counts other than 0 are held, in order of rank.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shortfall(SmallVec<[(u32, i32); 2]>);

impl Shortfall {
    pub fn add(&mut self, rank: u32, more: i32) {
        match self.0.binary_search_by_key(&rank, |&(rank, _)| rank) {
            Ok(at) if self.0[at].1 == -more => _ = self.0.remove(at),
            Ok(at) => self.0[at].1 += more,
            Err(at) => self.0.insert(at, (rank, more)),
        }
    }

    pub fn total(&self) -> i32 {
        self.0.iter().map(|&(_, count)| count).sum()
    }
}

impl Ord for Shortfall {
    fn cmp(&self, other: &Self) -> Ordering {
        let alike = self.0.iter().zip(&other.0).take_while(|(ours, theirs)| ours == theirs).count();
        let [ours, theirs] = [self, other].map(|it| it.0.get(alike).copied().unwrap_or((u32::MAX, 0)));
        let count = |(rank, count): (u32, i32)| if rank == ours.0.min(theirs.0) { count } else { 0 };
        count(ours).cmp(&count(theirs))
    }
}

impl PartialOrd for Shortfall {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
