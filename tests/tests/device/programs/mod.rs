//! The first forms of five examples, kept as they are while the examples grow: such programs must always compile.

mod classify;
mod pattern_match;
mod random_walk;
mod rounding;
mod split_sort;
