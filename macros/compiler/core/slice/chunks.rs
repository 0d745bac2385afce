//! Iterating over a slice in pieces of one size.

/// `&[T]` or `&mut [T]`, so that one iterator serves both.
trait View {
    type Element;

    fn __all(&self) -> &[Self::Element];
    fn __part(&self, start: usize, len: usize) -> Self;
    fn __len(&self) -> usize { intrinsics::len(Self::__all(self)) }
}

impl<T> View for &[T] {
    type Element = T;

    fn __all(&self) -> &[T] { *self }
    fn __part(&self, start: usize, len: usize) -> Self { part(*self, start, len) }
}

impl<T> View for &mut [T] {
    type Element = T;

    fn __all(&self) -> &[T] { &**self }
    fn __part(&self, start: usize, len: usize) -> Self { part(&**self, start, len) }
}

pub type Chunks<T> = Pieces<&[T]>;
pub type ChunksMut<T> = Pieces<&mut [T]>;
pub type RChunks<T> = PiecesFromEnd<&[T]>;
pub type RChunksMut<T> = PiecesFromEnd<&mut [T]>;
pub type ChunksExact<T> = WholePieces<&[T]>;
pub type ChunksExactMut<T> = WholePieces<&mut [T]>;
pub type RChunksExact<T> = Rev<WholePieces<&[T]>>;
pub type RChunksExactMut<T> = Rev<WholePieces<&mut [T]>>;

impl<T> [T] {
    pub fn chunks(&self, size: usize) -> Chunks<T> { Pieces { rest: self, size: chunk_size(size) } }
    pub fn chunks_mut(&mut self, size: usize) -> ChunksMut<T> { Pieces { rest: self, size: chunk_size(size) } }
    pub fn rchunks(&self, size: usize) -> RChunks<T> { PiecesFromEnd(self.chunks(size)) }
    pub fn rchunks_mut(&mut self, size: usize) -> RChunksMut<T> { PiecesFromEnd(self.chunks_mut(size)) }
    pub fn chunks_exact(&self, size: usize) -> ChunksExact<T> { whole_pieces(self, size) }
    pub fn chunks_exact_mut(&mut self, size: usize) -> ChunksExactMut<T> { whole_pieces(self, size) }
    pub fn rchunks_exact(&self, size: usize) -> RChunksExact<T> { whole_pieces_from_end(self, size) }
    pub fn rchunks_exact_mut(&mut self, size: usize) -> RChunksExactMut<T> { whole_pieces_from_end(self, size) }

    pub fn windows(&self, size: usize) -> Windows<T> {
        assert!(size != 0, "window size must be non-zero");
        Windows { rest: self, size }
    }

    pub fn array_windows<const N: usize>(&self) -> Map<Windows<T>, AsArray<N>> {
        Map { inner: self.windows(N), f: AsArray }
    }
}

fn chunk_size(size: usize) -> usize {
    assert!(size != 0, "chunk size must be non-zero");
    size
}

fn left_over(len: usize, size: usize) -> usize { len % chunk_size(size) }

fn whole_pieces<S: View>(all: S, size: usize) -> WholePieces<S> {
    let over = left_over(all.__len(), size);
    WholePieces { rest: all, count: all.__len() / size, size, over: all.__part(all.__len() - over, over) }
}

fn whole_pieces_from_end<S: View>(all: S, size: usize) -> Rev<WholePieces<S>> {
    let over = left_over(all.__len(), size);
    let rest = all.__part(over, all.__len() - over);
    Rev { inner: WholePieces { rest, count: all.__len() / size, size, over: all.__part(0, over) } }
}

#[derive(Clone)]
pub struct Pieces<S> {
    rest: S,
    size: usize,
}

impl<S: View> Pieces<S> {
    /// Where the first `n` pieces end.
    fn __edge(&self, n: usize) -> usize { intrinsics::min(n * self.size, self.rest.__len()) }
}

impl<S: View> Iterator for Pieces<S> {
    type Item = S;
    const __DENSE: bool = true;
    const __PURE: bool = true;

    fn __slots(&self) -> usize {
        let len = self.rest.__len();
        if len == 0 { 0 } else { (len - 1) / self.size + 1 }
    }

