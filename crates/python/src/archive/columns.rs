//! Records as Arrow columns, in types that Spark has too: 32-bit offsets and signed numbers.

use std::sync::Arc;

use arrow_array::builder::{ArrayBuilder, BooleanBuilder, Int64Builder, StringBuilder};
use arrow_array::{ArrayRef, ListArray, RecordBatch, StructArray};
use arrow_buffer::OffsetBuffer;
use arrow_schema::{ArrowError, DataType, Field as Column, FieldRef, Schema, SchemaRef};
use pyo3::PyResult;
use tagsift_extract::internal::Value;
use tagsift_extract::{Field, Fields, Record};

use crate::LimitError;

pub(super) fn schema(fields: Fields) -> SchemaRef {
    let empty = Record::default();
    let column = |field: Field| {
        let kind = match empty.get(field) {
            Value::Bool(_) => DataType::Boolean,
            Value::Number(_) => DataType::Int64,
            Value::Text(_) => DataType::Utf8,
            Value::List(_) => DataType::List(element(DataType::Utf8)),
            Value::Rows(keys, _) => DataType::List(element(DataType::Struct(members(keys)))),
        };
        Column::new(field.name(), kind, true)
    };
    Schema::new(fields.iter().map(column).collect::<Vec<_>>()).into()
}

/// A list's items, under the name that Parquet and Spark give them.
fn element(kind: DataType) -> FieldRef {
    Column::new("element", kind, true).into()
}

fn members(keys: &[&str]) -> arrow_schema::Fields {
    keys.iter().map(|key| Column::new(*key, DataType::Utf8, true)).collect()
}

/// What one field has gathered. Its [`Value`] says which parts are used.
struct Parts {
    field: Field,
    flags: BooleanBuilder,
    numbers: Int64Builder,
    /// One, or one for each key of a row.
    strings: Vec<StringBuilder>,
    list_lengths: Vec<usize>,
}

pub(super) struct Columns {
    fields: Fields,
    parts: Vec<Parts>,
    bytes: usize,
}

impl Columns {
    pub(super) fn new(fields: Fields) -> Self {
        let empty = Record::default();
        let parts = fields.iter().map(|field| {
            let width = if let Value::Rows(keys, _) = empty.get(field) { keys.len() } else { 1 };
            Parts {
                field,
                flags: BooleanBuilder::with_capacity(0),
                numbers: Int64Builder::with_capacity(0),
                strings: (0..width).map(|_| StringBuilder::with_capacity(0, 0)).collect(),
                list_lengths: Vec::new(),
            }
        });
        Self { fields, parts: parts.collect(), bytes: 0 }
    }

    /// The size of the strings and their offsets.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn push(&mut self, record: &Record) -> PyResult<()> {
        let mut add = |column: &mut StringBuilder, text: Option<&str>| {
            self.bytes += size_of::<i32>() + text.map_or(0, str::len);
            if self.bytes > i32::MAX as usize {
                return Err(LimitError::new_err("a record is past 2 GiB, the limit of a batch"));
            }
            column.append_option(text);
            Ok(())
        };
        for Parts { field, flags, numbers, strings, list_lengths } in &mut self.parts {
            match record.get(*field) {
                Value::Bool(flag) => flags.append_option(flag),
                Value::Number(number) => numbers.append_option(number.map(u64::cast_signed)),
                Value::Text(text) => add(&mut strings[0], text)?,
                Value::List(items) => {
                    list_lengths.push(items.len());
                    items.iter().try_for_each(|item| add(&mut strings[0], Some(item)))?;
                }
                Value::Rows(keys, cells) => {
                    list_lengths.push(cells.len() / keys.len());
                    for (cell, column) in cells.zip((0..keys.len()).cycle()) {
                        add(&mut strings[column], cell)?;
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<RecordBatch, ArrowError> {
        let columns = self.parts.into_iter().map(Parts::finish).collect::<Result<_, _>>()?;
        RecordBatch::try_new(schema(self.fields), columns)
    }
}

impl Parts {
    fn finish(mut self) -> Result<ArrayRef, ArrowError> {
        let mut strings: Vec<_> = self.strings.iter_mut().map(ArrayBuilder::finish).collect();
        let items: ArrayRef = match Record::default().get(self.field) {
            Value::Bool(_) => return Ok(Arc::new(self.flags.finish())),
            Value::Number(_) => return Ok(Arc::new(self.numbers.finish())),
            Value::Text(_) => return Ok(strings.remove(0)),
            Value::List(_) => strings.remove(0),
            Value::Rows(keys, _) => Arc::new(StructArray::try_new(members(keys), strings, None)?),
        };
        let offsets = OffsetBuffer::from_lengths(self.list_lengths);
        Ok(Arc::new(ListArray::try_new(element(items.data_type().clone()), offsets, items, None)?))
    }
}
