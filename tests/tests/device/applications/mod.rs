//! Whole programs in everyday Rust, each checked against the host.

mod k_means;
mod lattice_boltzmann;
mod lz4;