    fn __at(&mut self, i: usize) -> S {
        let start = i * self.size;
        self.rest.__part(start, intrinsics::min(self.size, self.rest.__len() - start))
    }

    fn __trim(&mut self, front: usize, back: usize) {
        let start = self.__edge(front);
        let end = if back == 0 { self.rest.__len() } else { self.__edge(self.__slots() - back) };
        self.rest = self.rest.__part(start, end - start);
    }

    fn next(&mut self) -> Option<S> { pop_front(self) }
}

impl<S: View> DoubleEndedIterator for Pieces<S> {
    fn next_back(&mut self) -> Option<S> { pop_back(self) }
}

impl<S: View> ExactSizeIterator for Pieces<S> {}

/// The mirror image.
#[derive(Clone)]
pub struct PiecesFromEnd<S>(Pieces<S>);

impl<S: View> Iterator for PiecesFromEnd<S> {
    type Item = S;
    const __DENSE: bool = true;
    const __PURE: bool = true;

    fn __slots(&self) -> usize { self.0.__slots() }

    fn __at(&mut self, i: usize) -> S {
        let end = self.0.rest.__len() - i * self.0.size;
        let len = intrinsics::min(self.0.size, end);
        self.0.rest.__part(end - len, len)
    }

    fn __trim(&mut self, front: usize, back: usize) {
        let (near, far) = (self.0.__edge(front), self.0.__edge(self.__slots() - back));
        self.0.rest = self.0.rest.__part(self.0.rest.__len() - far, far - near);
    }

    fn next(&mut self) -> Option<S> { pop_front(self) }
}

impl<S: View> DoubleEndedIterator for PiecesFromEnd<S> {
    fn next_back(&mut self) -> Option<S> { pop_back(self) }
}

impl<S: View> ExactSizeIterator for PiecesFromEnd<S> {}

#[derive(Clone)]
pub struct WholePieces<S> {
    rest: S,
    count: usize,
    size: usize,
    over: S,
}

impl<S> WholePieces<S> {
    pub fn remainder(&self) -> S { self.over }
    pub fn into_remainder(self) -> S { self.over }
}

impl<S> Rev<WholePieces<S>> {
    pub fn remainder(&self) -> S { self.inner.over }
    pub fn into_remainder(self) -> S { self.inner.over }
}

impl<S: View> Iterator for WholePieces<S> {
    type Item = S;
    const __DENSE: bool = true;
    const __PURE: bool = true;

    fn __slots(&self) -> usize { self.count }
    fn __at(&mut self, i: usize) -> S { self.rest.__part(i * self.size, self.size) }
    fn next(&mut self) -> Option<S> { pop_front(self) }

    fn __trim(&mut self, front: usize, back: usize) {
        self.count -= front + back;
        self.rest = self.rest.__part(front * self.size, self.count * self.size);
    }
}

impl<S: View> DoubleEndedIterator for WholePieces<S> {
    fn next_back(&mut self) -> Option<S> { pop_back(self) }
}

impl<S: View> ExactSizeIterator for WholePieces<S> {}

pub struct Windows<T> {
    rest: &[T],
    size: usize,
}

impl<T> Clone for Windows<T> {
    fn clone(&self) -> Self { *self }
}

impl<T> Iterator for Windows<T> {
    type Item = &[T];
    const __DENSE: bool = true;
    const __PURE: bool = true;

    fn __slots(&self) -> usize { self.rest.len().saturating_sub(self.size - 1) }
    fn __at(&mut self, i: usize) -> &[T] { part(self.rest, i, self.size) }

    fn __trim(&mut self, front: usize, back: usize) {
        self.rest = part(self.rest, front, self.rest.len() - front - back)
    }

    fn next(&mut self) -> Option<&[T]> { pop_front(self) }
}

impl<T> DoubleEndedIterator for Windows<T> {
    fn next_back(&mut self) -> Option<&[T]> { pop_back(self) }
}

impl<T> ExactSizeIterator for Windows<T> {}

#[derive(Clone)]
struct AsArray<const N: usize>;

impl<T, const N: usize> Mapping<&[T]> for AsArray<N> {
    type Mapped = &[T; N];
    const __EFFECTS: bool = false;

    fn __apply(&mut self, window: &[T]) -> &[T; N] { array_at::<T, N>(window, 0) }
}
