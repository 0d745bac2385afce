//! Tests of the compiler that need no rustc.

mod check;
mod core_library;
