//! A cell is always private: no buffer can hold one.

#[derive(Clone, Default)]
#[repr(transparent)]
pub struct Cell<T> {
    value: T,
}

impl<T> Cell<T> {
    pub fn new(value: T) -> Self { Cell { value } }
    pub fn get(&self) -> T { self.value }
    pub fn set(&self, value: T) { *intrinsics::recast::<T, T>(&self.value) = value }
    pub fn replace(&self, value: T) -> T { mem::replace(intrinsics::recast::<T, T>(&self.value), value) }
    pub fn take(&self) -> T where T: Default { self.replace(T::default()) }
    pub fn update<F: FnOnce(T) -> T>(&self, f: F) { self.set(f(self.value)) }
    pub fn get_mut(&mut self) -> &mut T { &mut self.value }
    pub fn into_inner(self) -> T { self.value }
}
