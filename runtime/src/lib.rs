//! GPU kernels as ordinary, safe Rust functions, on any OpenCL device.
