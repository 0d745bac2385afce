//! The kernels that were written after the work on the compiler and the tuner. Nothing has been changed for their sake.

mod dilate;
mod discs;
mod emboss;
mod hamming;
mod hashes;
mod horner;
mod layer;
mod permute;
mod polygon;
mod pool;
mod shifts;
mod unpack;

pub const KERNELS: super::Kernels = &[
    ("permute", permute::run),
    ("hashes", hashes::run),
    ("layer", layer::run),
    ("discs", discs::run),
    ("dilate", dilate::run),
    ("hamming", hamming::run),
    ("emboss", emboss::run),
    ("horner", horner::run),
    ("unpack", unpack::run),
    ("pool", pool::run),
    ("polygon", polygon::run),
    ("shifts", shifts::run),
];
