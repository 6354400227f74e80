//! Refusals as exceptions.

use blockroute_bindings::Refusal;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../common/error.js")]
extern "C" {
    /// The exception for invalid input.
    pub type BlockrouteError;

    #[wasm_bindgen(constructor)]
    fn new(message: String, id: Option<String>) -> BlockrouteError;
}

impl From<Refusal> for BlockrouteError {
    fn from(refusal: Refusal) -> Self {
        Self::new(refusal.message, refusal.id)
    }
}

pub type Reply<T = String> = Result<T, BlockrouteError>;
