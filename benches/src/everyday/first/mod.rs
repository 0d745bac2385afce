//! The kernels that were in view while the compiler and the tuner were worked on.

mod blur;
mod bounce;
mod cipher;
mod digits;
mod fir;
mod life;
mod lighten;
mod nearest;
mod power;
mod shrink;
mod sobel;
mod tariff;

pub const KERNELS: super::Kernels = &[
    ("blur", blur::run),
    ("life", life::run),
    ("nearest", nearest::run),
    ("power", power::run),
    ("lighten", lighten::run),
    ("fir", fir::run),
    ("bounce", bounce::run),
    ("sobel", sobel::run),
    ("shrink", shrink::run),
    ("cipher", cipher::run),
    ("digits", digits::run),
    ("tariff", tariff::run),
];
