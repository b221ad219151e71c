use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// An immutable string that is cloned without allocating. It dereferences to `str`.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SharedStr(Arc<String>);

impl SharedStr {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Saves making a string that is often the same as this one.
    pub(crate) fn shared_or_new(&self, text: &str) -> Self {
        if self == text { self.clone() } else { text.into() }
    }
}

impl Deref for SharedStr {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for SharedStr {
    fn borrow(&self) -> &str {
        self
    }
}

impl AsRef<str> for SharedStr {
    fn as_ref(&self) -> &str {
        self
    }
}

impl PartialEq<str> for SharedStr {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for SharedStr {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl From<&str> for SharedStr {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for SharedStr {
    fn from(text: String) -> Self {
        Self(Arc::new(text))
    }
}

impl fmt::Debug for SharedStr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Display for SharedStr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// Makes [`SharedStr`]s out of the memory of those that nobody holds any longer, so that a script which sets a text on
/// every frame causes no allocation.
#[derive(Debug, Default)]
pub struct StringPool {
    strings: Vec<Arc<String>>,
}

impl StringPool {
    const MAX_STRINGS: usize = 64;
    const STRING_BYTES: usize = 128;

    /// A string with this text.
    pub fn share(&mut self, text: &str) -> SharedStr {
        if text.len() > Self::STRING_BYTES {
            return text.into();
        }
        for string in &mut self.strings {
            if let Some(unused) = Arc::get_mut(string) {
                text.clone_into(unused);
                return SharedStr(string.clone());
            }
        }
        let string = Arc::new(String::with_capacity(Self::STRING_BYTES) + text);
        if self.strings.len() < Self::MAX_STRINGS {
            self.strings.push(string.clone());
        }
        SharedStr(string)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_strings_that_nobody_holds_are_reused() {
        let mut pool = StringPool::default();
        let held = pool.share("held");
        let dropped_at = pool.share("dropped").as_ptr();
        let next = pool.share("next");
        assert_eq!((held.as_str(), next.as_str(), next.as_ptr()), ("held", "next", dropped_at));
    }
}
