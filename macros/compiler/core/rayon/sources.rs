//! What a chain starts from.

pub trait IntoParallelIterator {
    type Iter: ParallelIterator<Item = Self::Item>;
    type Item;

    fn into_par_iter(self) -> Self::Iter;
}

impl<C: ParallelIterator> IntoParallelIterator for C {
    type Iter = C;
    type Item = C::Item;

    fn into_par_iter(self) -> C { self }
}

pub trait IntoParallelRefIterator {
    type Iter;

    fn par_iter(&self) -> Self::Iter;
}

impl<T> IntoParallelRefIterator for [T] {
    type Iter = Iter<T>;

    fn par_iter(&self) -> Iter<T> { Iter(Elements::of(self)) }
}

pub trait IntoParallelRefMutIterator {
    type Iter;

    fn par_iter_mut(&mut self) -> Self::Iter;
}

impl<T> IntoParallelRefMutIterator for [T] {
    type Iter = IterMut<T>;

    fn par_iter_mut(&mut self) -> IterMut<T> { IterMut(Elements::of(self)) }
}

pub struct Elements<T> {
    start: &mut T,
    len: usize,
    /// Whether `start` is a variable, in which an earlier chain of the kernel leaves the element of the current slot.
    is_forwarded: bool,
}

impl<T> Elements<T> {
    fn of(slice: &[T]) -> Self { Self { start: intrinsics::start(slice), len: slice.len(), is_forwarded: false } }
    fn at(&self, slot: usize) -> &mut T { if self.is_forwarded { self.start } else { intrinsics::offset(self.start, slot) } }
}

fn elements<T>(slice: &[T]) -> Elements<T> { Elements::of(slice) }
fn forwarded<T>(variable: &mut T, len: usize) -> Elements<T> { Elements { start: variable, len, is_forwarded: true } }

macro_rules! over_elements {
    ($($name:ident gives $item:ty, |$element:ident| $value:expr, for $([$($generics:tt)*] $source:ty),*;)*) => {$(
        pub struct $name<T>(Elements<T>);

        impl<T> ParallelIterator for $name<T> {
            type Item = $item;

            fn __len(&self) -> usize { self.0.len }

            fn __at(&self, slot: usize) -> $item {
                let $element = self.0.at(slot);
                $value
            }
        }

        $(impl<T $($generics)*> IntoParallelIterator for $source {
            type Iter = $name<T>;
            type Item = $item;

            fn into_par_iter(self) -> $name<T> { $name(Elements::of(&self[..])) }
        })*
    )*};
}

over_elements! {
    Iter gives &T, |element| element, for [] &[T], [] &Vec<T>, [, const N: usize] &[T; N];
    IterMut gives &mut T, |element| element, for [] &mut [T], [] &mut Vec<T>, [, const N: usize] &mut [T; N];
    IntoIter gives T, |element| *element, for [] Vec<T>, [, const N: usize] [T; N];
}

pub struct Numbers<T> {
    first: T,
    len: usize,
}

impl<T: Integer> ParallelIterator for Numbers<T> {
    type Item = T;

    fn __len(&self) -> usize { self.len }
    fn __at(&self, slot: usize) -> T { self.first + slot as T }
}

impl<T: Integer> IntoParallelIterator for Range<T> {
    type Iter = Numbers<T>;
    type Item = T;

    fn into_par_iter(self) -> Numbers<T> { Numbers { first: self.start, len: self.__slots() } }
}

impl<T: Integer> IntoParallelIterator for RangeInclusive<T> {
    type Iter = Numbers<T>;
    type Item = T;

    fn into_par_iter(self) -> Numbers<T> { Numbers { first: *self.start(), len: self.__slots() } }
}

/// Pieces of `size` elements, of which the last may be shorter, that start `step` apart.
pub struct Pieces<T, P> {
    slice: &[T],
    size: usize,
    step: usize,
    len: usize,
    /// Whether none is shorter.
    is_exact: bool,
    piece: PhantomData<P>,
}

impl<T, P> ParallelIterator for Pieces<T, P> {
    type Item = P;

