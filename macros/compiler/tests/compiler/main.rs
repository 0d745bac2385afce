//! Tests of the compiler that need no rustc.

mod bounds;
mod check;
mod core_library;
mod mutation;
mod syntax;
