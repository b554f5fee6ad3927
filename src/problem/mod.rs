//! A problem's parts, from a name or a folder.

pub(crate) mod layout;
