//! Tests of the compiler that need no rustc.

mod check;
mod bounds;
mod core_library;
