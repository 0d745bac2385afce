//! What the writer needs to know about a program before it writes the first line. Nothing here changes the program.

pub mod constant_folding;
pub mod control_flow;
pub mod declarations;
pub mod memory_traffic;
pub mod nested_calls;
pub mod pointers;
pub mod private_memory;
pub mod regions;
pub mod restrict;
pub mod signed_ids;
pub mod small_integers;
pub mod strided_loops;
mod taint;
pub mod unroll;
pub mod value_flow;
pub mod vectors;
