//! An editor's changes, kept until they have reached the caller.

use std::collections::HashMap;

use blockroute::Changes;

use crate::exchange::write;

#[derive(Default)]
pub struct News {
    last: Changes,
    is_unheard: bool,
}

impl News {
    /// The changes as JSON, with the last ones if those went unheard.
    pub fn tell(&mut self, changes: Changes) -> String {
        let is_unheard = std::mem::take(&mut self.is_unheard);
        self.last = if is_unheard { in_sequence(&self.last, &changes) } else { changes };
        write(&self.last)
    }

    /// The same for a step of undo, which there may not be.
    pub fn tell_if_any(&mut self, changes: Option<Changes>) -> String {
        match changes {
            Some(changes) => self.tell(changes),
            None if self.is_unheard => "null".into(),
            None => {
                self.last = Changes::default();
                "null".into()
            }
        }
    }

    /// An exception took the place of the last changes.
    pub fn put_back(&mut self) {
        self.is_unheard = true;
    }
}

/// Each id, with whether it had a wire and whether it has one.
fn entries(changes: &Changes) -> impl Iterator<Item = (&str, bool, bool)> {
    let lists =
        [(&changes.changed, true, true), (&changes.gained, false, true), (&changes.lost, true, false)];
    lists.into_iter().flat_map(|(ids, had, has)| ids.iter().map(move |id| (id.as_str(), had, has)))
}

fn in_sequence(earlier: &Changes, later: &Changes) -> Changes {
    let mut has_now: HashMap<&str, bool> = HashMap::new();
    has_now.extend(entries(earlier).chain(entries(later)).map(|(id, _, has)| (id, has)));
    let mut both = Changes::default();
    for (id, had, _) in entries(earlier).chain(entries(later)) {
        if let Some(has) = has_now.remove(id).filter(|&has| had || has) {
            both.record(id, had, has);
        }
    }
    both
}
