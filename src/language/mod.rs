//! Detecting, building and running programs in other languages.
//!
//! The [`Toolbox`] turns a [`Source`] into a [`Program`]: it detects the language, copies and
//! adapts the source, and compiles it into the cache. A [`Runner`] runs that program on cases.

mod as_saved;
mod binary;
mod build;
mod bundle;
mod cache;
mod command;
mod compile;
mod crash;
mod detect;
mod flags;
mod hints;
mod hosts;
mod needs;
mod neighbours;
mod options;
mod packaging;
mod precompiled;
mod probe;
mod program;
mod runner;
mod scripted;
mod table;
mod template;
mod testlib;
mod tool;
mod toolbox;
mod variant;
mod warm_javac;
mod working_folder;

pub(crate) use crash::CrashSite;
pub(crate) use flags::TERSE_GCC;
pub(crate) use options::{BuildError, BuildOptions, Source};
pub(crate) use packaging::Packaging;
pub(crate) use program::Program;
pub(crate) use runner::{Request, Runner};
pub(crate) use table::Syntax;
pub(crate) use toolbox::{Toolbox, Toolchain, user_folder};
pub(crate) use variant::{BuildInputs, Variant};
pub(crate) use warm_javac::WarmJavac;
