//! The limits that hold for every router.

/// The price of a bend, a via, a crossing or a step against a layer's direction.
pub const PRICE: u32 = 1_000_000;
/// Threads. Asking for more gives this many.
pub const THREADS: usize = 512;
