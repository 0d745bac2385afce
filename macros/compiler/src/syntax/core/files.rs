//! The files of `core`. One called `a/b` holds more items of module `a`.

macro_rules! files {
    ($($name:literal,)*) => {
        /// Each file's name and text.
        pub const FILES: &[(&str, &str)] = &[$(($name, include_str!(concat!("../../../core/", $name, ".rs"))),)*];
    };
}

files! {
    "clone",
    "cmp",
    "cmp/primitives",
    "default",
    "f32",
    "f64",
    "fmt",
    "intrinsics",
    "iter",
    "iter/loops",
    "kernel",
    "marker",
    "num",
    "num/wrapping",
    "ops",
    "ops/operators",
    "option",
    "result",
    "tuple",
}
