//! Leaves out what a panic would say. A module has nowhere to say it, and traps all the same.

use std::collections::HashSet;

use walrus::ir::{Instr, InstrSeq, VisitorMut, dfs_pre_order_mut};
use walrus::{ConstExpr, DataKind, FunctionId, Module, ir::Value};

/// Parts of the names of the standard library's functions that only panic.
const PANICS: [&str; 9] = [
    "panicking",
    "unwrap_failed",
    "expect_failed",
    "slice_index_fail",
    "slice_error_fail",
    "len_mismatch_fail",
    "panic_already",
    "capacity_overflow",
    "handle_error",
];

pub fn strip(module: &mut Module) {
    let is_panic = |name: &str| {
        ["core", "alloc", "std"].iter().any(|it| name.contains(it))
            && PANICS.iter().any(|it| name.contains(it))
    };
    let panics = module.funcs.iter().filter(|function| function.name.as_deref().is_some_and(is_panic));
    let mut trapper = Trapper(panics.map(|function| function.id()).collect());
    for (_, function) in module.funcs.iter_local_mut() {
        dfs_pre_order_mut(&mut trapper, function, function.entry_block());
    }
    walrus::passes::gc::run(module);
    for id in module.data.iter().map(|data| data.id()).collect::<Vec<_>>() {
        let data = module.data.get_mut(id);
        if let DataKind::Active { offset: ConstExpr::Value(Value::I32(start)), .. } = data.kind {
            blank_locations(&mut data.value, start as usize);
        }
    }
}

/// Makes each call of these functions the trap that follows it.
struct Trapper(HashSet<FunctionId>);

impl VisitorMut for Trapper {
    fn start_instr_seq_mut(&mut self, block: &mut InstrSeq) {
        if let [.., (Instr::Call(call), _), (Instr::Unreachable(_), _)] = &block.instrs[..]
            && self.0.contains(&call.func)
        {
            // A trap takes any stack, so the arguments can go too.
            let last = block.instrs.len() - 1;
            let is_argument =
                |(instr, _): &&(Instr, _)| matches!(instr, Instr::Const(_) | Instr::LocalGet(_));
            let arguments = block.instrs[..last - 1].iter().rev().take_while(is_argument).count();
            block.instrs.drain(last - 1 - arguments..last);
        }
    }
}

/// Zeroes the paths of source files, and the lines and columns beside the references to them. Those name the
/// machine that built the module, too. `start` is the address of the data.
fn blank_locations(data: &mut [u8], start: usize) {
    let mut spans = Vec::new();
    for at in (0..data.len().saturating_sub(15)).filter(|at| (start + at).is_multiple_of(4)) {
        let word =
            |at: usize| u32::from_le_bytes([data[at], data[at + 1], data[at + 2], data[at + 3]]) as usize;
        let path = word(at).checked_sub(start).map(|from| from..from + word(at + 4) + 1);
        if let Some(path) = path.filter(|path| data.get(path.clone()).is_some_and(is_source_path)) {
            spans.extend([path, at..at + 16]);
        }
    }
    spans.into_iter().for_each(|span| data[span].fill(0));
}

fn is_source_path(text: &[u8]) -> bool {
    text.strip_suffix(b".rs\0").is_some_and(|stem| stem.iter().all(|byte| (32..127).contains(byte)))
}
