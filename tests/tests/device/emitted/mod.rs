//! Where OpenCL C has no word for what Rust says, and the generated code must find another way.

mod arrays;
mod fast_math;
mod faults;
mod jumps;
mod layouts;
mod local_memory;
mod names;
mod pointers;
mod printing;
