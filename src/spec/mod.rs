//! The spec language: its syntax and meaning, and reading and writing inputs.
