//! What a net has learnt from its troubles.

use blockroute_core::HashMap;

use crate::grid::ExitId;

#[derive(Clone, Copy, Default)]
pub(crate) struct TerminalMemory {
    /// The highest level of exits that it may use.
    pub level: u8,
    /// How often nets clashed beside it.
    pub clashes: u8,
    /// Terminals that no way joins have different numbers.
    pub island: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Memory {
    pub terminals: Vec<TerminalMemory>,
    pub exit_history: HashMap<ExitId, u32>,
    /// How often the net was ripped up.
    pub tries: u32,
    /// Added to its searches' haste, since they have been slow.
    pub hurry: f32,
    /// Whether it may use layers that are one whole plane.
    pub may_cut_planes: bool,
    /// Whether it may pass fixed things at the least width.
    pub may_narrow: bool,
}

impl Memory {
    pub fn new(terminals: usize) -> Self {
        Self { terminals: vec![TerminalMemory::default(); terminals], ..Self::default() }
    }

    /// Without what was true of one grid only.
    pub fn for_new_grid(&self) -> Self {
        Self {
            may_cut_planes: self.may_cut_planes,
            may_narrow: self.may_narrow,
            ..Self::new(self.terminals.len())
        }
    }
}
