//! Candidates for the nets that the draft has left over.

use super::Run;

impl Run<'_> {
    pub(super) fn repair(&mut self) {
        let levels = match self.plan.effort {
            crate::Effort::Draft => 0,
            crate::Effort::Normal => 2,
            crate::Effort::Best => 7,
        };
        for level in crate::knob!("l0", 0.) as u32..levels {
            if self.missing > 0 && !self.is_proved_best() {
                self.exact(level);
            }
        }
    }
}
