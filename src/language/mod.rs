//! Detecting and building programs.
