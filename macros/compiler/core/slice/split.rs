//! Cutting a slice in two, or into arrays.

impl<T> [T] {
    pub fn split_at_unchecked(&self, mid: usize) -> (&[T], &[T]) {
        (&*part(self, 0, mid), &*part(self, mid, intrinsics::len(self) - mid))
    }

    pub fn split_at_mut_unchecked(&mut self, mid: usize) -> (&mut [T], &mut [T]) {
        (part(self, 0, mid), part(self, mid, intrinsics::len(self) - mid))
    }

    pub fn split_at(&self, mid: usize) -> (&[T], &[T]) {
        assert!(mid <= intrinsics::len(self), "mid > len");
        self.split_at_unchecked(mid)
    }

    pub fn split_at_mut(&mut self, mid: usize) -> (&mut [T], &mut [T]) {
        assert!(mid <= intrinsics::len(self), "mid > len");
        self.split_at_mut_unchecked(mid)
    }

    pub fn split_at_checked(&self, mid: usize) -> Option<(&[T], &[T])> {
        if mid <= self.len() { Some(self.split_at_unchecked(mid)) } else { None }
    }

    pub fn split_at_mut_checked(&mut self, mid: usize) -> Option<(&mut [T], &mut [T])> {
        if mid <= self.len() { Some(self.split_at_mut_unchecked(mid)) } else { None }
    }

    pub fn split_first(&self) -> Option<(&T, &[T])> {
        if self.is_empty() { None } else { Some((&*element(self, 0), &*part(self, 1, self.len() - 1))) }
    }

    pub fn split_first_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        if self.is_empty() { None } else { Some((element(self, 0), part(self, 1, self.len() - 1))) }
    }

    pub fn split_last(&self) -> Option<(&T, &[T])> {
        let last = self.len() - 1;
        if self.is_empty() { None } else { Some((&*element(self, last), &*part(self, 0, last))) }
    }

    pub fn split_last_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        let last = self.len() - 1;
        if self.is_empty() { None } else { Some((element(self, last), part(self, 0, last))) }
    }

    pub fn as_array<const N: usize>(&self) -> Option<&[T; N]> {
        if self.len() == N { Some(&*array_at::<T, N>(self, 0)) } else { None }
    }

    pub fn as_mut_array<const N: usize>(&mut self) -> Option<&mut [T; N]> {
        if self.len() == N { Some(array_at::<T, N>(self, 0)) } else { None }
    }

    pub fn first_chunk<const N: usize>(&self) -> Option<&[T; N]> {
        if N <= self.len() { Some(&*array_at::<T, N>(self, 0)) } else { None }
    }

    pub fn first_chunk_mut<const N: usize>(&mut self) -> Option<&mut [T; N]> {
        if N <= self.len() { Some(array_at::<T, N>(self, 0)) } else { None }
    }

    pub fn last_chunk<const N: usize>(&self) -> Option<&[T; N]> {
        if N <= self.len() { Some(&*array_at::<T, N>(self, self.len() - N)) } else { None }
    }

    pub fn last_chunk_mut<const N: usize>(&mut self) -> Option<&mut [T; N]> {
        if N <= self.len() { Some(array_at::<T, N>(self, self.len() - N)) } else { None }
    }

    pub fn split_first_chunk<const N: usize>(&self) -> Option<(&[T; N], &[T])> {
        if N <= self.len() { Some((&*array_at::<T, N>(self, 0), &*part(self, N, self.len() - N))) } else { None }
    }

    pub fn split_first_chunk_mut<const N: usize>(&mut self) -> Option<(&mut [T; N], &mut [T])> {
        if N <= self.len() { Some((array_at::<T, N>(self, 0), part(self, N, self.len() - N))) } else { None }
    }

    pub fn split_last_chunk<const N: usize>(&self) -> Option<(&[T], &[T; N])> {
        let rest = self.len() - N;
        if N <= self.len() { Some((&*part(self, 0, rest), &*array_at::<T, N>(self, rest))) } else { None }
    }

    pub fn split_last_chunk_mut<const N: usize>(&mut self) -> Option<(&mut [T], &mut [T; N])> {
        let rest = self.len() - N;
        if N <= self.len() { Some((part(self, 0, rest), array_at::<T, N>(self, rest))) } else { None }
    }

    pub fn as_chunks_unchecked<const N: usize>(&self) -> &[[T; N]] {
        intrinsics::slice(array_at::<T, N>(self, 0), self.len() / N)
    }

    pub fn as_chunks_unchecked_mut<const N: usize>(&mut self) -> &mut [[T; N]] {
        intrinsics::slice(array_at::<T, N>(self, 0), self.len() / N)
    }

    pub fn as_chunks<const N: usize>(&self) -> (&[[T; N]], &[T]) {
        let over = left_over(self.len(), N);
        (self.as_chunks_unchecked::<N>(), &*part(self, self.len() - over, over))
    }

    pub fn as_chunks_mut<const N: usize>(&mut self) -> (&mut [[T; N]], &mut [T]) {
        let over = left_over(self.len(), N);
        (self.as_chunks_unchecked_mut::<N>(), part(self, self.len() - over, over))
    }

    pub fn as_rchunks<const N: usize>(&self) -> (&[T], &[[T; N]]) {
        let (over, whole) = self.split_at_unchecked(left_over(self.len(), N));
        (over, whole.as_chunks_unchecked::<N>())
    }

    pub fn as_rchunks_mut<const N: usize>(&mut self) -> (&mut [T], &mut [[T; N]]) {
        let (over, whole) = self.split_at_mut_unchecked(left_over(self.len(), N));
        (over, whole.as_chunks_unchecked_mut::<N>())
    }
}

