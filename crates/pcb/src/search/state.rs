//! What a net has learnt from its troubles.

#[derive(Clone, Copy, Default)]
pub(crate) struct TerminalState {
    /// The highest level of access points that it may use.
    pub level: u8,
    /// How often nets conflicted beside it.
    pub conflicts: u8,
    /// Terminals that no way joins have different numbers.
    pub island: u32,
}

/// Which of the layers that are one whole plane a net may use.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cut {
    #[default]
    Nothing,
    /// All but those of ground, through which the current of the signals returns.
    Supplies,
    Anything,
}

#[derive(Clone, Default)]
pub(crate) struct NetState {
    pub terminals: Vec<TerminalState>,
    /// How often the net was ripped up.
    pub rip_ups: u32,
    /// Added to its searches' A* weight, since they have been slow.
    pub extra_weight: f32,
    /// The work of its last turn, which tells how long the next will take.
    pub last_work: u64,
    pub may_cut: Cut,
    /// Whether it may pass fixed things at the least width.
    pub may_narrow: bool,
    /// Whether it may use the smallest via where its own does not fit.
    pub may_shrink: bool,
}

impl NetState {
    pub fn new(terminals: usize) -> Self {
        Self { terminals: vec![TerminalState::default(); terminals], ..Self::default() }
    }

    /// Without what was true of one grid only.
    pub fn for_new_grid(&self) -> Self {
        Self {
            may_cut: self.may_cut,
            may_narrow: self.may_narrow,
            may_shrink: self.may_shrink,
            ..Self::new(self.terminals.len())
        }
    }
}
