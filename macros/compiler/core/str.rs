//! A string is only a literal's bytes here.

impl str {
    pub fn as_bytes(&self) -> &[u8] { intrinsics::str_bytes(self) }
    pub fn len(&self) -> usize { intrinsics::len(intrinsics::str_bytes(self)) }
    pub fn is_empty(&self) -> bool { self.len() == 0 }
    pub fn is_ascii(&self) -> bool { self.as_bytes().is_ascii() }
    pub fn bytes(&self) -> Copied<slice::Iter<u8>> { self.as_bytes().iter().copied() }
}

impl PartialEq for str {
    fn eq(&self, other: &str) -> bool { same_elements(self.as_bytes(), other.as_bytes()) }
}

impl Eq for str {}
