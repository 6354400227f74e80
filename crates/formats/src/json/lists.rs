//! Reads the long lists of a large file on all threads.
//!
//! Only well-formed files are read this way. Any other is read from start to end, which names its first fault.

use blockroute::{Problem, Routing};
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::objects::from_str;

/// A shorter text is read sooner than threads wake.
const LEAST_BYTES: usize = 1 << 16;
const ITEMS_A_TASK: usize = 64;

pub(super) fn problem(text: &str) -> Option<Problem> {
    let (frame, [nets, blocks, obstacles]) = outline(text, ["nets", "blocks", "obstacles"])?;
    let mut problem: Problem = from_str(&frame).ok()?;
    fill(&mut problem.nets, text, &nets)?;
    fill(&mut problem.blocks, text, &blocks)?;
    fill(&mut problem.obstacles, text, &obstacles)?;
    Some(problem)
}

pub(super) fn routing(text: &str) -> Option<Routing> {
    let (frame, [routes]) = outline(text, ["routes"])?;
    let mut routing: Routing = from_str(&frame).ok()?;
    fill(&mut routing.routes, text, &routes)?;
    Some(routing)
}

/// Reads the items between `marks`, if there are any.
fn fill<T: DeserializeOwned + Send>(list: &mut Vec<T>, text: &str, marks: &[u32]) -> Option<()> {
    if !marks.is_empty() {
        let item = |marks: &[u32]| from_str(&text[marks[0] as usize + 1..marks[1] as usize]).ok();
        let items: Vec<Option<T>> = marks.par_windows(2).with_min_len(ITEMS_A_TASK).map(item).collect();
        *list = items.into_iter().collect::<Option<_>>()?;
    }
    Some(())
}

/// The text with the lists under these outermost keys emptied, and the places of each one's brackets and commas.
fn outline<const N: usize>(text: &str, keys: [&str; N]) -> Option<(String, [Vec<u32>; N])> {
    if !(LEAST_BYTES..u32::MAX as usize).contains(&text.len()) || rayon::current_num_threads() == 1 {
        return None;
    }
    let (mut frame, mut lists) = (String::new(), [const { Vec::new() }; N]);
    // Where the text that is not yet in the frame starts, and the outermost object's latest member.
    let (mut copied, mut member, mut marks) = (0, 0, Vec::new());
    for_each_mark(text, |at, byte, depth| match (byte, depth) {
        (b'{' | b',', 1) => member = at + 1,
        (b'[' | b'{', 2) => marks = vec![at as u32],
        (b',', 2) => marks.push(at as u32),
        (b']', 1) if marks.len() > 1 => {
            let start = marks[0] as usize;
            let key = text.get(member..start).and_then(|key| key.trim_end().strip_suffix(':'));
            let key = key.and_then(|key| key.trim().strip_prefix('"')?.strip_suffix('"'));
            if let Some(list) = keys.iter().position(|&wanted| key == Some(wanted)) {
                frame.push_str(&text[std::mem::replace(&mut copied, at)..=start]);
                marks.push(at as u32);
                lists[list] = std::mem::take(&mut marks);
            }
        }
        _ => {}
    });
    (copied > 0).then(|| (frame + &text[copied..], lists))
}

/// Visits each bracket and comma that is in no string, with the depth after it, where that is at most 2.
fn for_each_mark(text: &str, mut visit: impl FnMut(usize, u8, i64)) {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    // It has one branch, which is seldom taken, and so takes a tenth of the time of reading.
    for (at, byte) in text.bytes().enumerate() {
        is_quoted ^= (byte == b'"') & !is_escaped;
        is_escaped = (byte == b'\\') & !is_escaped;
        let [opens, closes] = [b'{', b'}'].map(|brace| (byte | 0x20 == brace) & !is_quoted);
        depth += i64::from(opens) - i64::from(closes);
        if depth <= 2 && opens | closes | (byte == b',') & !is_quoted {
            visit(at, byte, depth);
        }
    }
}
