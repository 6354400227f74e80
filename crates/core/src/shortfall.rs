//! The measure by which any two routings, or states of a window, are compared before their costs.

use std::cmp::Ordering;

use smallvec::SmallVec;

/// For each rank, how many nets lack a wire, or how many more than before. The least is the best.
///
/// Every net may have a rank of its own, so only the counts other than 0 are held, in order of rank.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shortfall(SmallVec<[(u32, i32); 2]>);

impl Shortfall {
    /// Counts `more` missing nets of a rank, or fewer if it is negative.
    pub fn add(&mut self, rank: u32, more: i32) {
        match self.0.binary_search_by_key(&rank, |&(rank, _)| rank) {
            Ok(at) if self.0[at].1 == -more => _ = self.0.remove(at),
            Ok(at) => self.0[at].1 += more,
            Err(at) => self.0.insert(at, (rank, more)),
        }
    }

    /// The nets that it lacks beyond those that `other` does, rank by rank.
    pub fn beyond(&self, other: &Self) -> i32 {
        let theirs = |rank| other.0.binary_search_by_key(&rank, |it| it.0).map_or(0, |at| other.0[at].1);
        self.0.iter().map(|&(rank, count)| (count - theirs(rank)).max(0)).sum()
    }

    /// The count over all ranks.
    pub fn total(&self) -> i32 {
        self.0.iter().map(|&(_, count)| count).sum()
    }
}

/// From the rank of each net without a wire.
impl FromIterator<u32> for Shortfall {
    fn from_iter<I: IntoIterator<Item = u32>>(ranks: I) -> Self {
        let mut ranks = Vec::from_iter(ranks);
        ranks.sort_unstable();
        Self(ranks.chunk_by(u32::eq).map(|alike| (alike[0], alike.len() as i32)).collect())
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
