//! The kernels that were written after the work on the compiler and the tuner. Nothing has been changed for their sake.

mod cipher;
mod digits;
mod dilate;
mod discs;
mod hamming;
mod hashes;
mod layer;
mod permute;
mod tariff;

pub const KERNELS: super::Kernels = &[
    ("permute", permute::run),
    ("hashes", hashes::run),
    ("cipher", cipher::run),
    ("layer", layer::run),
    ("discs", discs::run),
    ("dilate", dilate::run),
    ("digits", digits::run),
    ("hamming", hamming::run),
    ("tariff", tariff::run),
];
