//! JSON Pointers (RFC 6901).

use std::fmt::{self, Write};

const USUAL_BYTES: usize = 32;

/// A JSON Pointer kept on the stack, so that it costs nothing until it is printed.
#[derive(Clone, Copy)]
pub enum Path<'a> {
    Root,
    /// A pointer that is already written out.
    Written(&'a str),
    Member(&'a Path<'a>, &'a str),
    Item(&'a Path<'a>, usize),
}

impl<'a> Path<'a> {
    pub fn member(&'a self, name: &'a str) -> Self {
        Self::Member(self, name)
    }

    pub fn item(&'a self, index: usize) -> Self {
        Self::Item(self, index)
    }

    pub fn to_pointer(self) -> String {
        let mut pointer = String::with_capacity(USUAL_BYTES);
        self.write(&mut pointer);
        pointer
    }

    fn write(&self, pointer: &mut String) {
        match self {
            Self::Root => {}
            Self::Written(written) => pointer.push_str(written),
            Self::Member(parent, name) => {
                parent.write(pointer);
                pointer.push('/');
                if name.bytes().any(|byte| byte == b'~' || byte == b'/') {
                    pointer.push_str(&name.replace('~', "~0").replace('/', "~1"));
                } else {
                    pointer.push_str(name);
                }
            }
            Self::Item(parent, index) => {
                parent.write(pointer);
                let _ = write!(pointer, "/{index}");
            }
        }
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.to_pointer())
    }
}

pub fn unescape_segment(segment: &str) -> String {
    segment.replace("~1", "/").replace("~0", "~")
}
