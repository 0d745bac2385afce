//! Ranges as values. `iter/range.rs` iterates over them, and `slice/index.rs` indexes with them.

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Range<T> {
    pub start: T,
    pub end: T,
}

/// `end` may be the type's largest value, so giving the last item sets `exhausted` and leaves `start` alone.
#[derive(Clone, PartialEq, Eq)]
pub struct RangeInclusive<T> {
    start: T,
    end: T,
    exhausted: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub struct RangeFrom<T> {
    pub start: T,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RangeTo<T> {
    pub end: T,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RangeToInclusive<T> {
    pub end: T,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct RangeFull;

impl<T: PartialOrd> Range<T> {
    pub fn contains(&self, item: &T) -> bool { self.start <= *item && *item < self.end }
    pub fn is_empty(&self) -> bool { !(self.start < self.end) }
}

impl<T> RangeInclusive<T> {
    pub fn new(start: T, end: T) -> Self { RangeInclusive { start, end, exhausted: false } }
    pub fn start(&self) -> &T { &self.start }
    pub fn end(&self) -> &T { &self.end }
    pub fn into_inner(self) -> (T, T) { (self.start, self.end) }
}

impl<T: PartialOrd> RangeInclusive<T> {
    pub fn contains(&self, item: &T) -> bool { !self.exhausted && self.start <= *item && *item <= self.end }
    pub fn is_empty(&self) -> bool { self.exhausted || !(self.start <= self.end) }
}

impl<T: PartialOrd> RangeFrom<T> {
    pub fn contains(&self, item: &T) -> bool { self.start <= *item }
}

impl<T: PartialOrd> RangeTo<T> {
    pub fn contains(&self, item: &T) -> bool { *item < self.end }
}

impl<T: PartialOrd> RangeToInclusive<T> {
    pub fn contains(&self, item: &T) -> bool { *item <= self.end }
}
