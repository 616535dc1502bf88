//! The fields that are lists of rows. The strings of each list share one allocation.

use std::fmt;
use std::ops::Range;

use serde::ser::{Serialize, SerializeStruct, Serializer};

/// A place in a table's strings.
pub(crate) type Cell = Option<Range<usize>>;

/// Rows of `N` strings.
#[derive(Clone, Default)]
pub(crate) struct Table<const N: usize> {
    pub(crate) strings: String,
    pub(crate) rows: Vec<[Cell; N]>,
}

impl<const N: usize> Table<N> {
    /// What a row takes besides its strings, in bytes.
    pub(crate) const ROW_SIZE: usize = size_of::<[Cell; N]>();

    /// Roughly how much memory it takes, in bytes.
    pub(crate) fn size(&self) -> usize {
        self.strings.len() + self.rows.len() * Self::ROW_SIZE
    }

    pub(crate) fn cells(&self) -> Cells<'_> {
        Cells { strings: &self.strings, cells: self.rows.as_flattened().iter() }
    }

    /// Stores a string for use in a row.
    pub(crate) fn store(&mut self, string: &str) -> Cell {
        self.strings.push_str(string);
        self.since(self.strings.len() - string.len())
    }

    /// What has been written to the strings from `start` on.
    pub(crate) fn since(&self, start: usize) -> Cell {
        Some(start..self.strings.len())
    }

    pub(crate) fn push(&mut self, row: [&str; N]) {
        let row = row.map(|string| self.store(string));
        self.rows.push(row);
    }
}

impl<const N: usize> PartialEq for Table<N> {
    fn eq(&self, other: &Self) -> bool {
        self.cells().eq(other.cells())
    }
}

/// The strings of a table, one row after another.
#[derive(Clone, Debug)]
pub struct Cells<'a> {
    strings: &'a str,
    cells: std::slice::Iter<'a, Cell>,
}

impl<'a> Iterator for Cells<'a> {
    type Item = Option<&'a str>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.cells.next()?.clone().map(|cell| &self.strings[cell]))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.cells.size_hint()
    }
}

impl ExactSizeIterator for Cells<'_> {}

/// Defines a row, whose optional columns come last, and the list of such rows.
macro_rules! rows {
    (
        $(#[$doc:meta])*
        $Row:ident in $List:ident {
            $($(#[$column_doc:meta])* $column:ident $key:literal,)*;
            $($(#[$optional_doc:meta])* $optional:ident $optional_key:literal,)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub struct $Row<'a> {
            $($(#[$column_doc])* pub $column: &'a str,)*
            $($(#[$optional_doc])* pub $optional: Option<&'a str>,)*
        }

        impl Serialize for $Row<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut row = serializer.serialize_struct(stringify!($Row), $List::KEYS.len())?;
                $(row.serialize_field($key, self.$column)?;)*
                $(row.serialize_field($optional_key, &self.$optional)?;)*
                row.end()
            }
        }

        #[doc = concat!("A list of [`", stringify!($Row), "`]s.")]
        #[derive(Clone, Default, PartialEq)]
        pub struct $List(pub(crate) Table<{ $List::KEYS.len() }>);

        impl $List {
            pub(crate) const KEYS: &'static [&'static str] = &[$($key,)* $($optional_key,)*];

            /// The number of rows.
            pub fn len(&self) -> usize {
                self.0.rows.len()
            }

            /// Whether there are no rows.
            pub fn is_empty(&self) -> bool {
                self.0.rows.is_empty()
            }

            /// The rows, in order.
            pub fn iter(&self) -> impl ExactSizeIterator<Item = $Row<'_>> + DoubleEndedIterator {
                let text = |cell: &Cell| cell.clone().map(|cell| &self.0.strings[cell]);
                self.0.rows.iter().map(move |[$($column,)* $($optional,)*]| $Row {
                    $($column: text($column).unwrap_or_default(),)*
                    $($optional: text($optional),)*
                })
            }

            /// The first string of each row: its URL, or its name.
            pub fn keys(&self) -> impl ExactSizeIterator<Item = &str> {
                self.0.rows.iter().map(|row| &self.0.strings[row[0].clone().unwrap_or_default()])
            }
        }

        impl fmt::Debug for $List {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_list().entries(self.iter()).finish()
            }
        }

        impl Serialize for $List {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.iter())
            }
        }
    };
}

rows! {
    /// An `a` or `area` element.
    Link in Links {
        /// Where it leads.
        url "url",
        /// Its text on one line. If it has none, the `alt` of its image.
        text "text",
        ;
        /// Its `rel`, with white space collapsed.
        rel "rel",
    }
}

rows! {
    /// A URL that is not a link's.
    Resource in Resources {
        /// What is loaded or referred to.
        url "url",
        /// The element's name.
        tag "tag",
        /// The attribute that holds the URL. It is empty for the content of a `style` element.
        attribute "attribute",
        ;
        /// The element's `rel`.
        rel "rel",
        /// The element's `type`.
        media_type "type",
        /// The element's `hreflang`.
        hreflang "hreflang",
        /// The element's `alt`.
        alt "alt",
    }
}

rows! {
    /// One name of a `meta` element.
    Meta in Metas {
        /// Its `name`, `property`, `http-equiv` or `itemprop`.
        name "name",
        /// Its `content`.
        content "content",
        ;
    }
}

rows! {
    /// A field of an HTTP or WARC header.
    Header in Headers {
        /// In the case in which it was written.
        name "name",
        /// On one line.
        value "value",
        ;
    }
}

impl Headers {
    /// The value of the first field of this name, in any case.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|header| header.name.eq_ignore_ascii_case(name)).map(|header| header.value)
    }
}
