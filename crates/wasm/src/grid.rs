//! The module of `blockroute/grid`.

use blockroute_bindings as bindings;
use wasm_bindgen::prelude::*;

use crate::control::control;
use crate::error::Reply;

/// See [`bindings::route`].
#[wasm_bindgen]
pub fn route(problem: &str, previous: &str, options: &str) -> Reply {
    Ok(bindings::route(problem, previous, options, &control())?)
}

/// See [`bindings::verify`].
#[wasm_bindgen]
pub fn verify(problem: &str, routing: &str) -> Reply {
    Ok(bindings::verify(problem, routing)?)
}

/// See [`bindings::draw`].
#[wasm_bindgen]
pub fn draw(problem: &str, routing: &str) -> Reply {
    Ok(bindings::draw(problem, routing)?)
}

/// See [`bindings::draw_diagram`]. It is here to keep the module for diagrams small.
#[wasm_bindgen]
pub fn draw_diagram(diagram: &str, drawing: &str) -> Reply {
    Ok(bindings::draw_diagram(diagram, drawing)?)
}

/// See [`bindings::Editor`].
#[wasm_bindgen]
pub struct Editor(bindings::Editor);

#[wasm_bindgen]
#[allow(missing_docs, reason = "each forwards to the method of the same name")]
impl Editor {
    #[wasm_bindgen(constructor)]
    pub fn new(problem: &str, previous: &str, options: &str) -> Reply<Self> {
        Ok(Self(bindings::Editor::new(problem, previous, options, &control())?))
    }

    pub fn apply(&mut self, edit: &str) -> Reply<()> {
        Ok(self.0.apply(edit)?)
    }

    pub fn reroute(&mut self) -> String {
        self.0.reroute(&control())
    }

    pub fn tidy(&mut self) -> String {
        self.0.tidy(&control())
    }

    pub fn put_back(&mut self) {
        self.0.put_back();
    }

    pub fn set_options(&mut self, options: &str) -> Reply<()> {
        Ok(self.0.set_options(options)?)
    }

    pub fn problem(&self) -> String {
        self.0.problem()
    }

    pub fn routing(&self) -> String {
        self.0.routing()
    }

    pub fn explain(&mut self) -> String {
        self.0.explain(&control())
    }

    pub fn paths(&self, net: &str) -> Reply {
        Ok(self.0.paths(net)?)
    }
}
