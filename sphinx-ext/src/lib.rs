//! The native module of the Sphinx extension. `_core.pyi` declares its interface.
//!
//! Python encodes each page as a [`doctree::Doctree`]. This crate plans the edits to it, by node
//! index, and Python applies them.
//!
//! A parameter that derives `FromPyObject` accepts any object with attributes of the same names, so
//! its fields must be renamed together with the Python class.

mod annotations;
mod attributes;
mod build;
mod doctree;
mod entries;
mod entry_parser;
mod fingerprint;
mod generated_text;
mod node_type;
mod page;
mod pin_edits;
mod pins;
mod prose;
mod report;
mod settings;
mod source_links;
mod term_list;
mod terms;
mod urls;

use std::ffi::OsString;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use termpin_core::terms::tooltip;

pyo3::create_exception!(termpin._core, Error, PyException);

#[pyfunction]
fn run_cli(python: Python<'_>, arguments: Vec<OsString>) -> u8 {
    python.detach(|| termpin::run(arguments))
}

#[pyfunction]
fn run_preprocessor(python: Python<'_>, argument: Option<OsString>) -> u8 {
    python.detach(|| mdbook_termpin::run(argument))
}

#[pymodule(name = "_core")]
fn init_module(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("TOOLTIP_SCRIPT", tooltip::minify_script())?;
    module.add("TOOLTIP_STYLESHEET", tooltip::minify_stylesheet())?;
    module.add("ENTRY_ATTRIBUTE", attributes::ENTRY_ATTRIBUTE)?;
    module.add("ENTRY_NAME_ATTRIBUTE", attributes::ENTRY_NAME_ATTRIBUTE)?;
    module.add("VISITED_ATTRIBUTE", attributes::VISITED_ATTRIBUTE)?;
    module.add("Error", module.py().get_type::<Error>())?;
    module.add_class::<build::Build>()?;
    module.add_class::<doctree::Doctree>()?;
    module.add_class::<node_type::NodeKind>()?;
    module.add_class::<node_type::NodeType>()?;
    module.add_class::<pins::PinPhase>()?;
    module.add_class::<settings::PageFormat>()?;
    module.add_function(wrap_pyfunction!(generated_text::collect_generated_texts, module)?)?;
    module.add_function(wrap_pyfunction!(run_cli, module)?)?;
    module.add_function(wrap_pyfunction!(run_preprocessor, module)?)
}
