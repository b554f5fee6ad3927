//! Results as terminal text, JSON, HTML, CSV and JUnit.

pub(crate) mod check_html;
pub(crate) mod csv;
mod excerpt;
mod findings;
pub(crate) mod junit;
pub(crate) mod trace_html;
pub(crate) mod trace_text;
mod trace_words;
