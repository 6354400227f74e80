//! Candidates for the nets that the draft has left over.

use super::Run;

impl Run<'_> {
    pub(super) fn repair(&mut self) {}
}