impl<T, const N: usize> [[T; N]] {
    pub fn as_flattened(&self) -> &[T] {
        intrinsics::slice(intrinsics::recast::<[T; N], T>(intrinsics::start(self)), self.len() * N)
    }

    pub fn as_flattened_mut(&mut self) -> &mut [T] {
        intrinsics::slice(intrinsics::recast::<[T; N], T>(intrinsics::start(self)), self.len() * N)
    }
}

impl<T> &[T] {
    pub fn split_off<R: OneSided>(&mut self, range: R) -> Option<&[T]> {
        let (front, back) = (**self).split_at_checked(range.__cut()?)?;
        *self = if R::__FRONT { back } else { front };
        Some(if R::__FRONT { front } else { back })
    }

    pub fn split_off_first(&mut self) -> Option<&T> {
        let (first, rest) = (**self).split_first()?;
        *self = rest;
        Some(first)
    }

    pub fn split_off_last(&mut self) -> Option<&T> {
        let (last, rest) = (**self).split_last()?;
        *self = rest;
        Some(last)
    }
}

impl<T> &mut [T] {
    pub fn split_off_mut<R: OneSided>(&mut self, range: R) -> Option<&mut [T]> {
        let (front, back) = (**self).split_at_mut_checked(range.__cut()?)?;
        *self = if R::__FRONT { back } else { front };
        Some(if R::__FRONT { front } else { back })
    }

    pub fn split_off_first_mut(&mut self) -> Option<&mut T> {
        let (first, rest) = (**self).split_first_mut()?;
        *self = rest;
        Some(first)
    }

    pub fn split_off_last_mut(&mut self) -> Option<&mut T> {
        let (last, rest) = (**self).split_last_mut()?;
        *self = rest;
        Some(last)
    }
}

trait OneSided {
    const __FRONT: bool;

    fn __cut(self) -> Option<usize>;
}

impl OneSided for RangeFrom<usize> {
    const __FRONT: bool = false;

    fn __cut(self) -> Option<usize> { Some(self.start) }
}

impl OneSided for RangeTo<usize> {
    const __FRONT: bool = true;

    fn __cut(self) -> Option<usize> { Some(self.end) }
}

impl OneSided for RangeToInclusive<usize> {
    const __FRONT: bool = true;

    fn __cut(self) -> Option<usize> { self.end.checked_add(1) }
}
