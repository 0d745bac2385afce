//! Tests of the compiler that need no rustc.

mod core_library;
