//! Valid, revealing inputs from a spec.
