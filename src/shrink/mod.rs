//! Simpler inputs that still fail.
