//! These exist so that generic code can state them as bounds, which rustc checks.

pub trait Debug {}
pub trait Display {}

impl<T> Debug for T {}
impl<T> Display for T {}
