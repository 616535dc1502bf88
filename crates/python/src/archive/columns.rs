//! Records as Arrow columns, in types that Spark has too: 32-bit offsets and signed numbers.

use std::sync::Arc;

use arrow_array::builder::{ArrayBuilder, BooleanBuilder, Int64Builder, StringBuilder};
use arrow_array::{ArrayRef, ListArray, RecordBatch, StructArray};
use arrow_buffer::OffsetBuffer;
use arrow_schema::{ArrowError, DataType, Field as Column, FieldRef, Schema, SchemaRef};
use pyo3::PyResult;
use tagsift_extract::internal::Value;
use tagsift_extract::{Field, Record, Selected};

use crate::errors::LimitError;

pub(super) fn schema(empty: &Record) -> SchemaRef {
    let column = |field: Field| {
        let kind = match empty.get(field) {
            Value::Bool(_) => DataType::Boolean,
            Value::Number(_) => DataType::Int64,
            Value::Text(_) => DataType::Utf8,
            Value::List(_) => DataType::List(element(DataType::Utf8)),
            Value::Rows(keys, _) => DataType::List(element(DataType::Struct(members(keys)))),
            Value::Lists(lists) => DataType::Struct(named_lists(lists)),
        };
        Column::new(field.name(), kind, true)
    };
    Schema::new(empty.fields.iter().map(column).collect::<Vec<_>>()).into()
}

/// A list's items, under the name that Parquet and Spark give them.
fn element(kind: DataType) -> FieldRef {
    Column::new("element", kind, true).into()
}

fn members(keys: &[&str]) -> arrow_schema::Fields {
    keys.iter().map(|key| Column::new(*key, DataType::Utf8, true)).collect()
}

fn named_lists(lists: &Selected) -> arrow_schema::Fields {
    let kind = DataType::List(element(DataType::Utf8));
    lists.iter().map(|(name, _)| Column::new(name, kind.clone(), true)).collect()
}

/// What one field has gathered. Its [`Value`] says which parts are used.
struct Parts {
    field: Field,
    flags: BooleanBuilder,
    numbers: Int64Builder,
    /// One, or one for each key of a row or name of a list.
    strings: Vec<StringBuilder>,
    /// For each of `strings`, if they are lists. Rows use only the first.
    list_lengths: Vec<Vec<usize>>,
}

pub(super) struct Columns<'a> {
    empty: &'a Record,
    parts: Vec<Parts>,
    bytes: usize,
}

impl<'a> Columns<'a> {
    pub(super) fn new(empty: &'a Record) -> Self {
        let parts = empty.fields.iter().map(|field| {
            let width = match empty.get(field) {
                Value::Rows(keys, _) => keys.len(),
                Value::Lists(lists) => lists.iter().len(),
                _ => 1,
            };
            Parts {
                field,
                flags: BooleanBuilder::with_capacity(0),
                numbers: Int64Builder::with_capacity(0),
                strings: (0..width).map(|_| StringBuilder::with_capacity(0, 0)).collect(),
                list_lengths: vec![Vec::new(); width],
            }
        });
        Self { empty, parts: parts.collect(), bytes: 0 }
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
                    list_lengths[0].push(items.len());
                    items.iter().try_for_each(|item| add(&mut strings[0], Some(item)))?;
                }
                Value::Lists(lists) => {
                    for (column, (_, items)) in lists.iter().enumerate() {
                        list_lengths[column].push(items.len());
                        items.iter().try_for_each(|item| add(&mut strings[column], Some(item)))?;
                    }
                }
                Value::Rows(keys, cells) => {
                    list_lengths[0].push(cells.len() / keys.len());
                    for (cell, column) in cells.zip((0..keys.len()).cycle()) {
                        add(&mut strings[column], cell)?;
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<RecordBatch, ArrowError> {
        let columns = self
            .parts
            .into_iter()
            .map(|parts| parts.finish(self.empty))
            .collect::<Result<_, _>>()?;
        RecordBatch::try_new(schema(self.empty), columns)
    }
}

impl Parts {
    fn finish(mut self, empty: &Record) -> Result<ArrayRef, ArrowError> {
        let mut strings: Vec<_> = self.strings.iter_mut().map(ArrayBuilder::finish).collect();
        match empty.get(self.field) {
            Value::Bool(_) => Ok(Arc::new(self.flags.finish())),
            Value::Number(_) => Ok(Arc::new(self.numbers.finish())),
            Value::Text(_) => Ok(strings.remove(0)),
            Value::List(_) => list(strings.remove(0), &self.list_lengths[0]),
            Value::Rows(keys, _) => {
                let rows = StructArray::try_new(members(keys), strings, None)?;
                list(Arc::new(rows), &self.list_lengths[0])
            }
            Value::Lists(names) => {
                let lists = strings.into_iter().zip(&self.list_lengths);
                let lists =
                    lists.map(|(items, lengths)| list(items, lengths)).collect::<Result<_, _>>()?;
                Ok(Arc::new(StructArray::try_new(named_lists(names), lists, None)?))
            }
        }
    }
}

fn list(items: ArrayRef, lengths: &[usize]) -> Result<ArrayRef, ArrowError> {
    let offsets = OffsetBuffer::from_lengths(lengths.iter().copied());
    Ok(Arc::new(ListArray::try_new(element(items.data_type().clone()), offsets, items, None)?))
}
