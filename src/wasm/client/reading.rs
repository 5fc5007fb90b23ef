//! Reads the objects that the shell passes in, for the types that derive `Deserialize`.
//!
//! serde-wasm-bindgen would do the same, but its errors describe the value at fault, and that brings in Rust's printing
//! of floats. The shell has already checked whatever came from the caller, so the error here says nothing. And a struct
//! is read as the list of its fields, which spares the code that matches their names.

use std::fmt;

use js_sys::{Array, Reflect};
use serde::{
    de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, SeqAccess, Visitor},
    forward_to_deserialize_any,
};
use wasm_bindgen::prelude::*;

/// It fails only if the shell has a bug. The type may have no field with an alias, and no enum with fields.
pub fn from_js<T: DeserializeOwned>(value: impl Into<JsValue>) -> Result<T, JsValue> {
    T::deserialize(Reader(value.into())).map_err(|Mismatch| JsError::new(Mismatch::MESSAGE).into())
}

#[derive(Debug)]
struct Mismatch;

impl Mismatch {
    const MESSAGE: &str = "skill-sharing passed its core a value of the wrong type.";
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(Self::MESSAGE)
    }
}

impl std::error::Error for Mismatch {}

impl de::Error for Mismatch {
    #[inline(always)]
    fn custom<T>(_: T) -> Self {
        Self
    }
}

struct Reader(JsValue);

impl Reader {
    fn text(self) -> Result<String, Mismatch> {
        self.0.as_string().ok_or(Mismatch)
    }

    fn number(self) -> Result<f64, Mismatch> {
        self.0.as_f64().ok_or(Mismatch)
    }
}

impl<'de> de::Deserializer<'de> for Reader {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Mismatch> {
        Err(Mismatch)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_bool(self.0.as_bool().ok_or(Mismatch)?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_u64(self.number()? as u64)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_string(self.text()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if self.0.is_null_or_undefined() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let length = self.0.dyn_ref::<Array>().ok_or(Mismatch)?.length() as usize;
        visitor.visit_seq(Parts { whole: self.0, names: &[], position: 0, length })
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_seq(Parts { whole: self.0, names, position: 0, length: names.len() })
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, names: &[&str], visitor: V) -> Result<V::Value, Mismatch> {
        let name = self.text()?;
        let position = names.iter().position(|known| *known == name).ok_or(Mismatch)?;
        visitor.visit_enum((position as u32).into_deserializer())
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 f32 char str bytes byte_buf unit unit_struct newtype_struct tuple_struct map identifier
    }
}

/// An array's items, or the members of an object that have these `names`.
struct Parts {
    whole: JsValue,
    names: &'static [&'static str],
    position: usize,
    length: usize,
}

impl Parts {
    #[inline(never)]
    fn next(&mut self) -> Result<Reader, Mismatch> {
        let key = self.names.get(self.position).map_or_else(|| (self.position as u32).into(), |name| (*name).into());
        self.position += 1;
        Reflect::get(&self.whole, &key).map(Reader).map_err(|_| Mismatch)
    }
}

impl<'de> SeqAccess<'de> for Parts {
    type Error = Mismatch;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Mismatch> {
        if self.position == self.length { Ok(None) } else { seed.deserialize(self.next()?).map(Some) }
    }
}
