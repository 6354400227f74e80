//! The module of `blockroute/diagram`.

use blockroute_bindings as bindings;
use wasm_bindgen::prelude::*;

use crate::control::control;
use crate::error::Reply;

/// See [`bindings::route_diagram`].
#[wasm_bindgen]
pub fn route_diagram(diagram: &str, options: &str) -> Reply {
    Ok(bindings::route_diagram(diagram, options, &control())?)
}

/// See [`bindings::route_elk`].
#[wasm_bindgen]
pub fn route_elk(graph: &str, overrides: &str, options: &str) -> Reply {
    Ok(bindings::route_elk(graph, overrides, options, &control())?)
}

/// See [`bindings::read_elk`].
#[wasm_bindgen]
pub fn read_elk(graph: &str, overrides: &str) -> Reply {
    Ok(bindings::read_elk(graph, overrides)?)
}

/// See [`bindings::verify_diagram`].
#[wasm_bindgen]
pub fn verify_diagram(diagram: &str, drawing: &str) -> Reply {
    Ok(bindings::verify_diagram(diagram, drawing)?)
}

/// See [`bindings::path_data`].
#[wasm_bindgen]
pub fn path_data(drawing: &str, style: &str) -> Reply {
    Ok(bindings::path_data(drawing, style)?)
}

/// See [`bindings::DiagramEditor`].
#[wasm_bindgen]
pub struct DiagramEditor(bindings::DiagramEditor);

#[wasm_bindgen]
#[allow(missing_docs, reason = "each forwards to the method of the same name")]
impl DiagramEditor {
    #[wasm_bindgen(constructor)]
    pub fn new(diagram: &str, previous: &str, options: &str) -> Reply<Self> {
        Ok(Self(bindings::DiagramEditor::new(diagram, previous, options, &control())?))
    }

    pub fn apply(&mut self, edit: &str) -> Reply<()> {
        Ok(self.0.apply(edit)?)
    }

    pub fn put_back(&mut self) {
        self.0.put_back();
    }

    pub fn set_options(&mut self, options: &str) -> Reply<()> {
        Ok(self.0.set_options(options)?)
    }

    pub fn checkpoint(&mut self) {
        self.0.checkpoint();
    }

    pub fn reroute(&mut self) -> String {
        self.0.reroute(&control())
    }

    pub fn tidy(&mut self) -> String {
        self.0.tidy(&control())
    }

    pub fn undo(&mut self) -> String {
        self.0.undo(&control())
    }

    pub fn redo(&mut self) -> String {
        self.0.redo(&control())
    }

    pub fn can_undo(&self) -> bool {
        self.0.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.0.can_redo()
    }

    pub fn diagram(&self) -> String {
        self.0.diagram()
    }

    pub fn drawing(&self) -> String {
        self.0.drawing()
    }

    pub fn paths(&self, id: &str) -> Reply {
        Ok(self.0.paths(id)?)
    }

    pub fn wire(&self, id: &str) -> Reply {
        Ok(self.0.wire(id)?)
    }

    pub fn failure(&self, id: &str) -> Reply {
        Ok(self.0.failure(id)?)
    }

    pub fn shape(&self, id: &str) -> Reply {
        Ok(self.0.shape(id)?)
    }

    pub fn connection(&self, id: &str) -> Reply {
        Ok(self.0.connection(id)?)
    }

    pub fn path_data(&self, id: &str, style: &str) -> Reply {
        Ok(self.0.path_data(id, style)?)
    }

    pub fn explain(&mut self, id: &str) -> Reply {
        Ok(self.0.explain(id, &control())?)
    }
}