    fn __len(&self) -> usize { self.len }

    fn __at(&self, slot: usize) -> P {
        let inside = |count: usize| intrinsics::given(count, count <= self.slice.len());
        let first = inside(slot * self.step);
        let len = if self.is_exact { inside(self.size) } else { intrinsics::min(self.size, inside(self.slice.len() - first)) };
        intrinsics::transmute(intrinsics::slice(intrinsics::offset(intrinsics::start(self.slice), first), len))
    }
}

macro_rules! pieces {
    ($(($($receiver:tt)*) -> $piece:ty: $name:ident $twin:ident, $message:literal, $is_exact:literal,
        |$len:ident, $size:ident| $step:expr, $count:expr;)*) => {$(
        fn $name($($receiver)*, size: usize) -> Pieces<T, $piece> {
            assert!(size != 0, $message);
            pieces!(@receiver $($receiver)*).$twin(size)
        }

        fn $twin($($receiver)*, $size: usize) -> Pieces<T, $piece> {
            let slice = pieces!(@receiver $($receiver)*).__elements();
            let $len = slice.len();
            Pieces { slice, size: $size, step: $step, len: $count, is_exact: $is_exact, piece: PhantomData }
        }
    )*};
    (@receiver &mut $this:ident) => { $this };
    (@receiver &$this:ident) => { $this };
}

pub trait ParallelSlice<T> {
    fn __elements(&self) -> &[T];

    pieces! {
        (&self) -> &[T]: par_chunks __par_chunks, "chunk_size must not be zero", false, |len, size| size, len.div_ceil(size.max(1));
        (&self) -> &[T]: par_chunks_exact __par_chunks_exact, "chunk_size must not be zero", true, |len, size| size, len / size.max(1);
        (&self) -> &[T]: par_windows __par_windows, "window size must be non-zero", true, |len, size| 1, len.saturating_sub(size - 1);
    }
}

impl<T> ParallelSlice<T> for [T] {
    fn __elements(&self) -> &[T] { self }
}

pub trait ParallelSliceMut<T> {
    fn __elements(&mut self) -> &mut [T];

    pieces! {
        (&mut self) -> &mut [T]: par_chunks_mut __par_chunks_mut, "chunk_size must not be zero", false,
            |len, size| size, len.div_ceil(size.max(1));
        (&mut self) -> &mut [T]: par_chunks_exact_mut __par_chunks_exact_mut, "chunk_size must not be zero", true,
            |len, size| size, len / size.max(1);
    }

    fn par_sort(&mut self) where T: Ord { self.__elements().sort() }
    fn par_sort_unstable(&mut self) where T: Ord { self.__elements().sort_unstable() }
    fn par_sort_by<F: Fn(&T, &T) -> Ordering>(&mut self, compare: F) { self.__elements().sort_by(compare) }
    fn par_sort_unstable_by<F: Fn(&T, &T) -> Ordering>(&mut self, compare: F) { self.__elements().sort_unstable_by(compare) }
    fn par_sort_by_key<K: Ord, F: Fn(&T) -> K>(&mut self, key: F) { self.__elements().sort_by_key(key) }
    fn par_sort_by_cached_key<K: Ord, F: Fn(&T) -> K>(&mut self, key: F) { self.__elements().sort_by_key(key) }
    fn par_sort_unstable_by_key<K: Ord, F: Fn(&T) -> K>(&mut self, key: F) { self.__elements().sort_unstable_by_key(key) }
}

impl<T> ParallelSliceMut<T> for [T] {
    fn __elements(&mut self) -> &mut [T] { self }
}

/// `oxcl::scan`.
pub fn scan<T: Copy, OP: Fn(T, T) -> T>(values: &mut [T], identity: T, op: OP) {
    let mut total = identity;
    for value in values {
        total = op(total, *value);
        *value = total;
    }
}

/// What the host passes for an `Option` with a slice in it.
fn optional<T>(is_some: bool, value: T) -> Option<T> { if is_some { Some(value) } else { None } }
