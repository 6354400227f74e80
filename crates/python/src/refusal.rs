//! Bad input as a Python exception.

use blockroute_bindings::Refusal;
use pyo3::prelude::*;

pyo3::import_exception!(blockroute._data, Error);

pub fn raise(refusal: Refusal) -> PyErr {
    Error::new_err((refusal.message, refusal.id))
}
