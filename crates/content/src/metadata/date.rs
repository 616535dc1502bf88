//! Dates as pages write them, to ISO 8601. One that can be read in two ways is not read.

use std::fmt::Write;
use std::ops::Range;

/// Today's years in the Persian, Islamic and Buddhist calendars lie outside these.
const YEARS: Range<u32> = 1500..2200;

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
];

/// The date in `text`, with its time and offset if it has them.
pub(super) fn iso_8601(text: &str) -> Option<String> {
    let text = Some(text.trim()).filter(|text| text.len() <= 100)?;
    let is_digit = |letter: char| letter.is_ascii_digit();
    let colon = text.match_indices(':').find(|&(at, _)| text[..at].ends_with(is_digit));
    let clock = colon.map_or(text.len(), |(at, _)| text[..at].trim_end_matches(is_digit).len());
    let (year, month, day) = date(&text[..clock])?;
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => return None,
    };
    // Programs write the year 1, or the start of Unix time, where they have no date.
    let is_unset =
        !YEARS.contains(&year) || matches!((year, month, day), (1970, 1, 1) | (1969, 12, 31));
    // `2024-03-05+01:00` has only an offset, and `下午3:30` names the half of the day first.
    let is_unclear =
        text[..clock].ends_with(['+', '-']) || text[..clock].contains(['午', '晚', '오']);
    let time = time(&text[clock..]).filter(|_| !is_unclear).unwrap_or_default();
    (!is_unset && (1..=days).contains(&day)).then(|| format!("{year}-{month:02}-{day:02}{time}"))
}

/// The year, month and day, which may be out of range.
fn date(text: &str) -> Option<(u32, u32, u32)> {
    let digits = text.split(|letter: char| !letter.is_ascii_digit());
    let numbers: Vec<_> = digits.filter(|digits| !digits.is_empty()).collect();
    // A word between the numbers is the month. In `mar., 5 ene. 2024`, the other one is Tuesday.
    let between = words(text.trim_matches(|letter: char| !letter.is_ascii_digit())).next();
    let month = words(between.unwrap_or(text)).find_map(|word| {
        let word = word.to_ascii_lowercase();
        (1..).zip(MONTHS).find(|(_, name)| name.starts_with(&word)).map(|(number, _)| number)
    });
    let number = |digits: &str| digits.parse::<u32>().ok();
    Some(match (month, &numbers[..]) {
        (Some(month), [day, year] | [year, day]) if year.len() == 4 && day.len() <= 2 => {
            (number(year)?, month, number(day)?)
        }
        (Some(_), _) => return None,
        (None, [year, month, day, ..]) if year.len() == 4 => {
            (number(year)?, number(month)?, number(day)?)
        }
        (None, [all, ..]) if matches!(all.len(), 8 | 12 | 14) => {
            (number(&all[..4])?, number(&all[4..6])?, number(&all[6..8])?)
        }
        (None, [first, second, year]) if year.len() == 4 => {
            let is_dotted = text.contains(&format!("{first}.{second}."));
            match (number(first)?, number(second)?) {
                (day, month) if is_dotted || day > 12 || day == month => {
                    (number(year)?, month, day)
                }
                (month, day) if day > 12 => (number(year)?, month, day),
                _ => return None,
            }
        }
        _ => return None,
    })
}

/// Those that are long enough to name a month.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphabetic()).filter(|word| word.len() >= 3)
}

/// `text` as its leading digits and the rest.
fn digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// A time such as `9:30 pm` or `21:30:00.5 +0100`, from its `T` on.
fn time(text: &str) -> Option<String> {
    let text = text.to_ascii_uppercase();
    let (hour, rest) = digits(&text);
    let (minute, rest) = digits(rest.strip_prefix(':')?);
    let (second, rest) = rest.strip_prefix(':').map_or(("", rest), digits);
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), digits);
    let (hour, rest) = match (hour.parse::<u32>().ok()?, rest.trim_start()) {
        (hour @ 1..=12, rest) if rest.starts_with("AM") => (hour % 12, &rest[2..]),
        (hour @ 1..=12, rest) if rest.starts_with("PM") => (hour % 12 + 12, &rest[2..]),
        (_, rest) if rest.starts_with("A.") || rest.starts_with("P.") => return None,
        other => other,
    };
    let is_sixtieth = |digits: &str| digits.len() == 2 && digits < "60";
    let mut time = (hour < 24 && is_sixtieth(minute)).then(|| format!("T{hour:02}:{minute}"))?;
    if is_sixtieth(second) {
        write!(time, ":{second}{}{fraction}", if fraction.is_empty() { "" } else { "." }).ok()?;
    }
    Some(time + &offset(rest.trim_start()).unwrap_or_default())
}

/// `Z` or `+01:00`. A zone's abbreviation is left out, since several zones may share one.
fn offset(text: &str) -> Option<String> {
    let after_utc = ["Z", "UTC", "GMT"].iter().find_map(|name| text.strip_prefix(name));
    let text = after_utc.unwrap_or(text).trim_start();
    let Some(unsigned) = text.strip_prefix(['+', '-']) else {
        return after_utc.map(|_| "Z".to_owned());
    };
    let (hours, minutes) = match digits(unsigned) {
        (both, _) if both.len() == 4 => both.split_at(2),
        (hours, rest) => (hours, rest.strip_prefix(':').map_or("0", |rest| digits(rest).0)),
    };
    let (hours, minutes) = (hours.parse::<u32>().ok()?, minutes.parse::<u32>().ok()?);
    (hours <= 14 && minutes < 60).then(|| format!("{}{hours:02}:{minutes:02}", &text[..1]))
}
