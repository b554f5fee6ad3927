//! Running programs under limits, in a sandbox.
