//! The procedural macros of oxcl.
