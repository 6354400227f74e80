//! Puts like functions side by side, since gzip looks back only 32 KB. Generic code has many that are nearly the same.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, MemArg, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Operator, Parser, Payload, TypeRef};

/// So many indexes take one byte. They go to the functions that are called from most places.
const SHORT_INDEXES: usize = 128;
/// Functions are alike by the runs of this many bytes that they share.
const RUN: usize = 8;
/// A function is chosen for its likeness to the last so many bytes.
const WINDOW: usize = 16_000;
/// A run that more functions have is in every window.
const COMMON: usize = 200;

pub fn for_gzip(wasm: &[u8]) -> Result<Vec<u8>> {
    let (mut imported, mut bodies, mut calls) = (0, Vec::new(), HashMap::<usize, usize>::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => {
                bodies.push(body.as_bytes());
                for operator in body.get_operators_reader()? {
                    if let Operator::Call { function_index } = operator? {
                        *calls.entry(function_index as usize).or_default() += 1;
                    }
                }
            }
            _ => {}
        }
    }
    let mut order: Vec<usize> = (0..bodies.len()).collect();
    order.sort_by_key(|function| Reverse(calls.get(&(imported + function))));
    order.truncate(SHORT_INDEXES.saturating_sub(imported));
    let rest: Vec<usize> = chain(&bodies).into_iter().filter(|function| !order.contains(function)).collect();
    order.extend(rest);
    let mut indexes: Vec<u32> = (0..(imported + order.len()) as u32).collect();
    for (place, &function) in order.iter().enumerate() {
        indexes[imported + function] = (imported + place) as u32;
    }
    let mut module = Module::new();
    Reorder { order, indexes }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

/// Each function is followed by the one that has most in common with those before it.
fn chain(bodies: &[&[u8]]) -> Vec<usize> {
    let mut owners = HashMap::<&[u8], Vec<usize>>::new();
    for (function, body) in bodies.iter().enumerate() {
        for run in body.windows(RUN) {
            let owners = owners.entry(run).or_default();
            owners.extend((owners.last() != Some(&function)).then_some(function));
        }
    }
    owners.retain(|_, owners| (2..COMMON).contains(&owners.len()));
    let (mut likeness, mut seen) = (vec![0_i64; bodies.len()], HashMap::<&[u8], i64>::new());
    let (mut left, mut order): (Vec<usize>, _) = ((0..bodies.len()).collect(), Vec::new());
    let (mut window, mut bytes) = (VecDeque::new(), 0);
    let share = |likeness: &[i64], function: usize| likeness[function] / (bodies[function].len() as i64 + 20);
    while let Some(place) = (0..left.len()).max_by_key(|&place| share(&likeness, left[place])) {
        let next = left.swap_remove(place);
        order.push(next);
        window.push_back(next);
        bytes += bodies[next].len();
        let mut changes = vec![(next, 1)];
        while let Some(old) = (bytes > WINDOW && window.len() > 1).then(|| window.pop_front()).flatten() {
            bytes -= bodies[old].len();
            changes.push((old, -1));
        }
        for (function, change) in changes {
            for (run, owners) in bodies[function].windows(RUN).filter_map(|run| owners.get_key_value(run)) {
                let count = seen.entry(run).or_default();
                *count += change;
                if *count == change.max(0) {
                    let weight = change * (1e6 / (owners.len() as f64).sqrt()) as i64;
                    owners.iter().for_each(|&owner| likeness[owner] += weight);
                }
            }
        }
    }
    order
}

struct Reorder {
    /// The module's own functions in their new order, and the new index of every function.
    order: Vec<usize>,
    indexes: Vec<u32>,
}

impl Reencode for Reorder {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Result<u32, Error> {
        Ok(self.indexes[function as usize])
    }

    /// An alignment is a hint that engines ignore, and packs best if all are the same.
    fn mem_arg(
        &mut self,
        wasmparser::MemArg { offset, memory, .. }: wasmparser::MemArg,
    ) -> Result<MemArg, Error> {
        Ok(MemArg { offset, align: 0, memory_index: memory })
    }

    fn parse_function_section(
        &mut self,
        out: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &function in &self.order {
            out.function(types[function]);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, out: &mut CodeSection, section: CodeSectionReader) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order
            .clone()
            .into_iter()
            .try_for_each(|function| self.parse_function_body(out, bodies[function].clone()))
    }
}
